// Asks the engine for the explanation that the Why? panel shows, whenever the selection or the clock needs a new one.

import { effect, type Signal } from "@preact/signals";
import type { Run } from "../../engine/session.ts";
import type { Explanation, Subject } from "../../engine/wire.ts";
import type { Viewer } from "../viewer.ts";

/** While only the clock moves, an answer stays on screen for at least this long, so that it can be read. */
const MIN_DISPLAY_MS = 400;

interface Question {
  run: Run;
  lane: number;
  subject: Subject;
}

export interface Answer extends Question {
  /** The explanation, or a message that says why there is none. */
  explanation: Explanation | string;
}

/** Keeps `answer` up to date with the selection and the clock. Returns a function that stops that. */
export function keepExplaining(viewer: Viewer, answer: Signal<Answer | null>): () => void {
  let asked: (Question & { ms: number }) | undefined;
  /** This is true from asking a question until its answer has been shown for long enough. */
  let isWaiting = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const askIfNeeded = (): void => {
    const run = viewer.run.value;
    const lane = viewer.activeLane.value;
    const ms = viewer.clock.time.value;
    const subject = viewer.subject.value ?? { kind: "lane", index: 0 };
    if (!run) return;

    const isSameSubject =
      asked?.run === run &&
      asked.lane === lane &&
      asked.subject.kind === subject.kind &&
      asked.subject.index === subject.index;
    if (isSameSubject && (isWaiting || asked?.ms === ms || isValidAt(answer.peek(), ms))) return;

    void ask({ run, lane, subject, ms });
  };

  const ask = async (question: Question & { ms: number }): Promise<void> => {
    clearTimeout(timer);
    [asked, isWaiting] = [question, true];
    const { run, lane, subject, ms } = question;
    const explanation = await viewer.session.explain(run, lane, subject, ms).catch((error: Error) => error.message);
    if (asked !== question) return;

    // Null means that a newer run is on its way.
    if (explanation !== null) answer.value = { run, lane, subject, explanation };
    timer = setTimeout(() => {
      isWaiting = false;
      askIfNeeded();
    }, MIN_DISPLAY_MS);
  };

  const stop = effect(askIfNeeded);
  return () => {
    stop();
    clearTimeout(timer);
    asked = undefined;
  };
}

function isValidAt(answer: Answer | null, ms: number): boolean {
  if (typeof answer?.explanation !== "object") return answer !== null;
  const { validFromMs, validUntilMs } = answer.explanation;
  return validFromMs <= ms && ms < (validUntilMs ?? Number.POSITIVE_INFINITY);
}
