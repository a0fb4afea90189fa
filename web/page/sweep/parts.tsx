// What the three tools of the Sweep tab have in common.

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
export function StartButton({
  job,
  label,
  onStart,
}: {
  job: Job<unknown>;
  label: string;
  onStart(): void;
}): JSX.Element {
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

/** Shows a job's result or its error. Until there is either, it explains what the job is for. */
export function JobResult({
  tuning,
  job,
  purpose,
  children,
}: JobProps & { purpose: string; children: ComponentChildren }): JSX.Element {
  const error = job.error.value;
  const hasResult = job.result.value !== null;
  return (
    <div class="sweep-outcome" aria-busy={job.progress.value !== null}>
      <div role="status">
        {error && <Note tone="error">{error}</Note>}
        {hasResult && !tuning.isCurrent(job.basis.value) && (
          <Note tone="warning">
            The scenario has changed since these figures were worked out. Run this again to update them.
          </Note>
        )}
      </div>
      {hasResult ? children : !error && <p class="ui-muted">{purpose}</p>}
    </div>
  );
}

/** Rounds up, so that something that happened is never shown as 0%. */
export function percentOf(count: number, runs: number): string {
  return `${Math.ceil((100 * count) / runs)}%`;
}

/**
 * Gives the range from the 5th to the 95th percentile, such as `1m2s to 1m40s`. It is empty if all runs take the same
 * time.
 */
export function bandOf({ p5_ms, p95_ms }: Spread): string {
  const [low, high] = [formatDuration(p5_ms), formatDuration(p95_ms)];
  return low === high ? "" : `${low} to ${high}`;
}
