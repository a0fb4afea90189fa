// The CodeMirror editor, kept in step with the workspace, the diagnostics and the selection in the graph.

import { diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import type { Runner } from "../workspace/runner";
import { Buffers } from "./buffers";
import { underlines } from "./diagnostics";
import { highlightSelectedLines, scrollEditorTo } from "./highlights";
import { toEditorPosition, toTextOffset } from "./offsets";
import { extensionsFor } from "./setup";

export class CodeView {
  readonly buffers: Buffers;
  readonly #runner: Runner;
  readonly #view: EditorView;
  readonly #stops: (() => void)[];

  constructor(parent: HTMLElement, runner: Runner) {
    const { workspace } = runner;
    this.#runner = runner;
    this.buffers = new Buffers(workspace, (path) => extensionsFor(runner, path));

    this.#view = new EditorView({
      parent,
      dispatchTransactions: (transactions, view) => {
        this.buffers.dispatchFromView(transactions, view);
        if (transactions.some((each) => each.isUserEvent("select.pointer"))) this.#selectAtCursor();
      },
    });

    this.#stops = [
      effect(() => this.#underlineProblems()),
      effect(() => this.#highlightSelection()),
      runner.viewer.selection.subscribe(() => this.#scrollToSelection()),
      workspace.subscribe((event) => {
        if (event.kind === "revealed") this.#reveal(event.from, event.to);
        if (event.kind === "undone" || event.kind === "redone") this.#scrollToCursor();
      }),
    ];
  }

  focus(): void {
    this.#view.focus();
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    this.buffers.dispose();
    this.#view.destroy();
  }

  /** Shows the open file and returns its path. An effect that calls this runs again when another file is opened. */
  #showOpenFile(): string {
    const path = this.#runner.workspace.openPath.value;
    void this.buffers.generation.value;
    this.buffers.show(this.#view, path);
    return path;
  }

  #underlineProblems(): void {
    const path = this.#showOpenFile();
    const { files, diagnostics } = this.#runner.findings.value;
    const text = this.#runner.workspace.text(path);

    // Diagnostics for an older text would be in the wrong positions. Until new ones come, CodeMirror moves the old
    // underlines along with the text.
    if (files.get(path) !== text) return;

    const { state } = this.#view;
    const found = underlines(diagnostics, path, text);
    if (found.length > 0 || diagnosticCount(state) > 0) this.#view.dispatch(setDiagnostics(state, found));
  }

  #highlightSelection(): void {
    const path = this.#showOpenFile();
    const place = this.#runner.viewer.stale.value ? null : this.#runner.viewer.selectedPlace.value;
    const ranges = place?.file === path ? [this.#editorRange(place.from, place.to)] : [];
    this.#view.dispatch({ effects: highlightSelectedLines.of(ranges) });
  }

  #scrollToSelection(): void {
    const { viewer, workspace } = this.#runner;
    const place = viewer.selectedPlace.peek();
    if (!place || this.#view.hasFocus || !workspace.files.peek().has(place.file)) return;
    workspace.openPath.value = place.file;
    untracked(() => this.#showOpenFile());
    this.#view.dispatch({ effects: scrollEditorTo(this.#editorRange(place.from, place.to).from) });
  }

  /** Selects, in the graph, the resource or module whose block the user has clicked in. */
  #selectAtCursor(): void {
    const { viewer, workspace, settled } = this.#runner;
    const path = workspace.openPath.peek();
    if (!settled.peek() || viewer.stale.peek()) return;
    const offset = toTextOffset(workspace.text(path), this.#view.state.selection.main.head);
    viewer.selectAt(path, offset);
  }

  #reveal(from: number, to: number): void {
    untracked(() => this.#showOpenFile());
    const editorRange = this.#editorRange(from, to);
    this.#view.dispatch({
      selection: { anchor: editorRange.from },
      effects: [highlightSelectedLines.of([editorRange]), EditorView.scrollIntoView(editorRange.from, { y: "center" })],
    });
    this.#view.focus();
  }

  /** Undo leaves the cursor at what it changed, which may be in a file that was not on screen. */
  #scrollToCursor(): void {
    untracked(() => this.#showOpenFile());
    this.#view.dispatch({ effects: scrollEditorTo(this.#view.state.selection.main.head) });
  }

  /** Converts offsets in the open file to positions in the editor. */
  #editorRange(from: number, to: number): { from: number; to: number } {
    const text = this.#runner.workspace.text(this.#runner.workspace.openPath.peek());
    const position = (offset: number): number => Math.min(toEditorPosition(text, offset), this.#view.state.doc.length);
    return { from: position(from), to: position(to) };
  }
}
