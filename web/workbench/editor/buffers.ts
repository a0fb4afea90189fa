// Keeps CodeMirror's state for each file in step with the workspace, in both directions.

import { type ChangeSet, EditorState, type Extension, Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { signal } from "@preact/signals";
import { applySplices, difference, type Splice } from "../workspace/splice";
import type { Workspace, WorkspaceEvent } from "../workspace/workspace";
import { highlightEdit } from "./highlights";
import { toEditorPosition, toTextOffset } from "./offsets";

/** A longer pause in typing starts a new step of undo. */
const TYPING_PAUSE_MS = 500;

/** Keystrokes that follow each other at one position, and are undone together. */
interface Burst {
  path: string;
  lastTime: number;
  /** Where the last keystroke left off. */
  end: number;
}

/**
 * Each file has an editor state, whether or not it is on screen. The undo history is the workspace's, not CodeMirror's.
 */
export class Buffers {
  readonly #workspace: Workspace;
  readonly #extensions: (path: string) => Extension;
  readonly #states = new Map<string, EditorState>();
  #shown: { view: EditorView; path: string } | undefined;
  #burst: Burst | undefined;
  /** This increases when a state is thrown away, which makes the view load its file again. */
  readonly generation = signal(0);
  readonly dispose: () => void;

  constructor(workspace: Workspace, extensions: (path: string) => Extension) {
    this.#workspace = workspace;
    this.#extensions = extensions;
    this.dispose = workspace.subscribe((event) => this.#onWorkspaceEvent(event));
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

    const { path } = this.#shown;
    this.#states.set(path, view.state);

    for (const transaction of transactions.filter(({ docChanged }) => docChanged)) {
      const splices = toSplices(transaction.changes, this.#workspace.text(path));
      this.#workspace.type(path, splices, this.#burstOf(transaction, path));
    }
  }

  /**
   * Gives the burst that a transaction continues or starts. Pasting, completing and replacing are undone separately.
   */
  #burstOf(transaction: Transaction, path: string): object {
    const isKeystroke = ["input.type", "delete.backward", "delete.forward"].some((kind) =>
      transaction.isUserEvent(kind),
    );

    const isLineBreak = transaction.annotation(Transaction.userEvent) === "input";
    if (!isKeystroke && !isLineBreak) {
      this.#burst = undefined;
      return {};
    }

    const time = transaction.annotation(Transaction.time) ?? 0;
    const last = this.#burst;
    const isAdjacent = last && time - last.lastTime < TYPING_PAUSE_MS && transaction.changes.touchesRange(last.end);

    // A character that is being composed with an input method stays one step of undo, however long that takes.
    const isComposing = transaction.annotation(Transaction.userEvent) === "input.type.compose";
    const continues = last?.path === path && (isComposing || isAdjacent);

    const burst = { path, lastTime: time, end: transaction.newSelection.main.head };
    this.#burst = continues ? Object.assign(last, burst) : burst;
    return this.#burst;
  }

  #state(path: string): EditorState {
    const state =
      this.#states.get(path) ??
      EditorState.create({ doc: this.#workspace.text(path), extensions: this.#extensions(path) });
    this.#states.set(path, state);
    return state;
  }

  #onWorkspaceEvent(event: WorkspaceEvent): void {
    if (event.kind === "spliced") this.#splice(event.path, event.splices);
    if (event.kind !== "replaced") return;

    for (const path of event.paths) this.#states.delete(path);
    this.#shown = undefined;
    this.generation.value = this.generation.peek() + 1;
  }

  /** Shows a change that was made elsewhere, with the cursor after it. */
  #splice(path: string, splices: readonly Splice[]): void {
    const text = this.#workspace.text(path);
    const state = this.#state(path);
    const newDocument = state.toText(applySplices(text, splices));

    // A single splice may come from comparing two texts, and can then begin or end in the middle of a CRLF.
    const changes = state.changes(
      splices.length === 1
        ? difference(state.doc.toString(), newDocument.toString())
        : splices.map(({ from, to, insert }) => ({
            from: toEditorPosition(text, from),
            to: toEditorPosition(text, to),
            insert,
          })),
    );

    let anchor = state.selection.main.head;
    changes.iterChangedRanges((_from, _to, _newFrom, newTo) => {
      anchor = newTo;
    });

    const transaction = state.update({ changes, selection: { anchor }, effects: highlightEdit(changes) });
    this.#states.set(path, transaction.state);
    if (this.#shown?.path === path) this.#shown.view.update([transaction]);
  }
}

/**
 * Converts the editor's changes to positions in the file's own text, so that untouched lines keep their line endings.
 */
function toSplices(changes: ChangeSet, text: string): Splice[] {
  const lineEnding = text.includes("\r\n") ? "\r\n" : "\n";
  const splices: Splice[] = [];
  changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
    const insert = inserted.sliceString(0, inserted.length, lineEnding);
    splices.push({ from: toTextOffset(text, from), to: toTextOffset(text, to), insert });
  });
  return splices;
}
