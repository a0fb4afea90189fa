// Exports the graph or the timeline as SVG or PNG. The code that draws them on screen draws these too.

import type { Run } from "../../engine/session.ts";
import type { Lane } from "../../engine/wire.ts";
import { formatDuration } from "../format.ts";
import { drawActivity } from "../graph/draw-activity.ts";
import { drawStructure } from "../graph/draw-structure.ts";
import { NO_EMPHASIS } from "../graph/emphasis.ts";
import type { Size } from "../layout/types.ts";
import { looksIn } from "../looks.ts";
import { originOf } from "../readings.ts";
import { canvasSurface } from "../surface/canvas.ts";
import type { Palette } from "../surface/palette.ts";
import { drawLine, drawRect, type Surface } from "../surface/surface.ts";
import { renderSvg } from "../surface/svg.ts";
import { fitText, textWidth } from "../surface/text.ts";
import { seriesFor } from "../time/charts.ts";
import { INSET } from "../time/context.ts";
import { nameY } from "../time/draw-charts.ts";
import { drawPanel } from "../time/draw-panel.ts";
import { layOutTime } from "../time/layout.ts";
import { timeScale } from "../time/scale.ts";
import { chartSummary } from "../time/wording.ts";
import type { Viewer } from "../viewer.ts";
import { graphEntries, type LegendEntry, layOutLegend, timelineEntries } from "./legend.ts";

export type PictureKind = "graph" | "timeline";
export type PictureFormat = "svg" | "png";

const HEADING_HEIGHT = 52;
const MARGIN = 20;
const TIMELINE_WIDTH = 960;
/** These are the largest sizes that a canvas may have in every browser. */
const MAX_PNG_SIDE = 16_000;
const MAX_PNG_PIXELS = 16_000_000;

/** One lane's part of a picture. */
interface Tile extends Size {
  legend: LegendEntry[];
  draw(surface: Surface, lane: Lane, index: number): void;
}

/** Exports every lane in the current theme: the whole graph at the clock's time, or the timeline with its charts. */
export async function exportPicture(viewer: Viewer, kind: PictureKind, format: PictureFormat): Promise<Blob> {
  const run = viewer.run.peek();
  const palette = viewer.palette.peek();
  if (!run || !palette) throw new Error("There is no run to export yet.");

  const tile = kind === "graph" ? graphTile(viewer, run, palette) : timelineTile(viewer, run, palette);
  const [width, height] = [Math.ceil(tile.width), Math.ceil(tile.height + HEADING_HEIGHT)];

  // Wide tiles are stacked, and others stand side by side.
  const isSideBySide = kind === "graph" && width < 2 * height;
  const tiles = isSideBySide
    ? { width: width * run.lanes.length, height }
    : { width, height: height * run.lanes.length };

  const legend = layOutLegend(tile.legend, tiles.width, palette);
  const size = { width: tiles.width, height: tiles.height + legend.height };
  const moment = kind === "graph" ? `at ${formatDuration(viewer.clock.time.peek())}` : "";

  const draw = (surface: Surface): void => {
    drawRect(surface, { x: 0, y: 0, ...size }, { fill: palette.surface });
    surface.place({ x: 0, y: tiles.height }, () => legend.draw(surface));

    run.lanes.forEach((lane, index) => {
      surface.place(isSideBySide ? { x: index * width, y: 0 } : { x: 0, y: index * height }, () => {
        if (index > 0) {
          drawLine(surface, 0, 0, isSideBySide ? 0 : width, isSideBySide ? height : 0, { stroke: palette.line });
        }
        drawHeading(surface, palette, lane, width, moment);
        if (lane.status !== "refused") {
          surface.place({ x: 0, y: HEADING_HEIGHT }, () => tile.draw(surface, lane, index));
        }
      });
    });
  };
  if (format === "png") return renderPng(size, palette, draw);

  const svg = renderSvg(`${run.title ?? "planground"}: ${kind}`, size, palette, draw);
  return new Blob([svg], { type: "image/svg+xml" });
}

function graphTile(viewer: Viewer, run: Run, palette: Palette): Tile {
  const scenes = viewer.graph.scenes.peek();
  const bounds = viewer.graph.bounds.peek();
  const width = Math.max(360, bounds.width + 2 * MARGIN);
  const kinds = new Set(scenes.flatMap(({ edges }) => edges.map(({ kind }) => kind)));

  return {
    width,
    height: bounds.height + 1.5 * MARGIN,
    legend: graphEntries(looksIn(run.lanes), [...kinds], palette),
    draw(surface, lane, index) {
      const scene = scenes[index];
      const view = { x: 0, y: 0, width: scene.layout.width, height: scene.layout.height };
      const context = { surface, palette, scene, lane, emphasis: NO_EMPHASIS, view, scale: 1 };
      surface.place({ x: (width - view.width) / 2, y: MARGIN / 2 }, () => {
        drawStructure(context);
        drawActivity(context, viewer.clock.time.peek());
      });
    },
  };
}

function timelineTile(viewer: Viewer, run: Run, palette: Palette): Tile {
  const layout = layOutTime(run, viewer.rows.peek(), { timeline: true, charts: true });
  const scale = timeScale(layout, TIMELINE_WIDTH, 36);
  return {
    width: TIMELINE_WIDTH,
    height: layout.height + MARGIN / 2,
    legend: timelineEntries(looksIn(run.lanes), palette),
    draw(surface, lane) {
      drawPanel({ surface, palette, layout, scale, picture: run.picture, lane });
      const style = { size: 11, bold: true, color: palette.text };
      for (const chart of layout.charts) {
        const series = seriesFor(lane, chart);
        surface.text(chartSummary(series), INSET, nameY(chart) + 14, style);
      }
    },
  };
}

function drawHeading(surface: Surface, palette: Palette, lane: Lane, width: number, moment: string): void {
  const name = { size: 15, bold: true };
  const small = { size: 12 };
  const origin = [originOf(lane), moment].filter(Boolean).join(" · ");
  const duration = lane.status === "refused" ? "" : `${formatDuration(lane.summary.durationMs)} · `;
  const verdict = `${duration}${lane.verdict.good ? "✓" : "✗"} ${lane.verdict.text}`;
  const room = width - 2 * INSET;

  surface.text(fitText(lane.name, room - textWidth(origin, small) - 8, name), INSET, 20, {
    ...name,
    color: palette.text,
  });

  surface.text(origin, width - INSET, 20, { ...small, color: palette.muted, align: "end" });
  surface.text(fitText(verdict, room, small), INSET, 39, {
    ...small,
    color: lane.verdict.good ? palette.good : palette.bad,
  });
}

async function renderPng(size: Size, palette: Palette, draw: (surface: Surface) => void): Promise<Blob> {
  const { width, height } = size;
  const ratio = Math.min(2, MAX_PNG_SIDE / Math.max(width, height), Math.sqrt(MAX_PNG_PIXELS / (width * height)));
  const canvas = document.createElement("canvas");
  draw(canvasSurface(canvas, size, ratio, palette));
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/png"));
  if (!blob) throw new Error("This browser cannot make a PNG of that size. Export it as SVG instead.");
  return blob;
}
