import { useComputed } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { Action, type Lane } from "../../engine/wire.ts";
import { formatCount, formatDuration } from "../format.ts";
import { ACTIONS } from "../looks.ts";
import { Icon } from "../parts/icon.tsx";
import { activityAt, lastEventAt, originOf, outageAt } from "../readings.ts";
import { cssColor } from "../surface/palette.ts";
import type { LaneProps } from "../viewer.ts";

/** A lane's name, duration and verdict, and whether Terraform can do this today. */
export function Heading({ viewer, index, children }: LaneProps & { children: ComponentChildren }): JSX.Element | null {
  const lanes = viewer.run.value?.lanes ?? [];
  const lane = lanes[index];
  if (!lane) return null;
  const proposed = lane.proposals.length > 0;
  return (
    <div class="pg-heading">
      <div class="pg-heading-line">
        <strong class="pg-lane-name" title={lane.name}>
          {lane.name}
        </strong>
        <span
          class="pg-tag"
          data-proposed={proposed || undefined}
          title={proposed ? `It uses ${lane.proposals.join(" and ")}.` : "Terraform does this today."}
        >
          {originOf(lane)}
        </span>
        {lanes.some((other) => isPlanned(other) && totalsOf(other) !== totalsOf(lane)) && <Totals lane={lane} />}
        <span class="pg-lane-actions">{children}</span>
      </div>
      <div class="pg-heading-line pg-outcome">
        {lane.status !== "refused" && <span class="pg-duration">{formatDuration(lane.summary.durationMs)}</span>}
        <span class="pg-verdict" data-good={lane.verdict.good}>
          <Icon name={lane.verdict.good ? "check" : "cross"} />
          <span>{lane.verdict.text}</span>
        </span>
        {index > 0 && <span class="pg-comparison">{comparison(lane, lanes[0])}</span>}
      </div>
    </div>
  );
}

const isPlanned = ({ status }: Lane): boolean => status !== "refused";

function totalsOf({ summary: { toAdd, toChange, toDestroy } }: Lane): string {
  return `${formatCount(toAdd)} to add, ${formatCount(toChange)} to change, ${formatCount(toDestroy)} to destroy`;
}

/** For lanes whose plans differ. One that destroys more can end just as well, and look no worse. */
function Totals({ lane }: { lane: Lane }): JSX.Element | null {
  const { toAdd, toChange, toDestroy } = lane.summary;
  if (toAdd + toChange + toDestroy === 0) return null;
  const total = (action: Action, count: number): JSX.Element | false =>
    count > 0 && (
      <span style={{ color: cssColor(ACTIONS[action].color) }}>
        {ACTIONS[action].sign}
        {formatCount(count)}
      </span>
    );
  return (
    <span class="pg-totals" role="img" aria-label={totalsOf(lane)} title={totalsOf(lane)}>
      {total(Action.Create, toAdd)}
      {total(Action.Update, toChange)}
      {total(Action.Delete, toDestroy)}
    </span>
  );
}

/** Only runs that did all their work can be compared by time. */
function comparison(lane: Lane, first: Lane): string {
  if (lane.status !== "succeeded" || first.status !== "succeeded") return "";
  const difference = lane.summary.durationMs - first.summary.durationMs;
  if (difference === 0) return "same time";
  return `${formatDuration(Math.abs(difference))} ${difference > 0 ? "longer" : "shorter"}`;
}

/** What is going on at the clock's time. An outage takes its place. */
export function Activity({ viewer, index }: LaneProps): JSX.Element {
  const lane = useComputed(() => viewer.run.value?.lanes[index]);
  const moment = useComputed(() => (lane.value ? lastEventAt(lane.value, viewer.clock.time.value) : 0));
  const outage = useComputed(() => lane.value && outageAt(lane.value, moment.value));
  const activity = useComputed(() => lane.value && activityAt(lane.value, moment.value));
  return (
    <p class="pg-activity" data-outage={outage.value ? true : undefined}>
      {outage.value && (
        <strong>
          <Icon name="warning" />
          <span>{outage}</span>
        </strong>
      )}
      <span>{activity}</span>
    </p>
  );
}
