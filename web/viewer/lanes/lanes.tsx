// Arranges the lanes, one for each variant, with the toolbar above them and the legend below.

import { useComputed, useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Lane } from "../../engine/wire.ts";
import { Graph } from "../graph/graph.tsx";
import { captionOf } from "../parts/caption.ts";
import { useSize } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { ThemeProbe } from "../parts/theme-probe.tsx";
import { layOutTime } from "../time/layout.ts";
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
  /** The parts to show. By default all are shown. */
  parts?: readonly Part[];
  /** Shown at the end of a lane's heading. */
  laneActions?: (lane: Lane, index: number) => ComponentChildren;
  /** Shown under a lane's heading. */
  laneControls?: (lane: Lane, index: number) => ComponentChildren;
  toolbarEnd?: ComponentChildren;
}

/** A lane is at least this many pixels wide. Lanes that do not fit move to another row. */
const MIN_LANE_WIDTH = 250;

/** It fills its parent's height if the parent has one, and otherwise takes the height that it needs. */
export function Lanes({ viewer, parts, laneActions, laneControls, toolbarEnd }: LanesProps): JSX.Element {
  const shows = (part: Part): boolean => parts?.includes(part) ?? true;
  const grid = useRef<HTMLDivElement>(null);
  const size = useSize(grid);
  const columns = useComputed(() => columnsFor(viewer.run.value?.lanes.length ?? 1, size.value.width));

  // These props are copied into signals, so that the layout below is computed again only when one of them changes.
  const timeline = useSignal(true);
  const charts = useSignal(true);
  [timeline.value, charts.value] = [shows("timeline"), shows("charts")];

  const timeLayout = useComputed(
    () =>
      viewer.run.value &&
      layOutTime(viewer.run.value, viewer.rows.value, { timeline: timeline.value, charts: charts.value }),
  );

  const lanes = viewer.run.value?.lanes ?? [];
  const showsTable = viewer.view.value === "table";
  const drawsGraph = shows("graph") && !showsTable;
  const drawsTime = (shows("timeline") || shows("charts")) && !(drawsGraph && viewer.graph.enlarged.value);

  const body = (lane: Lane, index: number): ComponentChildren => {
    if (lane.status === "refused") return <Refusal viewer={viewer} index={index} />;
    if (showsTable) return <OperationTable viewer={viewer} index={index} />;

    return (
      <>
        {drawsGraph && (
          <div class="pg-stage">
            <Activity viewer={viewer} index={index} />
            <Graph viewer={viewer} index={index} />
          </div>
        )}
        {drawsTime && <TimePanel viewer={viewer} index={index} layout={timeLayout} />}
      </>
    );
  };

  return (
    <div class="pg-lanes" data-stale={viewer.stale.value || undefined}>
      <ThemeProbe viewer={viewer} />
      {shows("toolbar") && (
        <Toolbar
          viewer={viewer}
          graph={shows("graph")}
          rows={drawsTime && shows("timeline") ? timeLayout.value?.rows : undefined}
        >
          {toolbarEnd}
        </Toolbar>
      )}
      <div role="status">
        {viewer.stale.value && lanes.length > 0 && (
          <p class="pg-stale">
            <Icon name="warning" /> Out of date: the files have errors, so this is the last run that worked.
          </p>
        )}
      </div>
      <div
        ref={grid}
        class="pg-lane-grid"
        data-stacked={columns.value < lanes.length || undefined}
        data-flat={!shows("graph") || undefined}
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
      {shows("legend") && !showsTable && lanes.some(({ status }) => status !== "refused") && (
        <Legend viewer={viewer} graph={shows("graph")} timeline={drawsTime && shows("timeline")} />
      )}
      <Announcement viewer={viewer} />
    </div>
  );
}

/** Gives as many columns as fit, up to four, and evens them out so that four lanes make two rows of two. */
function columnsFor(laneCount: number, width: number): number {
  // The width is zero until it has been measured.
  const fitting = width === 0 ? laneCount : Math.max(1, Math.floor(width / MIN_LANE_WIDTH));
  const rowCount = Math.ceil(laneCount / Math.min(fitting, 4));
  return Math.ceil(laneCount / rowCount) || 1;
}

/** The height of the graph when the parent does not decide it, as in an embed. It grows with the number of boxes. */
function graphHeight({ run, graph }: Viewer): number {
  const boxes = graph.showsOperations.value
    ? run.value?.lanes[0].operations.cell.length
    : run.value?.picture.boxes.length;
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
