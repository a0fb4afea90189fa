// The text at the top of a lane: its outcome, and what is happening at the clock's time.

import { type ReadonlySignal, useComputed } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { Action, type Lane } from "../../engine/wire.ts";
import { formatCount, formatDuration } from "../format.ts";
import { ACTIONS } from "../looks.ts";
import { Icon } from "../parts/icon.tsx";
import { activityAt, healthAt, lastEventAt, originOf, outageAt, shareDoneAt } from "../readings.ts";
import { cssColor } from "../surface/palette.ts";
import type { LaneProps, Viewer } from "../viewer.ts";
import { Linked } from "../why/sentence.tsx";
import { comparison } from "./comparison.ts";

/** A lane's name, duration and verdict, and whether Terraform can do this today. */
export function Heading({ viewer, index, children }: LaneProps & { children: ComponentChildren }): JSX.Element | null {
  const lanes = viewer.run.value?.lanes ?? [];
  const lane = lanes[index];
  if (!lane) return null;

  const isChoosable = lanes.length > 1 && viewer.arrangement.isShared.value;
  const usesProposals = lane.proposals.length > 0;
  return (
    <div class="pg-heading">
      <div class="pg-heading-line">
        {isChoosable ? (
          <button
            type="button"
            class="pg-lane-name"
            title={`Show ${lane.name} in the graph and the timeline`}
            aria-pressed={viewer.activeLane.value === index}
            onClick={() => {
              viewer.activeVariant.value = lane.name;
            }}
          >
            {lane.name}
          </button>
        ) : (
          <strong class="pg-lane-name" title={lane.name}>
            {lane.name}
          </strong>
        )}
        <span
          class="pg-tag pg-origin"
          data-proposed={usesProposals || undefined}
          title={
            usesProposals
              ? `This variant uses ${lane.proposals.join(" and ")}, which Terraform does not have.`
              : "Today's Terraform can run this variant."
          }
        >
          {originOf(lane)}
        </span>
        {lanes.some((other) => isPlanned(other) && totalsOf(other) !== totalsOf(lane)) && <Totals lane={lane} />}
      </div>
      <div class="pg-heading-line pg-outcome">
        {lane.status !== "refused" && <span class="pg-duration">{formatDuration(lane.summary.durationMs)}</span>}
        <span class="pg-verdict" data-good={lane.verdict.good}>
          <Icon name={lane.verdict.good ? "check" : "cross"} />
          <span>{lane.verdict.text}</span>
        </span>
        <Doubts viewer={viewer} lane={lane} />
        {index > 0 && <span class="pg-comparison">{comparison(lane, lanes[0])}</span>}
      </div>
      <span class="pg-lane-actions">{children}</span>
    </div>
  );
}

/** A tag for the main reason to be unsure of the duration, which leads to the setting that would settle it. */
function Doubts({ viewer, lane: { doubts } }: { viewer: Viewer; lane: Lane }): JSX.Element | null {
  if (doubts.length === 0) return null;
  return (
    <span class="pg-tag" data-doubt title={doubts.map(({ detail }) => detail).join("\n")}>
      <Linked viewer={viewer} link={doubts[0].link}>
        {doubts[0].brief}
        {doubts.length > 1 && ` +${doubts.length - 1}`}
      </Linked>
    </span>
  );
}

const isPlanned = ({ status }: Lane): boolean => status !== "refused";

function totalsOf({ summary: { toAdd, toChange, toDestroy } }: Lane): string {
  return `${formatCount(toAdd)} to add, ${formatCount(toChange)} to change, ${formatCount(toDestroy)} to destroy`;
}

/**
 * The totals of a lane's plan. They are shown if the plans differ, because a lane that destroys more can otherwise look
 * just as good.
 */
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

interface ActivityProps extends LaneProps {
  /** The lane that is ahead at the clock's time. */
  leader: ReadonlySignal<Lane | undefined>;
}

/** Says how far the lane has got at the clock's time, whether it is ahead, and whether a service is down. */
export function Activity({ viewer, index, leader }: ActivityProps): JSX.Element {
  const lane = useComputed(() => viewer.run.value?.lanes[index]);
  const lastEvent = useComputed(() => (lane.value ? lastEventAt(lane.value, viewer.clock.time.value) : 0));
  const outage = useComputed(() => lane.value && outageAt(lane.value, lastEvent.value));
  const share = useComputed(() => (lane.value ? shareDoneAt(lane.value, lastEvent.value) : 0));
  const isAhead = useComputed(() => leader.value !== undefined && leader.value === lane.value);

  const activity = useComputed(() => {
    if (!lane.value || lane.value.status === "refused") return "";
    // A shared timeline charts the health of only one variant.
    const showsHealth = viewer.arrangement.isShared.value && !outage.value;
    const health = showsHealth ? healthAt(lane.value, lastEvent.value) : null;
    return `${health ? `${health} · ` : ""}${activityAt(lane.value, lastEvent.value)}`;
  });

  return (
    <div class="pg-progress" data-outage={outage.value ? true : undefined}>
      <p style={{ "--pg-done": `${(100 * share.value).toFixed(1)}%` }}>
        {isAhead.value && <b class="pg-ahead">{share.value === 1 ? "first" : "ahead"}</b>}
        <span class="pg-activity">
          {outage.value && (
            <strong>
              <Icon name="warning" />
              <span>{outage}</span>
            </strong>
          )}
          <span>{activity}</span>
        </span>
      </p>
    </div>
  );
}
