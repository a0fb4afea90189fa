// Arranges the variants' headings and their drawings, with the toolbar above them and the legend below.

import { useComputed, useSignal } from "@preact/signals";
import { type ComponentChildren, Fragment, type JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Lane } from "../../engine/wire.ts";
import { CaptionBubble } from "../captions/bubble.tsx";
import { shownBoxCount } from "../graph/resources.ts";
import { isFolded } from "../graph/scene.ts";
import { captionOf } from "../parts/caption.ts";
import { useSize } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { ThemeProbe } from "../parts/theme-probe.tsx";
import { lastEventAt, leaderAt } from "../readings.ts";
import { type TimeParts, timeContents } from "../time/layout.ts";
import { TimePanel } from "../time/time-panel.tsx";
import type { Viewer } from "../viewer.ts";
import { Activity, Heading } from "./heading.tsx";
import { Legend } from "./legend.tsx";
import { Refusal } from "./refusal.tsx";
import { Stage } from "./stage.tsx";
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

/** A window that is narrower than this many pixels is taken for a phone's. */
const PHONE_WIDTH = 620;
const SHORT_HEIGHT = 760;

/** It fills its parent's height if the parent has one, and otherwise takes the height that it needs. */
export function Lanes({ viewer, parts, laneActions, laneControls, toolbarEnd }: LanesProps): JSX.Element {
  const shows = (part: Part): boolean => parts?.includes(part) ?? true;
  const grid = useRef<HTMLDivElement>(null);
  const { arrangement } = viewer;
  useSize(grid, ({ width }) => {
    arrangement.width.value = width;
    arrangement.canStack.value = innerWidth < PHONE_WIDTH;
    viewer.graph.isInShortWindow.value = innerHeight < SHORT_HEIGHT;
  });
  const scrollTop = useSignal(0);
  const showsLegend = useSignal(false);

  const lastEvent = useComputed(() =>
    Math.max(0, ...(viewer.run.value?.lanes ?? []).map((lane) => lastEventAt(lane, viewer.clock.time.value))),
  );
  const leader = useComputed(() => leaderAt(viewer.run.value?.lanes ?? [], lastEvent.value));

  // These props are copied into signals, so that the layout below is computed again only when one of them changes.
  const timeline = useSignal(true);
  const charts = useSignal<TimeParts["charts"]>(true);
  const isEnlarged = shows("graph") && viewer.graph.enlarged.value;
  timeline.value = shows("timeline") && !isEnlarged;
  charts.value = shows("charts") && (isEnlarged ? "health" : true);

  const contents = useComputed(() => {
    const run = viewer.run.value;
    const shared = run && arrangement.isShared.value ? run.lanes[viewer.activeLane.value] : null;
    return run && timeContents(run, viewer.rows.value, { timeline: timeline.value, charts: charts.value }, shared);
  });

  const isShared = arrangement.isShared.value;
  const active = isShared ? viewer.activeLane.value : -1;
  const lanes = viewer.run.value?.lanes ?? [];
  const showsTable = viewer.view.value === "table";
  const drawsGraph = shows("graph") && !showsTable;
  const drawsTime = !showsTable && (shows("timeline") || shows("charts"));

  const body = (lane: Lane, index: number): ComponentChildren => {
    if (lane.status === "refused") return <Refusal viewer={viewer} index={index} />;
    if (showsTable) return <OperationTable viewer={viewer} index={index} />;

    return (
      <>
        {drawsGraph && <Stage viewer={viewer} index={index} />}
        {drawsTime && <TimePanel viewer={viewer} index={index} contents={contents} scrollTop={scrollTop} />}
      </>
    );
  };

  return (
    <div
      class="pg-lanes"
      data-brief-legend={(shows("toolbar") && !showsLegend.value) || undefined}
      data-stale={viewer.stale.value || undefined}
    >
      <ThemeProbe viewer={viewer} />
      {shows("toolbar") && (
        <Toolbar
          viewer={viewer}
          graph={shows("graph")}
          rows={drawsTime && timeline.value ? contents.value?.kind : undefined}
          showsLegend={shows("legend") && !showsTable ? showsLegend : undefined}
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
        data-shared={(isShared && lanes.length > 1) || undefined}
        data-usual={lanes.every(({ availability }) => availability === "terraform") || undefined}
        data-single={lanes.length === 1 || undefined}
        data-stacked={arrangement.columns.value < lanes.length || undefined}
        data-flat={!shows("graph") || undefined}
        style={{
          "--pg-columns": String(arrangement.columns.value),
          "--pg-heading-rows": String(3 * Math.ceil(lanes.length / arrangement.columns.value)),
          "--pg-graph-height": `${graphHeight(viewer)}px`,
          "--pg-time-wanted": `${drawsTime ? (contents.value?.wantedHeight ?? 0) : 0}px`,
          "--pg-time-least": `${drawsTime ? (contents.value?.leastHeight ?? 0) : 0}px`,
        }}
      >
        {lanes.map((lane, index) => (
          <section
            key={index}
            class="pg-lane"
            aria-label={`Variant ${lane.name}`}
            data-variant={lane.name}
            data-duration-ms={lane.summary.durationMs}
            data-status={lane.status}
            data-active={(index === active && lanes.length > 1) || undefined}
          >
            <Heading viewer={viewer} index={index}>
              {laneActions?.(lane, index)}
            </Heading>
            <div class="pg-lane-controls">{laneControls?.(lane, index)}</div>
            {drawsGraph && <Activity viewer={viewer} index={index} leader={leader} />}
            {(!isShared || lanes.length === 1) && body(lane, index)}
          </section>
        ))}
        {isShared && lanes.length > 1 && (
          <div class="pg-shared">
            <Fragment key={active}>{body(lanes[active], active)}</Fragment>
          </div>
        )}
      </div>
      {shows("legend") && !showsTable && lanes.some(({ status }) => status !== "refused") && (
        <Legend viewer={viewer} graph={shows("graph")} timeline={drawsTime && timeline.value} />
      )}
      <CaptionBubble viewer={viewer} />
      <Announcement viewer={viewer} />
    </div>
  );
}

/** The height of the graph when the parent does not decide it, as in an embed. It grows with the number of boxes. */
function graphHeight({ run, graph }: Viewer): number {
  const boxes = graph.showsOperations.value
    ? run.value?.lanes[0].operations.cell.length
    : run.value && shownBoxCount(run.value.picture);
  return Math.round(Math.min(400, 105 + 58 * Math.sqrt(boxes ?? 1))) + (graph.enlarged.value ? 150 : 0);
}

/** Tells a screen reader what has been selected, since the canvas cannot. */
function Announcement({ viewer }: { viewer: Viewer }): JSX.Element {
  const text = useComputed(() => {
    const subject = viewer.subject.value;
    if (!subject) return "";
    const { title, detail } = captionOf(viewer, viewer.activeLane.value, subject);
    const { graph, activeLane } = viewer;
    const node = graph.scenes.value[activeLane.value]?.nodes[graph.selectedNode.value ?? -1];
    const group = node && isFolded(node) ? `. The box ${node.lines.join(", ")}, opens with Enter.` : "";
    return `Selected ${title}: ${subject.kind === "frame" ? "module" : detail}${group}`;
  });
  return (
    <div class="pg-unseen" aria-live="polite">
      {text}
    </div>
  );
}
