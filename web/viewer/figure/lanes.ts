// Lays out the variants of a figure: side by side if the graph is small, and otherwise over one graph and one timeline.

import type { Run } from "../../engine/session.ts";
import type { EdgeKind, Lane } from "../../engine/wire.ts";
import { arrange } from "../graph/arrange.ts";
import { operationOutline } from "../graph/operations.ts";
import { resourceOutline } from "../graph/resources.ts";
import type { Room, Scene } from "../graph/scene.ts";
import { isTooLargeForLanes, variantBarCount } from "../lanes/sharing.ts";
import { drawLine, drawRect } from "../surface/surface.ts";
import { layOutTime, type TimeContents, timeContents } from "../time/layout.ts";
import { pointerIn } from "./captions.ts";
import { headingHeight, headingLayers } from "./headings.ts";
import { type Bar, fixed, type Layer, movedTo, stoppedAt } from "./layer.ts";
import { type Brief, FigureError } from "./options.ts";
import { panelLayers } from "./panel.ts";
import { COMMENTARY_HEIGHT, commentaryLayers, graphLayers, refusalLayers, scaleIn } from "./stage.ts";
import { hasEnded } from "./story.ts";

const MIN_HEADING_WIDTH = 250;
const MIN_LANE_WIDTH = 275;
/** The most room that a graph is offered if the figure has no set height, and the least that is of any use. */
const GRAPH_HEIGHT = { own: 190, shared: 380, operations: 420, least: 90 };
/** Of a set height, the graphs leave the time panel up to this share. */
const PANEL_SHARE = 0.45;
const NOTHING_COLLAPSED = { collapsed: new Set<string>(), isOpened: false };

type GraphKind = "graph" | "operations";

/** One kind of graph. It has a scene for each lane that is drawn. */
interface Graphs {
  scenes: Scene[];
  height: number;
}

/**
 * `room` is the height to fill, if the figure has a set one. Otherwise the lanes take what they need, and `spare` more,
 * which makes them as tall as those of the story's other applies.
 */
export function lanesBar(brief: Brief, room: number | undefined, spare = 0): Bar & { edgeKinds: EdgeKind[] } {
  const { run, views, width } = brief;
  const shared = sharedLane(brief);
  const drawn = shared ? [shared] : run.lanes;
  const laneWidth = width / drawn.length;
  const headings = headingsBar(brief, shared);

  const kinds = (["graph", "operations"] as const).filter((kind) => views.has(kind));
  const parts = { timeline: views.has("timeline"), charts: views.has("charts") };
  const contents = parts.timeline || parts.charts ? timeContents(run, null, parts, shared) : null;
  const top = headings.height + (kinds.length > 0 ? COMMENTARY_HEIGHT : 0);
  const rest = room === undefined ? undefined : room - top;
  const graphRoom = rest === undefined ? undefined : graphRoomIn(rest, kinds.length, contents);

  const graphs = kinds.map((kind) => arrangeGraphs(run, kind, shared, laneWidth, graphRoom, contents === null));
  if (graphs.length > 0) graphs[0].height += spare;
  const stageBottom = graphs.reduce((sum, { height }) => sum + height, top);
  const height = room ?? stageBottom + (contents?.wantedHeight ?? 0) + (graphs.length > 0 ? 0 : spare);
  const timeLayout = contents && layOutTime(contents, height - stageBottom);

  const laneLayers = (lane: Lane, nth: number): Layer[] => {
    if (lane.status === "refused") {
      return movedTo(0, headings.height, refusalLayers(lane, { width: laneWidth, height: height - headings.height }));
    }
    const pointer = pointerIn(lane, shared !== null);
    let y = top;
    return [
      ...(graphs.length > 0 ? movedTo(0, headings.height, commentaryLayers(run, lane, laneWidth)) : []),
      ...graphs.flatMap(({ scenes, height }) => {
        y += height;
        return movedTo(0, y - height, graphLayers(run, lane, scenes[nth], { width: laneWidth, height }, pointer));
      }),
      ...(timeLayout ? movedTo(0, stageBottom, panelLayers(run, lane, timeLayout, laneWidth, pointer)) : []),
    ];
  };

  const background = fixed(({ surface, palette }) => {
    const stage = { x: 0, y: headings.height, width, height: stageBottom - headings.height };
    drawRect(surface, stage, { fill: palette.sunken });
    drawLine(surface, 0, stageBottom - 0.5, width, stageBottom - 0.5, { stroke: palette.line });
    for (let nth = 1; nth < drawn.length; nth++) {
      const x = Math.round(nth * laneWidth) - 0.5;
      drawLine(surface, x, headings.height, x, height, { stroke: palette.line });
    }
  });

  const lanes = drawn.flatMap((lane, nth) =>
    movedTo(Math.round(nth * laneWidth), 0, playedOnce(run, lane, laneLayers(lane, nth))),
  );
  const edges = graphs.flatMap(({ scenes }) => scenes.flatMap((scene) => scene.edges));
  return {
    height,
    layers: [background, ...headings.layers, ...lanes],
    edgeKinds: [...new Set(edges.map(({ kind }) => kind))],
  };
}

