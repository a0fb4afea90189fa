// Marks the arguments whose change replaces their resource: with a sign in the gutter, and a sentence on hover.

import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  gutter,
  hoverTooltip,
  ViewPlugin,
} from "@codemirror/view";
import type { ReplacementMark, Session } from "../../engine";

/** The marks wait for a pause in the typing, so that they never hold up a run. */
const DELAY_MS = 300;

const setMarks = StateEffect.define<readonly ReplacementMark[]>();

const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(current, { effects, changes }) {
    const fresh = effects.find((effect) => effect.is(setMarks))?.value as readonly ReplacementMark[] | undefined;
    const decorate = (mark: ReplacementMark) =>
      Decoration.mark({ class: "cm-replaces", mark }).range(mark.from, mark.to);
    return fresh ? Decoration.set(fresh.map(decorate)) : current.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

class Sign extends GutterMarker {
  readonly mark: ReplacementMark;

  constructor(mark: ReplacementMark) {
    super();
    this.mark = mark;
  }

  override eq(other: Sign): boolean {
    return other.mark.note === this.mark.note;
  }

  /** Terraform's plans show a replacement as `-/+`. */
  override toDOM(): Node {
    const sign = document.createElement("span");
    sign.className = this.mark.isAlways ? "cm-replaces-always" : "cm-replaces-sometimes";
    sign.textContent = "±";
    sign.title = this.mark.note;
    return sign;
  }
}

const signs = gutter({
  class: "cm-replaces-gutter",
  markers({ state, viewport }) {
    const byLine = new Map<number, Sign>();
    state.field(marks).between(viewport.from, viewport.to, (from, _to, { spec }) => {
      byLine.set(state.doc.lineAt(from).from, new Sign(spec.mark));
    });
    return RangeSet.of(
      [...byLine].map(([start, sign]) => sign.range(start)),
      true,
    );
  },
});

const hover = hoverTooltip(({ state }, position) => {
  const { value, from, to } = state.field(marks).iter(position);
  if (!value || from > position) return null;

  const dom = document.createElement("div");
  dom.className = "cm-replaces-note";
  dom.textContent = value.spec.mark.note;
  return { pos: from, end: to, above: true, create: () => ({ dom }) };
});

export function replacementMarks(session: Session, path: string): Extension {
  const refresher = ViewPlugin.define((view) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isDestroyed = false;

    const refresh = async (): Promise<void> => {
      const { doc } = view.state;
      // A run of the same text reports any failure of the engine.
      const found = await session.replacementMarks(path, doc.toString()).catch(() => null);
      const isNews = found && (found.length > 0 || view.state.field(marks, false)?.size);
      if (isNews && !isDestroyed && view.state.doc === doc) view.dispatch({ effects: setMarks.of(found) });
    };
    const refreshSoon = (): void => {
      clearTimeout(timer);
      timer = setTimeout(refresh, DELAY_MS);
    };

    refreshSoon();
    return {
      update: ({ docChanged }) => docChanged && refreshSoon(),
      destroy() {
        isDestroyed = true;
        clearTimeout(timer);
      },
    };
  });
  return [marks, signs, hover, refresher];
}
