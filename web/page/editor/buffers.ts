import { history, isolateHistory, redo, undo } from "@codemirror/commands";
import { EditorState, type Extension, Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { Splice, Workspace, WorkspaceEvent } from "../workspace/workspace";
import { markEdit } from "./marks";
import { toEditorPosition } from "./offsets";

/** Each file's editor state, with its cursor and undo history, whether or not it is on screen. */
export class Buffers {
  readonly #workspace: Workspace;
  readonly #extensions: (path: string) => Extension;
  readonly #states = new Map<string, EditorState>();
  #shown: { view: EditorView; path: string } | undefined;
  #gesture: object | undefined;
  /** The file that changed last, which Undo applies to outside the editor. */
  #lastChanged: string | undefined;
  /** Rises when a state is thrown away, so that the view fetches its file again. */
  readonly generation = signal(0);
  readonly dispose: () => void;

  constructor(workspace: Workspace, extensions: (path: string) => Extension) {
    this.#workspace = workspace;
    this.#extensions = extensions;
    this.dispose = workspace.subscribe((event) => this.#follow(event));
  }

  show(view: EditorView, path: string): void {
    const state = this.#state(path);
    this.#shown = { view, path };
    if (view.state !== state) view.setState(state);
  }

  /** Every transaction of the view passes through here. */
  dispatchFromView(transactions: readonly Transaction[], view: EditorView): void {
    view.update(transactions);
    if (!this.#shown) return;
    this.#states.set(this.#shown.path, view.state);
    if (transactions.some(({ docChanged }) => docChanged)) this.#publish(this.#shown.path);
  }

  undo(): void {
    this.#run(undo);
  }

  redo(): void {
    this.#run(redo);
  }

  #run(command: typeof undo): void {
    const path = this.#lastChanged;
    if (path === undefined || !this.#states.has(path)) return;
    const dispatch = (transaction: Transaction): void => this.#apply(path, transaction);
    if (command({ state: this.#state(path), dispatch })) this.#publish(path);
  }

  #state(path: string): EditorState {
    const state =
      this.#states.get(path) ??
      EditorState.create({
        doc: this.#workspace.text(path),
        extensions: [history(), this.#extensions(path)],
      });
    this.#states.set(path, state);
    return state;
  }

  #apply(path: string, transaction: Transaction): void {
    this.#states.set(path, transaction.state);
    if (this.#shown?.path === path) this.#shown.view.update([transaction]);
  }

  #publish(path: string): void {
    const lineEnding = this.#workspace.text(path).includes("\r\n") ? "\r\n" : "\n";
    const { doc } = this.#state(path);
    this.#gesture = undefined;
    this.#lastChanged = path;
    this.#workspace.write(path, doc.sliceString(0, doc.length, lineEnding));
  }

  #follow(event: WorkspaceEvent): void {
    if (event.kind === "revealed") return;
    if (event.kind === "spliced") {
      this.#splice(event.path, event.splices, event.gesture);
      return;
    }
    this.#states.delete(event.kind === "moved" ? event.from : event.path);
    this.#shown = undefined;
    this.generation.value = this.generation.peek() + 1;
  }

  #splice(path: string, splices: readonly Splice[], gesture: object | undefined): void {
    const text = this.#workspace.text(path);
    const continues = gesture !== undefined && gesture === this.#gesture;
    const state = this.#state(path);
    const changes = state.changes(
      splices.map(({ from, to, insert }) => ({
        from: toEditorPosition(text, from),
        to: toEditorPosition(text, to),
        insert,
      })),
    );
    const transaction = state.update({
      changes,
      effects: markEdit(changes),
      // History always joins a composition to the step before, however slow or far apart.
      annotations: continues
        ? Transaction.userEvent.of("input.type.compose")
        : [isolateHistory.of("before"), Transaction.userEvent.of("control")],
    });
    this.#gesture = gesture;
    this.#lastChanged = path;
    this.#apply(path, transaction);
  }
}
