// Runs the search for secrets that precedes every save of a draft.

import { createEngine, type DraftReview } from "../../engine";
import type { Files } from "../../workbench/workspace/workspace";

/** Answers which files a scenario needs, together with those in `alsoKept`, and which secrets those files hold. */
export type Reviewer = (files: Files, alsoKept: readonly string[]) => Promise<DraftReview>;

/** An idle worker is ended after this long, because it keeps all the memory that it has ever needed. */
const IDLE_MS = 5000;

/** Reviews in a worker of its own, so that the check before a save never keeps an edit waiting. */
export function createReviewer(): Reviewer {
  const engine = createEngine();
  let running = 0;
  let idleTimer: ReturnType<typeof setTimeout> | undefined;

  return (files, alsoKept) => {
    running++;
    clearTimeout(idleTimer);
    return engine.review(Object.fromEntries(files), alsoKept).finally(() => {
      if (--running === 0) idleTimer = setTimeout(() => engine.close(), IDLE_MS);
    });
  };
}
