import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../workspace/runner";

interface Answer<T> {
  /** The latest answer, which stays until the next arrives. */
  value?: T;
  /** Whether `value` answers the present inputs. */
  current: boolean;
  error?: string;
}

/** Asks the engine again whenever an input changes. A null answer, to a question that was overtaken, is ignored. */
export function useAnswer<T>(ask: () => Promise<T | null> | undefined, inputs: readonly unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<{ value?: T; error?: string; inputs?: readonly unknown[] }>({});
  useEffect(() => {
    let wanted = true;
    ask()?.then(
      (value) => wanted && value !== null && setAnswer({ value, inputs }),
      (error) => wanted && setAnswer({ error: messageOf(error), inputs }),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  const current = answer.inputs?.every((input, index) => input === inputs[index]) ?? false;
  return { value: answer.value, error: answer.error, current };
}
