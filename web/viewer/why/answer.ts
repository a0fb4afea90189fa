import { effect, type Signal } from "@preact/signals";
import type { Run } from "../../engine/session.ts";
import type { Explanation, Subject } from "../../engine/wire.ts";
import type { Viewer } from "../viewer.ts";

/** While only the clock moves, an answer stays at least this long. Faster could not be read. */
const SHORTEST_STAY_MS = 400;

interface Question {
  run: Run;
  lane: number;
  subject: Subject;
}

export interface Answer extends Question {
  /** A string says why there is none. */
  explanation: Explanation | string;
}

/** Keeps `answer` true to the selection and the clock. Returns a function that stops. */
export function keepExplaining(viewer: Viewer, answer: Signal<Answer | null>): () => void {
  let asked: (Question & { ms: number }) | undefined;
  /** From a question until its answer has had its stay. */
  let resting = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const follow = (): void => {
    const [run, lane, ms] = [viewer.run.value, viewer.activeLane.value, viewer.clock.time.value];
    const subject = viewer.subject.value ?? { kind: "lane", index: 0 };
    if (!run) return;
    const same =
      asked?.run === run &&
      asked.lane === lane &&
      asked.subject.kind === subject.kind &&
      asked.subject.index === subject.index;
    if (same && (resting || asked?.ms === ms || holdsAt(answer.peek(), ms))) return;
    void ask({ run, lane, subject, ms });
  };

  const ask = async (question: Question & { ms: number }): Promise<void> => {
    clearTimeout(timer);
    [asked, resting] = [question, true];
    const { run, lane, subject, ms } = question;
    const explanation = await viewer.session.explain(run, lane, subject, ms).catch((error: Error) => error.message);
    if (asked !== question) return;
    // Null means that a newer run is on its way.
    if (explanation !== null) answer.value = { run, lane, subject, explanation };
    timer = setTimeout(() => {
      resting = false;
      follow();
    }, SHORTEST_STAY_MS);
  };

  const stop = effect(follow);
  return () => {
    stop();
    clearTimeout(timer);
    asked = undefined;
  };
}

function holdsAt(answer: Answer | null, ms: number): boolean {
  if (typeof answer?.explanation !== "object") return answer !== null;
  const { validFromMs, validUntilMs } = answer.explanation;
  return validFromMs <= ms && ms < (validUntilMs ?? Number.POSITIVE_INFINITY);
}
