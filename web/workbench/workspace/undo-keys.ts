// Sends the keyboard's and the browser's undo commands to the scenario's one history.

import type { Runner } from "./runner";

export type UndoCommand = "undo" | "redo";

/** Tells whether a key press means undo or redo. */
export function undoCommandOf({
  key,
  code,
  ctrlKey,
  metaKey,
  altKey,
  shiftKey,
}: KeyboardEvent): UndoCommand | undefined {
  // Windows reports AltGr as Ctrl+Alt, and some layouts type a letter with AltGr+Z.
  if (!(ctrlKey || metaKey) || altKey) return undefined;

  // On a keyboard layout without Latin letters, the key's position counts, as in the code "KeyZ".
  const isOtherScript = /^\p{L}$/u.test(key) && !/^[a-z]$/i.test(key);
  const letter = (isOtherScript ? code.slice(-1) : key).toLowerCase();
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" && ctrlKey ? "redo" : undefined;
}

/**
 * Sends Ctrl+Z, Ctrl+Shift+Z and the browser's own Undo and Redo commands to the scenario's history, wherever below
 * `root` the focus is. Returns a function that stops it.
 */
export function listenForUndo(root: Document | ShadowRoot, runner: Runner): () => void {
  const perform = (event: Event, command: UndoCommand | undefined): void => {
    if (!command || event.defaultPrevented || hasOwnUndo(event.target)) return;
    // Behind a dialog that does not show the files, the user could not see what is undone.
    if (root.querySelector("dialog[open]:not([data-undoable])")) return;
    event.preventDefault();
    runner[command]();
  };

  const stop = new AbortController();
  const commands: Record<string, UndoCommand> = { historyUndo: "undo", historyRedo: "redo" };
  root.addEventListener("keydown", (event) => perform(event, undoCommandOf(event as KeyboardEvent)), {
    signal: stop.signal,
  });

  root.addEventListener("beforeinput", (event) => perform(event, commands[(event as InputEvent).inputType]), {
    signal: stop.signal,
  });

  return () => stop.abort();
}

/**
 * A field whose text is not part of the scenario, such as a search, keeps the browser's own undo. An empty search has
 * nothing to undo.
 */
function hasOwnUndo(target: EventTarget | null): boolean {
  if (target instanceof HTMLTextAreaElement) return true;
  if (!(target instanceof HTMLInputElement) || target.hasAttribute("data-undoable")) return false;
  return target.type === "text" || (target.type === "search" && target.value !== "");
}
