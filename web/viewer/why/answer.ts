import { effect, type Signal } from "@preact/signals";
import type { Run } from "../../engine/session.ts";
import type { Explanation, Subject } from "../../engine/wire.ts";
import type { Viewer } from "../viewer.ts";

/** While the clock plays, an answer stays at least this long. Faster could not be read. */
const SHORTEST_STAY_MS = 200;

export interface Answer {
  run: Run;
  lane: number;
  subject: Subject;
  /** A string says why there is none. */
  explanation: Explanation | string;
}

/** Keeps `answer` true to the selection and the clock, with one question at a time. Returns a function that stops. */
export function keepExplaining(viewer: Viewer, answer: Signal<Answer | null>): () => void {
  let [asking, stopped] = [false, false];

  const question = (): (Omit<Answer, "explanation"> & { ms: number }) | null => {
    const [run, lane, ms] = [viewer.run.value, viewer.activeLane.value, viewer.clock.time.value];
    const subject = viewer.subject.value ?? { kind: "lane", index: 0 };
    if (!run) return null;
    const last = answer.peek();
    const same =
      last?.run === run &&
      last.lane === lane &&
      last.subject.kind === subject.kind &&
      last.subject.index === subject.index;
    return same && holdsAt(last.explanation, ms) ? null : { run, lane, subject, ms };
  };

  const ask = async (): Promise<void> => {
    const next = question();
    if (!next || asking || stopped) return;
    asking = true;
    const { run, lane, subject, ms } = next;
    const explanation = await viewer.session.explain(run, lane, subject, ms).catch((error: Error) => error.message);
    if (explanation !== null) answer.value = { run, lane, subject, explanation };
    if (viewer.clock.playing.peek()) await new Promise((resolve) => setTimeout(resolve, SHORTEST_STAY_MS));
    asking = false;
    // Null means that a newer run is on its way, and asking again about this one would spin.
    const now = question();
    const moved =
      now?.run !== run || now.lane !== lane || now.subject.index !== subject.index || now.subject.kind !== subject.kind;
    if (moved || (explanation !== null && now.ms !== ms)) void ask();
  };

  const stop = effect(() => void ask());
  return () => {
    stopped = true;
    stop();
  };
}

function holdsAt(explanation: Explanation | string, ms: number): boolean {
  if (typeof explanation === "string") return true;
  return explanation.validFromMs <= ms && ms < (explanation.validUntilMs ?? Number.POSITIVE_INFINITY);
}
