/** The part of the graph that is drawn for every frame: the cells, and which boxes are at work. */

import { segmentAt } from "../../engine/tracks.ts";
import { Health, State } from "../../engine/wire.ts";
import { listAt } from "../collections.ts";
import { formatCount } from "../format.ts";
import { inflate } from "../layout/geometry.ts";
import { LOOKS, type Look } from "../looks.ts";
import { serviceMembers } from "../readings.ts";
import { drawRect, traceCircle } from "../surface/surface.ts";
import { CellMarks, SMALLEST_GLYPH } from "./cell-marks.ts";
import { drawGlyphs, GAUGED } from "./glyphs.ts";
import { COMPACT_HEIGHT, MOST_IN_A_ROW, PADDING } from "./measure.ts";
import { cellRect } from "./scene.ts";
import { FAR_SCALE, nodesInSight, paintNodes, type Stage } from "./stage.ts";

/** A box takes the outline of the first of these that any of its cells has. */
const OUTLINES: readonly Look[] = ["failed", "backingOff", "locked", "destroying", "creating", "updating", "reading"];

/** Returns whether the drawing shows progress, and so changes between events too. */
export function drawActivity(stage: Stage, ms: number): boolean {
  const { surface, scene, palette, scale, emphasis } = stage;
  const marks = new CellMarks(stage, ms);
  const outlined = new Map<Look, number[]>();
  const boxes = nodesInSight(stage).filter((node) => scene.nodes[node].cells.length > 0);
  for (const node of boxes) {
    // From far out an outline would hide the cells, and thousands of them are slow to draw.
    const seen = scale >= FAR_SCALE ? new Set<Look>() : undefined;
    marks.add(node, seen);
    const outline = seen && OUTLINES.find((look) => seen.has(look));
    if (outline) listAt(outlined, outline).push(node);
    if (scene.nodes[node].cells.length > MOST_IN_A_ROW && scale >= 0.5) drawTally(stage, node, ms);
  }

  for (const [look, nodes] of outlined) {
    paintNodes(stage, nodes, { stroke: palette[LOOKS[look].color], width: Math.max(1.4, 1.2 / scale) });
  }
  for (const [look, blocks] of marks.blocks) {
    surface.rects(palette[LOOKS[look].color], (pen) => {
      for (let at = 0; at < blocks.length; at += 4)
        pen.rect(blocks[at], blocks[at + 1], blocks[at + 2], blocks[at + 3]);
    });
  }
  for (const [size, looks] of marks.glyphs) {
    for (const [look, spots] of looks) drawGlyphs(surface, palette, look, size, spots);
  }
  drawSelection(stage);
  if (serviceMembers(stage.lane).size > 0) for (const node of boxes) drawHealth(stage, node, ms);
  paintNodes(stage, [...emphasis.faded], { fill: palette.sunken, opacity: 0.8 }, 2);
  return [...marks.glyphs.values()].some((looks) => GAUGED.some((look) => looks.has(look)));
}

/** How many of the instances that change are done: `12/40`. */
function drawTally({ surface, scene, palette, lane }: Stage, node: number, ms: number): void {
  const [{ tracks }, items] = [lane.cells, scene.nodes[node].cells];
  let [done, changing] = [0, 0];
  for (const item of items) {
    // A track that reaches Done ends there.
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

/** Marks each member of a service as up or down. */
function drawHealth({ surface, scene, palette, lane, scale }: Stage, node: number, ms: number): void {
  const { cells, grid, kind } = scene.nodes[node];
  const members = serviceMembers(lane);
  if (kind === "operation" || grid.size * scale < SMALLEST_GLYPH || cells.length > 150) return;
  cells.forEach((cell, nth) => {
    const segment = segmentAt(lane.cells.tracks, cell, ms);
    if (!members.has(cell) || lane.cells.tracks.state[segment] === State.Absent) return;
    const up = lane.cells.segmentHealth[segment] === Health.Healthy;
    const { x, y, width, height } = cellRect(grid, scene.layout.rects[node], nth);
    if (grid.captions) {
      const pill = { x: x + width / 2 - 17, y: y + height + 4, width: 34, height: 13 };
      const paint = up ? { fill: palette.goodSoft, stroke: palette.good } : { fill: palette.bad };
      drawRect(surface, pill, { ...paint, width: 0.8 }, 6.5);
      const style = { size: 8.5, bold: true, align: "center" as const, color: up ? palette.good : palette.surface };
      surface.text(up ? "up" : "down", x + width / 2, pill.y + 6.2, style);
    } else if (!up) {
      const paint = { fill: palette.bad, stroke: palette.surface };
      surface.path(paint, (pen) => traceCircle(pen, x + width - 1, y + 1, width * 0.27));
    }
  });
}

function drawSelection(stage: Stage): void {
  const { surface, scene, palette, scale, emphasis } = stage;
  const paint = { stroke: palette.text, width: Math.max(1.5, 1.5 / scale) };
  for (const node of emphasis.nodes) {
    const { cells, grid } = scene.nodes[node];
    const nth = cells.length > 1 && emphasis.cell !== null ? cells.indexOf(emphasis.cell) : -1;
    if (nth < 0) {
      paintNodes(stage, [node], paint, 2.5);
    } else {
      const ring = inflate(cellRect(grid, scene.layout.rects[node], nth), Math.max(grid.size * 0.09, 2 / scale));
      drawRect(surface, ring, { ...paint, width: 1.8 / scale }, grid.size * 0.24);
    }
  }
}
