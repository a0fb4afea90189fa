import { clamp } from "../collections.ts";
import { textWidth } from "../surface/text.ts";
import type { Density, Grid, SceneGraph, SceneNode, Sketch, SketchNode } from "./scene.ts";

export const TITLE = { size: 13, bold: true };
export const SUBTITLE = { size: 10, mono: true };
export const CAPTION = { size: 9.5, mono: true };
export const BRIEF = { size: 15 };
export const PADDING = 9;
export const COMPACT_HEIGHT = 24;
/** Up to this many cells stand in one row, and more in a grid with a tally. */
export const MOST_IN_A_ROW = 6;
const HEADER_HEIGHT = 40;
const WIDEST_TEXT = 190;
const MULTITUDE = 150;
const HEALTH_HEIGHT = 15;

type Measures = Pick<SceneNode, "width" | "height" | "grid" | "textLeft" | "textRoom">;

/** Gives every node its size. Compact boxes have one line of large type, which can be read from further out. */
export function measureGraph({ nodes, edges }: Sketch, { compact, layerGap }: Density): SceneGraph {
  // The more boxes there are with a multitude of cells, the smaller each, so that their names stay readable.
  const area = clamp(56_000 / nodes.filter(({ cells }) => cells.length > MULTITUDE).length, 5000, 26_000);
  const measure = (node: SketchNode): Measures =>
    node.frame ? frame(node) : compact ? oneLine(node, area) : twoLines(node, area);
  return { nodes: nodes.map((node) => ({ ...node, ...measure(node) })), edges, compact, layerGap };
}

/** The room kept beside the title for the action's sign, or for the tally of what is done. */
function badgeWidth({ cells, kind }: SketchNode, compact: boolean): number {
  if (cells.length > MOST_IN_A_ROW) return 14 + 14 * String(cells.length).length;
  return kind === "operation" || compact ? 0 : 26;
}

function frame({ title }: SketchNode): Measures {
  const textRoom = Math.min(260, textWidth(title, { ...BRIEF, bold: true }));
  const grid = { x: 0, y: 0, size: 1, pitch: 1, columns: 0 };
  return { width: textRoom + 34, height: 0, grid, textLeft: 24, textRoom };
}

function twoLines(node: SketchNode, area: number): Measures {
  const { title, subtitle, cells, keys } = node;
  const badge = badgeWidth(node, false);
  const text = Math.min(WIDEST_TEXT, Math.max(textWidth(title, TITLE) + badge, textWidth(subtitle, SUBTITLE)));
  if (cells.length <= 1) {
    const grid = { x: PADDING, y: PADDING, size: 22, pitch: 22, columns: 1 };
    return { width: Math.ceil(39 + text + PADDING), height: HEADER_HEIGHT, grid, textLeft: 39, textRoom: text - badge };
  }
  if (!keys) return withGrid(cells.length, text, badge, HEADER_HEIGHT, area);
  const widest = Math.max(...keys.map((key) => textWidth(key, CAPTION)));
  const [size, pitch] = [34, clamp(widest + 6, 44, 72)];
  const width = Math.ceil(Math.max(text + 2 * PADDING, cells.length * pitch + PADDING));
  const x = (width - (cells.length - 1) * pitch - size) / 2;
  const grid: Grid = { x, y: HEADER_HEIGHT + 13, size, pitch, columns: cells.length, captions: keys };
  const height = grid.y + size + PADDING + (node.serves ? HEALTH_HEIGHT : 0);
  return { width, height, grid, textLeft: PADDING, textRoom: width - 2 * PADDING - badge };
}

function oneLine(node: SketchNode, area: number): Measures {
  const text = Math.min(WIDEST_TEXT + 20, textWidth(node.brief, BRIEF));
  const [count, badge] = [Math.max(1, node.cells.length), badgeWidth(node, true)];
  if (count > MOST_IN_A_ROW) return withGrid(count, text + badge, badge, COMPACT_HEIGHT + 2, area);
  const grid = { x: 4, y: 4, size: 16, pitch: 18, columns: count };
  const textLeft = 7 + count * grid.pitch;
  return { width: Math.ceil(textLeft + text + 6), height: COMPACT_HEIGHT, grid, textLeft, textRoom: text };
}

/** The more cells, the smaller each. A multitude shares `area`. */
function withGrid(count: number, text: number, badge: number, top: number, area: number): Measures {
  const pitch = count <= 30 ? 22 : count <= MULTITUDE ? 15 : Math.min(9, Math.sqrt(area / count));
  const size = pitch * 0.82;
  const columns = Math.min(
    count,
    Math.max(Math.floor(text / pitch), Math.ceil(Math.sqrt(count * (count > MULTITUDE ? 1.6 : 2.6)))),
  );
  const inner = Math.max(text, columns * pitch - (pitch - size));
  return {
    width: Math.ceil(inner + 2 * PADDING),
    height: Math.ceil(top + Math.ceil(count / columns) * pitch - (pitch - size) + PADDING),
    grid: { x: PADDING, y: top, size, pitch, columns },
    textLeft: PADDING,
    textRoom: inner - badge,
  };
}