/** The lane that is drawn if the variants share the drawings, and otherwise null. */
function sharedLane({ run, views, width }: Brief): Lane | null {
  const laneWidth = width / run.lanes.length;
  const hasGraph = views.has("graph") || views.has("operations");
  const isShared =
    run.lanes.length === 1 ||
    laneWidth < MIN_LANE_WIDTH ||
    (hasGraph && isTooLargeForLanes(run, laneWidth, views.has("operations")));
  if (!isShared) return null;

  const running = run.lanes.filter(({ status }) => status !== "refused");
  return running.find((lane) => !hasEnded(run, lane)) ?? running[0] ?? null;
}

/** A variant whose story has ended stays at its result, or it would seem to make its last apply again. */
function playedOnce(run: Run, lane: Lane, layers: Layer[]): Layer[] {
  return hasEnded(run, lane) ? stoppedAt(run.endMs, layers) : layers;
}

function headingsBar({ run, width }: Brief, shared: Lane | null): Bar {
  const { lanes } = run;
  const rows = Math.ceil(lanes.length / Math.floor(width / MIN_HEADING_WIDTH));
  const columns = Math.ceil(lanes.length / rows);
  const height = headingHeight(lanes);
  const columnX = (column: number): number => Math.round((column * width) / columns);

  const layers = lanes.flatMap((lane, nth) => {
    const column = nth % columns;
    const own = columnX(column + 1) - columnX(column);
    const heading = { lane, first: lanes[0], width: own, height, shared: lanes.length > 1 ? shared : null };
    const divider = fixed(({ surface, palette }) =>
      drawRect(surface, { x: own - 1, y: 0, width: 1, height }, { fill: palette.line }),
    );
    return movedTo(columnX(column), Math.floor(nth / columns) * height, [
      ...playedOnce(run, lane, headingLayers(heading)),
      divider,
    ]);
  });
  return { height: rows * height, layers };
}

/** The height that each graph may take, when the graphs and the time panel must share `rest`. */
function graphRoomIn(rest: number, graphCount: number, contents: TimeContents | null): number {
  const leastPanel = contents?.leastHeight ?? 0;
  const lacking = leastPanel + graphCount * GRAPH_HEIGHT.least - rest;
  if (lacking > 0) {
    throw new FigureError(`The figure needs ${lacking} more pixels of height. Make it taller, or leave out a view.`);
  }
  const panel = Math.max(leastPanel, Math.min(contents?.wantedHeight ?? 0, rest * PANEL_SHARE));
  return Math.floor(Math.max(GRAPH_HEIGHT.least, (rest - panel) / (graphCount || 1)));
}

/** A graph gives back the height that it does not need, unless it has to fill a figure by itself. */
function arrangeGraphs(
  run: Run,
  kind: GraphKind,
  shared: Lane | null,
  width: number,
  setHeight: number | undefined,
  isAlone: boolean,
): Graphs {
  const usualHeight = GRAPH_HEIGHT[kind === "operations" ? kind : shared ? "shared" : "own"];
  const variants = shared && kind === "graph" ? variantBarCount(run.lanes.length) : 0;
  const room: Room = { width, height: setHeight ?? usualHeight, variants };

  const drawn = shared ? [shared] : run.lanes;
  const common = kind === "graph" ? arrange(resourceOutline(run), NOTHING_COLLAPSED, room) : undefined;
  const scenes = drawn.map(
    (lane) => common ?? arrange(operationOutline(run.picture, lane, run.lanes.length), NOTHING_COLLAPSED, room),
  );

  const needed = Math.max(...scenes.map((scene) => scene.layout.height * scaleIn(scene, room))) + 24;
  const fills = setHeight !== undefined && isAlone;
  return { scenes, height: fills ? room.height : Math.min(room.height, Math.ceil(needed)) };
}
