import { type ChangeSet, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

interface Range {
  from: number;
  to: number;
}

/** A longer block is marked at its start only. */
const MOST_LINES = 500;

/** Tints the block of whatever is selected in the graph. */
export const linkLines = StateEffect.define<readonly Range[]>();
const editedLines = StateEffect.define<readonly Range[]>();

/** Tints what a control has just written, and scrolls to it. */
export function markEdit(changes: ChangeSet): StateEffect<unknown>[] {
  const ranges: Range[] = [];
  changes.iterChanges((_from, _to, from, to, inserted) => {
    const text = inserted.toString();
    if (text.trim() === "") return;
    ranges.push({ from: to - text.trimStart().length, to: from + text.trimEnd().length });
  });
  const scroll = ranges.slice(-1).map(({ to }) => scrollEditorTo(to));
  return [editedLines.of(ranges), ...scroll];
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

function lines(doc: Text, ranges: readonly Range[], mark: Decoration): DecorationSet {
  const numbers = new Set<number>();
  for (const { from, to } of ranges) {
    const [first, last] = [from, to].map((position) => doc.lineAt(Math.min(position, doc.length)).number);
    for (let line = first; line <= Math.min(last, first + MOST_LINES); line++) numbers.add(line);
  }
  return Decoration.set(
    [...numbers].map((line) => mark.range(doc.line(line).from)),
    true,
  );
}

/** Marks that last until the text changes. */
function tint(setter: typeof linkLines, className: string): Extension {
  const mark = Decoration.line({ class: className });
  return StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { effects, docChanged, newDoc }) {
      const set = effects.findLast((effect) => effect.is(setter));
      if (set) return lines(newDoc, set.value, mark);
      return docChanged ? Decoration.none : marks;
    },
    provide: (field) => EditorView.decorations.from(field),
  });
}

export const marks: Extension = [tint(linkLines, "cm-linked"), tint(editedLines, "cm-edited"), scroller];
