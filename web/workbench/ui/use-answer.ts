// A hook for showing the answer to an asynchronous request.

import { useEffect, useState } from "preact/hooks";
import { isSameList } from "../../viewer/collections";
import { messageOf } from "../workspace/runner";

interface Answer<T> {
  /** The latest answer, which stays until the next arrives. */
  value?: T;
  /** Whether `value` answers the present inputs. */
  current: boolean;
  error?: string;
}

/**
 * Asks again whenever an input changes. The engine answers null to a request that a newer one has replaced, and that
 * answer is ignored.
 */
export function useAnswer<T>(ask: () => Promise<T | null> | undefined, inputs: readonly unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<{ value?: T; error?: string; inputs?: readonly unknown[] }>({});
  useEffect(() => {
    let isWanted = true;
    ask()?.then(
      (value) => isWanted && value !== null && setAnswer({ value, inputs }),
      (error) => isWanted && setAnswer({ error: messageOf(error), inputs }),
    );

    return () => {
      isWanted = false;
    };
  }, inputs);

  const current = answer.inputs !== undefined && isSameList(answer.inputs, inputs);
  return { value: answer.value, error: answer.error, current };
}

/** This is longer than the time between two steps of a slider, or between two keys. */
const PAUSE_MS = 300;

/**
 * Does the same as `useAnswer` for a request that keeps the engine busy. It asks only once the inputs have stopped
 * changing, so that the request does not hold up the runs of a slider that is being dragged.
 */
export function useCostlyAnswer<T>(ask: () => Promise<T | null> | undefined, inputs: readonly unknown[]): Answer<T> {
  const [rested, setRested] = useState(inputs);
  useEffect(() => {
    const timer = setTimeout(() => setRested(inputs), PAUSE_MS);
    return () => clearTimeout(timer);
  }, inputs);

  const hasRested = isSameList(rested, inputs);
  return useAnswer(() => (hasRested ? ask() : undefined), [...inputs, hasRested]);
}
