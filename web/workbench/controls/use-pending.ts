import { useSignalEffect } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Edit } from "../../engine";
import type { Gesture, Runner } from "../workspace/runner";

/** Makes a control's edits, and resolves to whether they were made. The control shows `shown` in the meantime. */
type Change<T> = (shown: T, edits: Edit[], gesture?: Gesture) => Promise<boolean>;

/** What a control was just set to, for it to show until the run has caught up. */
export function usePending<T>(runner: Runner): [T | undefined, Change<T>] {
  const [pending, setPending] = useState<T>();
  useSignalEffect(() => {
    if (runner.settled.value && !runner.viewer.stale.value) setPending(undefined);
  });
  // While the files have errors no run catches up, and an undone value would otherwise stay on screen.
  useEffect(
    () => runner.workspace.subscribe(({ kind }) => (kind === "undone" || kind === "redone") && setPending(undefined)),
    [runner],
  );

  const change: Change<T> = async (shown, edits, gesture) => {
    setPending(shown);
    const made = await runner.change(edits, gesture);
    if (!made) setPending(undefined);
    return made;
  };
  return [pending, change];
}
