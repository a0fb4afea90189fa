// A hook for showing the answer to an asynchronous request.

import { useEffect, useState } from "preact/hooks";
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

  const current = answer.inputs?.every((input, index) => input === inputs[index]) ?? false;
  return { value: answer.value, error: answer.error, current };
}
