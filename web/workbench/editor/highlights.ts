// Highlights lines in the editor: the block of whatever is selected in the graph, and what a control has just written.

import { type ChangeSet, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

interface Range {
  from: number;
  to: number;
}

/** Of a longer block, only this many lines are highlighted. */
const MAX_LINES = 500;

/** Highlights the block of whatever is selected in the graph. */
export const highlightSelectedLines = StateEffect.define<readonly Range[]>();
const highlightEditedLines = StateEffect.define<readonly Range[]>();

/** Highlights what a control has just written, and scrolls to it. */
export function highlightEdit(changes: ChangeSet): StateEffect<unknown>[] {
  const ranges: Range[] = [];
  changes.iterChanges((_from, _to, from, to, inserted) => {
    const text = inserted.toString();
    if (text.trim() === "") return;
    ranges.push({ from: to - text.trimStart().length, to: from + text.trimEnd().length });
  });

  const scroll = ranges.slice(-1).map(({ to }) => scrollEditorTo(to));
  return [highlightEditedLines.of(ranges), ...scroll];
}

const scrollTo = StateEffect.define<number>();

/** Unlike CodeMirror's own scrolling, this never moves the page, where the user may be holding a slider. */
export function scrollEditorTo(position: number): StateEffect<number> {
  return scrollTo.of(position);
}

const scroller = EditorView.updateListener.of(({ view, transactions }) => {
  const effect = transactions.flatMap(({ effects }) => effects).findLast((each) => each.is(scrollTo));
  if (!effect) return;
  const { top, bottom } = view.lineBlockAt(Math.min(effect.value, view.state.doc.length));
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight - 40) view.scrollDOM.scrollTop = top - clientHeight / 3;
});

function decorateLines(doc: Text, ranges: readonly Range[], decoration: Decoration): DecorationSet {
  const numbers = new Set<number>();
  for (const { from, to } of ranges) {
    const [first, last] = [from, to].map((position) => doc.lineAt(Math.min(position, doc.length)).number);
    for (let line = first; line <= Math.min(last, first + MAX_LINES); line++) numbers.add(line);
  }

  return Decoration.set(
    [...numbers].map((line) => decoration.range(doc.line(line).from)),
    true,
  );
}

/** Highlights the lines that an effect names, until the next such effect or until the text changes. */
function lineHighlighter(effectType: typeof highlightSelectedLines, className: string): Extension {
  const decoration = Decoration.line({ class: className });
  return StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(highlights, { effects, docChanged, newDoc }) {
      const set = effects.findLast((effect) => effect.is(effectType));
      if (set) return decorateLines(newDoc, set.value, decoration);
      return docChanged ? Decoration.none : highlights;
    },
    provide: (field) => EditorView.decorations.from(field),
  });
}

export const highlights: Extension = [
  lineHighlighter(highlightSelectedLines, "cm-linked"),
  lineHighlighter(highlightEditedLines, "cm-edited"),
  scroller,
];
