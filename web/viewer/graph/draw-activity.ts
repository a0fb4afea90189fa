// Draws the part of the graph that changes with time: the cells, their health, and the outlines of busy boxes.

import { segmentAt } from "../../engine/tracks.ts";
import { Health, State } from "../../engine/wire.ts";
import { getOrAddList } from "../collections.ts";
import { formatCount } from "../format.ts";
import { inflate } from "../layout/geometry.ts";
import { LOOKS, type Look } from "../looks.ts";
import { serviceMembers } from "../readings.ts";
import { drawRect, traceCircle } from "../surface/surface.ts";
import { CellShapes, SMALLEST_GLYPH } from "./cell-shapes.ts";
import { FAR_SCALE, type GraphContext, paintNodes, visibleNodes } from "./context.ts";
import { drawGlyphs, LOOKS_WITH_PROGRESS } from "./glyphs.ts";
import { COMPACT_HEIGHT, MAX_CELLS_IN_ROW, PADDING } from "./measure.ts";
import { cellRect } from "./scene.ts";

/** A box is outlined in the colour of the first of these looks that any of its cells has. */
const OUTLINES: readonly Look[] = ["failed", "backingOff", "locked", "destroying", "creating", "updating", "reading"];

/** Returns whether any glyph shows progress, in which case the drawing also changes between events. */
export function drawActivity(context: GraphContext, ms: number): boolean {
  const { surface, scene, palette, scale, emphasis } = context;
  const shapes = new CellShapes(context, ms);
  const outlined = new Map<Look, number[]>();
  const boxes = visibleNodes(context).filter((node) => scene.nodes[node].cells.length > 0);

  for (const node of boxes) {
    // When zoomed far out there are no outlines. They would hide the cells, and thousands of them are slow to draw.
    const seen = scale >= FAR_SCALE ? new Set<Look>() : undefined;
    shapes.add(node, seen);
    const outline = seen && OUTLINES.find((look) => seen.has(look));
    if (outline) getOrAddList(outlined, outline).push(node);
    if (scene.nodes[node].cells.length > MAX_CELLS_IN_ROW && scale >= 0.5) drawTally(context, node, ms);
  }

  for (const [look, nodes] of outlined) {
    paintNodes(context, nodes, { stroke: palette[LOOKS[look].color], width: Math.max(1.4, 1.2 / scale) });
  }

  for (const [look, blocks] of shapes.blocks) {
    surface.rects(palette[LOOKS[look].color], (pen) => {
      for (let at = 0; at < blocks.length; at += 4) {
        pen.rect(blocks[at], blocks[at + 1], blocks[at + 2], blocks[at + 3]);
      }
    });
  }

  for (const [size, looks] of shapes.glyphs) {
    for (const [look, positions] of looks) drawGlyphs(surface, palette, look, size, positions);
  }

  drawSelection(context);
  if (serviceMembers(context.lane).size > 0) for (const node of boxes) drawHealth(context, node, ms);
  paintNodes(context, [...emphasis.faded], { fill: palette.sunken, opacity: 0.8 }, 2);
  return [...shapes.glyphs.values()].some((looks) => LOOKS_WITH_PROGRESS.some((look) => looks.has(look)));
}

/** Writes how many of a box's changing instances are done, as in `12/40`. */
function drawTally({ surface, scene, palette, lane }: GraphContext, node: number, ms: number): void {
  const { tracks } = lane.cells;
  const items = scene.nodes[node].cells;
  let done = 0;
  let changing = 0;

  for (const item of items) {
    // Done is always the last state of a track, so only the last segment matters.
    const last = tracks.first[item + 1] - 1;
    if (tracks.state[last] > State.Unchanged) changing++;
    if (tracks.state[last] === State.Done && tracks.at[last] <= ms) done++;
  }

  const { x, y, width } = scene.layout.rects[node];
  const text = changing > 0 ? `${formatCount(done)}/${formatCount(changing)}` : `×${formatCount(items.length)}`;
  surface.text(text, x + width - PADDING, y + (scene.compact ? COMPACT_HEIGHT / 2 : 27), {
    size: 11,
    mono: true,
    align: "end",
    color: palette.muted,
  });
}

/** Shows whether each member of a service is healthy: with a label under a large cell, or a red dot on a small one. */
function drawHealth({ surface, scene, palette, lane, scale }: GraphContext, node: number, ms: number): void {
  const { cells, grid, kind } = scene.nodes[node];
  const members = serviceMembers(lane);
  if (kind === "operation" || grid.size * scale < SMALLEST_GLYPH || cells.length > 150) return;

  cells.forEach((cell, nth) => {
    const segment = segmentAt(lane.cells.tracks, cell, ms);
    if (!members.has(cell) || lane.cells.tracks.state[segment] === State.Absent) return;

    const isHealthy = lane.cells.segmentHealth[segment] === Health.Healthy;
    const { x, y, width, height } = cellRect(grid, scene.layout.rects[node], nth);
    if (grid.captions) {
      const pill = { x: x + width / 2 - 17, y: y + height + 4, width: 34, height: 13 };
      const paint = isHealthy ? { fill: palette.goodSoft, stroke: palette.good } : { fill: palette.bad };
      drawRect(surface, pill, { ...paint, width: 0.8 }, 6.5);

      const style = {
        size: 8.5,
        bold: true,
        align: "center" as const,
        color: isHealthy ? palette.good : palette.surface,
      };

      surface.text(isHealthy ? "up" : "down", x + width / 2, pill.y + 6.2, style);
    } else if (!isHealthy) {
      const paint = { fill: palette.bad, stroke: palette.surface };
      surface.path(paint, (pen) => traceCircle(pen, x + width - 1, y + 1, width * 0.27));
    }
  });
}

/** Draws a ring around the selected instance, or else around the selected boxes. */
function drawSelection(context: GraphContext): void {
  const { surface, scene, palette, scale, emphasis } = context;
  const paint = { stroke: palette.text, width: Math.max(1.5, 1.5 / scale) };
  for (const node of emphasis.nodes) {
    const { cells, grid } = scene.nodes[node];
    const nth = cells.length > 1 && emphasis.cell !== null ? cells.indexOf(emphasis.cell) : -1;
    if (nth < 0) {
      paintNodes(context, [node], paint, 2.5);
    } else {
      const ring = inflate(cellRect(grid, scene.layout.rects[node], nth), Math.max(grid.size * 0.09, 2 / scale));
      drawRect(surface, ring, { ...paint, width: 1.8 / scale }, grid.size * 0.24);
    }
  }
}
