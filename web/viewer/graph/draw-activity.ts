/** The part of the graph that is drawn for every frame: the cells, and which boxes are at work. */

import { segmentAt } from "../../engine/tracks.ts";
import { Health, State, type Tracks } from "../../engine/wire.ts";
import { clamp, listAt } from "../collections.ts";
import { formatCount } from "../format.ts";
import { inflate } from "../layout/geometry.ts";
import { cellLook, LOOKS, type Look, operationLook } from "../looks.ts";
import { serviceMembers } from "../readings.ts";
import { drawRect, traceCircle } from "../surface/surface.ts";
import { drawGlyphs } from "./glyphs.ts";
import { COMPACT_HEIGHT, MOST_IN_A_ROW, PADDING } from "./measure.ts";
import { cellRect, type SceneNode } from "./scene.ts";
import { FAR_SCALE, nodesInSight, paintNodes, type Stage } from "./stage.ts";

/** In pixels: smaller cells are plain squares, and still smaller ones run together. */
const SMALLEST_GLYPH = 6.4;
const SMALLEST_SQUARE = 3.2;

/** A box takes the outline of the first of these that any of its cells has. */
const OUTLINES: readonly Look[] = ["failed", "backingOff", "locked", "destroying", "creating", "updating", "reading"];

/** The cells of one frame of the animation, sorted by how they are drawn. */
interface Batches {
  /** By size and look: x, y and progress. */
  glyphs: Map<number, Map<Look, number[]>>;
  /** x, y, width and height. */
  blocks: Map<Look, number[]>;
}

/** A node's cells as items of the tracks that animate them. */
interface Reading {
  tracks: Tracks;
  items: readonly number[];
  look(item: number, segment: number): Look;
}

export function drawActivity(stage: Stage, ms: number): void {
  const { surface, scene, palette, scale, emphasis } = stage;
  const batches: Batches = { glyphs: new Map(), blocks: new Map() };
  const outlined = new Map<Look, number[]>();
  const boxes = nodesInSight(stage).filter((node) => scene.nodes[node].cells.length > 0);
  for (const node of boxes) {
    const reading = readingOf(stage, scene.nodes[node]);
    const seen = collectCells(stage, node, reading, ms, batches);
    const outline = OUTLINES.find((look) => seen.has(look));
    // From far out an outline would hide the cells, and thousands of them are slow to draw.
    if (outline && scale >= FAR_SCALE) listAt(outlined, outline).push(node);
    if (reading.items.length > MOST_IN_A_ROW && scale >= 0.5) drawTally(stage, node, reading, ms);
  }

  for (const [look, nodes] of outlined) {
    paintNodes(stage, nodes, { stroke: palette[LOOKS[look].color], width: Math.max(1.4, 1.2 / scale) });
  }
  for (const [look, blocks] of batches.blocks) {
    surface.rects(palette[LOOKS[look].color], (pen) => {
      for (let at = 0; at < blocks.length; at += 4)
        pen.rect(blocks[at], blocks[at + 1], blocks[at + 2], blocks[at + 3]);
    });
  }
  for (const [size, looks] of batches.glyphs) {
    for (const [look, spots] of looks) drawGlyphs(surface, palette, look, size, spots);
  }
  drawSelection(stage);
  for (const node of boxes) drawHealth(stage, node, ms);
  paintNodes(stage, [...emphasis.faded], { fill: palette.sunken, opacity: 0.8 }, 2);
}

function readingOf({ lane }: Stage, node: SceneNode): Reading {
  const operation = node.kind === "operation" ? node.subject : null;
  return operation
    ? { tracks: lane.operations.tracks, items: [operation.index], look: (item, at) => operationLook(lane, item, at) }
    : { tracks: lane.cells.tracks, items: node.cells, look: (item, at) => cellLook(lane, item, at) };
}

/** Adds the cells in sight to the batches, and returns their looks. The work is bounded by pixels, not by cells. */
function collectCells(stage: Stage, node: number, reading: Reading, ms: number, batches: Batches): Set<Look> {
  const { scene, view, scale } = stage;
  const { tracks, items } = reading;
  const { pitch, size, columns } = scene.nodes[node].grid;
  const rect = scene.layout.rects[node];
  const seen = new Set<Look>();
  if (items.length === 1 && size * scale < SMALLEST_SQUARE) {
    // The cell would be a speck, so the whole box shows its state.
    const look = reading.look(items[0], segmentAt(tracks, items[0], ms));
    listAt(batches.blocks, look).push(rect.x, rect.y, rect.width, rect.height);
    return seen;
  }

  const { x: left, y: top } = cellRect(scene.nodes[node].grid, rect, 0);
  const span = (from: number, length: number, count: number): [number, number] => [
    clamp(Math.floor(from / pitch), 0, count),
    clamp(Math.ceil((from + length) / pitch), 0, count),
  ];
  const [firstRow, endRow] = span(view.y - top, view.height, Math.ceil(items.length / columns));
  const [firstColumn, endColumn] = span(view.x - left, view.width, columns);
  const stride = Math.max(1, Math.floor(2 / (pitch * scale)));
  // Rows that overlap a little show no lines between them.
  const seam = 0.6 / scale;
  const joined = size * scale < SMALLEST_SQUARE;
  const glyphs = size * scale >= SMALLEST_GLYPH ? (batches.glyphs.get(size) ?? new Map<Look, number[]>()) : null;
  if (glyphs) batches.glyphs.set(size, glyphs);

  for (let row = firstRow; row < endRow; row += stride) {
    let [previous, list]: [Look | null, number[]] = [null, []];
    for (let column = firstColumn; column < endColumn && row * columns + column < items.length; column += stride) {
      const item = items[row * columns + column];
      const segment = segmentAt(tracks, item, ms);
      const look = reading.look(item, segment);
      const [x, y] = [left + column * pitch, top + row * pitch];
      if (look !== previous) {
        seen.add(look);
        list = listAt(glyphs ?? batches.blocks, look);
      }
      if (glyphs) list.push(x, y, progressOf(tracks, item, segment, ms));
      else if (!joined) list.push(x, y, size, size);
      else if (look === previous) list[list.length - 2] += pitch * stride;
      else list.push(x, y, pitch * stride, pitch * stride + seam);
      previous = look;
    }
  }
  return seen;
}

function progressOf({ first, at }: Tracks, item: number, segment: number, ms: number): number {
  return segment + 1 === first[item + 1] ? 1 : (ms - at[segment]) / (at[segment + 1] - at[segment]);
}

/** How many of the instances that change are done: `12/40`. */
function drawTally({ surface, scene, palette }: Stage, node: number, { tracks, items }: Reading, ms: number): void {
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
  if (members.size === 0 || kind === "operation" || grid.size * scale < SMALLEST_GLYPH || cells.length > 150) return;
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
