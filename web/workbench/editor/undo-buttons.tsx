// The Undo and Redo buttons above the editor.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { IconButton } from "../ui/icon";
import type { Runner } from "../workspace/runner";
import type { Workspace } from "../workspace/workspace";

/** Each button names its step in a tooltip, and a screen reader is told what was undone or redone. */
export function UndoButtons({ runner }: { runner: Runner }): JSX.Element {
  const { undoable, redoable } = runner.workspace.history;
  const announcement = useAnnouncement(runner.workspace);
  return (
    <>
      <IconButton
        icon="undo"
        label="Undo"
        tooltip={undoable.value ? `Undo ${undoable.value.label}` : "Nothing to undo"}
        disabled={!undoable.value}
        onClick={() => runner.undo()}
      />
      <IconButton
        icon="redo"
        label="Redo"
        tooltip={redoable.value ? `Redo ${redoable.value.label}` : "Nothing to redo"}
        disabled={!redoable.value}
        onClick={() => runner.redo()}
      />
      <span class="pg-unseen" aria-live="polite">
        {announcement}
      </span>
    </>
  );
}

/** A sentence about the last undo or redo. */
function useAnnouncement(workspace: Workspace): string {
  const [sentence, setSentence] = useState("");
  useEffect(
    () =>
      workspace.subscribe((event) => {
        if (event.kind === "undone") setSentence(`Undid ${event.label}.`);
        if (event.kind === "redone") setSentence(`Redid ${event.label}.`);
      }),
    [workspace],
  );

  return sentence;
}
