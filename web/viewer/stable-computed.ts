// A computed signal that changes only when its value changes in a way that matters.

import { computed, type ReadonlySignal } from "@preact/signals";

/** Keeps the old value for as long as `isAsGood` accepts it, so that whatever reads the signal need not run again. */
export function stableComputed<Value>(
  compute: () => Value,
  isAsGood: (old: Value, fresh: Value) => boolean,
): ReadonlySignal<Value> {
  let kept: { value: Value } | undefined;
  return computed(() => {
    const fresh = compute();
    if (!kept || !isAsGood(kept.value, fresh)) kept = { value: fresh };
    return kept.value;
  });
}
