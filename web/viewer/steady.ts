import { computed, type ReadonlySignal } from "@preact/signals";

/** A computed signal that keeps its old value while the new one is as good, so that what reads it need not run again. */
export function steady<Value>(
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
