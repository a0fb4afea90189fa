// The bars in the Why? panel that break each variant's duration down by cause.

import type { JSX } from "preact";
import type { Lane } from "../../engine/wire.ts";
import { formatDuration } from "../format.ts";

/** Shows where each lane's time went along its critical path. All lanes share one scale. */
export function TimeSpent({ lanes }: { lanes: readonly Lane[] }): JSX.Element | null {
  const running = lanes.filter(({ summary }) => summary.durationMs > 0);
  if (running.length === 0) return null;

  const longest = Math.max(...running.map(({ summary }) => summary.durationMs));
  return (
    <figure class="pg-spent" aria-label="Where the time of each variant goes, along its critical path">
      {running.map(({ name, timeSpent }) => {
        const shares = timeSpent.filter(({ criticalMs }) => criticalMs > 0);
        return (
          <div key={name} class="pg-spent-lane">
            <strong>{name}</strong>
            <div class="pg-spent-bar" aria-hidden="true">
              {shares.map(({ cause, criticalMs }) => (
                <span key={cause} data-cause={cause} style={{ width: `${(100 * criticalMs) / longest}%` }} />
              ))}
            </div>
            <ul>
              {shares.map(({ cause, label, criticalMs }) => (
                <li key={cause}>
                  <span data-cause={cause} /> {formatDuration(criticalMs)} {label}
                </li>
              ))}
            </ul>
          </div>
        );
      })}
    </figure>
  );
}
