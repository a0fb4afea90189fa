import { useSignalEffect } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Edit } from "../../engine";
import type { Runner } from "../workspace/runner";

/** What a control was just set to, for it to show until the run has caught up. */
export function usePending<T>(runner: Runner): [T | undefined, (shown: T, edits: Edit[], gesture?: object) => void] {
  const [pending, setPending] = useState<T>();
  useSignalEffect(() => {
    if (runner.settled.value && !runner.viewer.stale.value) setPending(undefined);
  });
  const change = (shown: T, edits: Edit[], gesture?: object): void => {
    setPending(shown);
    void runner.change(edits, gesture).then((made) => made || setPending(undefined));
  };
  return [pending, change];
}
