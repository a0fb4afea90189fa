import { useComputed, useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Lane } from "../../engine/wire.ts";
import { Graph } from "../graph/graph.tsx";
import { captionOf } from "../parts/caption.ts";
import { useSize } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { ThemeProbe } from "../parts/theme-probe.tsx";
import { planTime } from "../time/plan.ts";
import { TimePanel } from "../time/time-panel.tsx";
import type { Viewer } from "../viewer.ts";
import { Activity, Heading } from "./heading.tsx";
import { Legend } from "./legend.tsx";
import { Refusal } from "./refusal.tsx";
import { OperationTable } from "./table.tsx";
import { Toolbar } from "./toolbar.tsx";

export type Part = "toolbar" | "graph" | "timeline" | "charts" | "legend";

interface LanesProps {
  viewer: Viewer;
  /** Which parts show. All, unless given. */
  parts?: readonly Part[];
  /** Shown at the end of a lane's heading. */
  laneActions?: (lane: Lane, index: number) => ComponentChildren;
  /** Shown under a lane's heading. */
  laneControls?: (lane: Lane, index: number) => ComponentChildren;
  toolbarEnd?: ComponentChildren;
}

/** In pixels. */
const NARROWEST_LANE = 250;

/** Every variant, side by side where there is room. It fills its parent's height, or else takes what it needs. */
export function Lanes({ viewer, parts, laneActions, laneControls, toolbarEnd }: LanesProps): JSX.Element {
  const has = (part: Part): boolean => parts?.includes(part) ?? true;
  const grid = useRef<HTMLDivElement>(null);
  const size = useSize(grid);
  const columns = useComputed(() => columnsFor(viewer.run.value?.lanes.length ?? 1, size.value.width));
  const [timeline, charts] = [useSignal(true), useSignal(true)];
  [timeline.value, charts.value] = [has("timeline"), has("charts")];
  const plan = useComputed(
    () =>
      viewer.run.value &&
      planTime(viewer.run.value, viewer.rows.value, { timeline: timeline.value, charts: charts.value }),
  );
  const lanes = viewer.run.value?.lanes ?? [];
  const tabular = viewer.view.value === "table";
  const drawsGraph = has("graph") && !tabular;
  const drawsTime = (has("timeline") || has("charts")) && !(drawsGraph && viewer.graph.enlarged.value);

  const body = (lane: Lane, index: number): ComponentChildren => {
    if (lane.status === "refused") return <Refusal viewer={viewer} index={index} />;
    if (tabular) return <OperationTable viewer={viewer} index={index} />;
    return (
      <>
        {drawsGraph && (
          <div class="pg-stage">
            <Activity viewer={viewer} index={index} />
            <Graph viewer={viewer} index={index} />
          </div>
        )}
        {drawsTime && <TimePanel viewer={viewer} index={index} plan={plan} />}
      </>
    );
  };

  return (
    <div class="pg-lanes" data-stale={viewer.stale.value || undefined}>
      <ThemeProbe viewer={viewer} />
      {has("toolbar") && (
        <Toolbar
          viewer={viewer}
          graph={has("graph")}
          rows={drawsTime && has("timeline") ? plan.value?.rows : undefined}
        >
          {toolbarEnd}
        </Toolbar>
      )}
      <div role="status">
        {viewer.stale.value && lanes.length > 0 && (
          <p class="pg-stale">
            <Icon name="warning" /> Out of date: this is the last run before the error.
          </p>
        )}
      </div>
      <div
        ref={grid}
        class="pg-lane-grid"
        data-stacked={columns.value < lanes.length || undefined}
        data-flat={!has("graph") || undefined}
        style={{ "--pg-columns": String(columns.value), "--pg-graph-height": `${graphHeight(viewer)}px` }}
      >
        {lanes.map((lane, index) => (
          <section
            key={index}
            class="pg-lane"
            aria-label={`Variant ${lane.name}`}
            data-variant={lane.name}
            data-duration-ms={lane.summary.durationMs}
            data-status={lane.status}
          >
            <Heading viewer={viewer} index={index}>
              {laneActions?.(lane, index)}
            </Heading>
            <div class="pg-lane-controls">{laneControls?.(lane, index)}</div>
            {body(lane, index)}
          </section>
        ))}
      </div>
      {has("legend") && !tabular && lanes.some(({ status }) => status !== "refused") && (
        <Legend viewer={viewer} graph={has("graph")} timeline={drawsTime && has("timeline")} />
      )}
      <Announcement viewer={viewer} />
    </div>
  );
}

/** As many as fit, in rows of equal length where possible. */
function columnsFor(lanes: number, width: number): number {
  const fitting = width === 0 ? lanes : Math.max(1, Math.floor(width / NARROWEST_LANE));
  return Math.ceil(lanes / Math.ceil(lanes / Math.min(fitting, 4))) || 1;
}

/** The height that the graph takes where nothing else decides it: more for more boxes. */
function graphHeight({ run, graph }: Viewer): number {
  const boxes = graph.unfolded.value ? run.value?.lanes[0].operations.cell.length : run.value?.picture.boxes.length;
  return Math.round(Math.min(400, 105 + 58 * Math.sqrt(boxes ?? 1))) + (graph.enlarged.value ? 150 : 0);
}

/** Tells a screen reader what has been selected, since the canvas cannot. */
function Announcement({ viewer }: { viewer: Viewer }): JSX.Element {
  const text = useComputed(() => {
    const subject = viewer.subject.value;
    if (!subject) return "";
    const { title, detail } = captionOf(viewer, viewer.activeLane.value, subject);
    return `Selected ${title}: ${subject.kind === "frame" ? "module" : detail}`;
  });
  return (
    <div class="pg-unseen" aria-live="polite">
      {text}
    </div>
  );
}
