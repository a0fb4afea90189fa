import type { ComponentChildren, JSX } from "preact";
import type { Spread } from "../../engine";
import { formatDuration } from "../../viewer";
import { Note } from "../../workbench/ui/note";
import type { Job } from "./job";
import type { Tuning } from "./tuning";

interface JobProps {
  tuning: Tuning;
  job: Job<unknown>;
}

/** The button that starts a job and then cancels it, with its progress. */
export function Starter({ job, label, onStart }: { job: Job<unknown>; label: string; onStart(): void }): JSX.Element {
  const progress = job.progress.value;
  return (
    <>
      <button
        type="button"
        class={progress ? "pg-button" : "pg-button pg-primary"}
        onClick={progress ? job.cancel : onStart}
      >
        {progress ? "Cancel" : label}
      </button>
      {progress && (
        <span class="sweep-progress ui-muted">
          <progress key={progress.share === undefined} aria-label="Progress" value={progress.share} />
          {progress.text}…
        </span>
      )}
    </>
  );
}

/** A job's result, its error, or until there is either what it is for. */
export function Outcome({
  tuning,
  job,
  purpose,
  children,
}: JobProps & { purpose: string; children: ComponentChildren }): JSX.Element {
  const [error, hasResult] = [job.error.value, job.result.value !== null];
  return (
    <div class="sweep-outcome" aria-busy={job.progress.value !== null}>
      <div role="status">
        {error && <Note tone="error">{error}</Note>}
        {hasResult && !tuning.isCurrent(job.basis.value) && (
          <Note tone="warning">The scenario has changed since. Run this again for its present figures.</Note>
        )}
      </div>
      {hasResult ? children : !error && <p class="ui-muted">{purpose}</p>}
    </div>
  );
}

/** Never 0% for something that happened. */
export function shareOf(count: number, runs: number): string {
  return `${Math.ceil((100 * count) / runs)}%`;
}

/** `1m2s to 1m40s`, or nothing where all runs are alike. */
export function bandOf({ p5_ms, p95_ms }: Spread): string {
  const [low, high] = [formatDuration(p5_ms), formatDuration(p95_ms)];
  return low === high ? "" : `${low} to ${high}`;
}
