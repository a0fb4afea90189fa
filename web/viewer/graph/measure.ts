// Decides the size of each box, and where its text and its cells go.

import { clamp } from "../collections.ts";
import { textWidth } from "../surface/text.ts";
import type { Density, Grid, SceneGraph, SceneNode, Sketch, SketchNode } from "./scene.ts";

export const TITLE = { size: 13, bold: true };
export const SUBTITLE = { size: 10, mono: true };
export const CAPTION = { size: 9.5, mono: true };
export const BRIEF = { size: 15 };
export const PADDING = 9;
export const COMPACT_HEIGHT = 24;
/** Up to this many cells stand in one row. More go in a grid, with a count of how many are done. */
export const MAX_CELLS_IN_ROW = 6;
const HEADER_HEIGHT = 40;
const MAX_TEXT_WIDTH = 190;
/** A box with more cells than this has a fixed area, and its cells shrink to fit. */
const MANY_CELLS = 150;
/** The room under a row of cells for their "up" and "down" labels. */
const HEALTH_HEIGHT = 15;

type Measures = Pick<SceneNode, "width" | "height" | "grid" | "textLeft" | "textRoom">;

/** Gives every node its size. Compact boxes have one line of large type, which can be read from further out. */
export function measureGraph({ nodes, edges }: Sketch, { compact, layerGap }: Density): SceneGraph {
  // The more boxes have very many cells, the smaller each of them is, so that their names stay readable.
  const gridArea = clamp(56_000 / nodes.filter(({ cells }) => cells.length > MANY_CELLS).length, 5000, 26_000);
  const measureBox = compact ? measureCompactBox : measureFullBox;
  const measure = (node: SketchNode): Measures => (node.frame ? measureFrame(node) : measureBox(node, gridArea));
  return { nodes: nodes.map((node) => ({ ...node, ...measure(node) })), edges, compact, layerGap };
}

/** The room kept beside the title for the action's sign, or for the tally of what is done. */
function badgeWidth({ cells, kind }: SketchNode, { compact }: { compact: boolean }): number {
  if (cells.length > MAX_CELLS_IN_ROW) return 14 + 14 * String(cells.length).length;
  return kind === "operation" || compact ? 0 : 26;
}

function measureFrame({ title }: SketchNode): Measures {
  const textRoom = Math.min(260, textWidth(title, { ...BRIEF, bold: true }));
  const grid = { x: 0, y: 0, size: 1, pitch: 1, columns: 0 };
  return { width: textRoom + 34, height: 0, grid, textLeft: 24, textRoom };
}

/** A box with a title and a subtitle. One cell stands beside them, and several stand below them. */
function measureFullBox(node: SketchNode, gridArea: number): Measures {
  const { title, subtitle, cells, keys } = node;
  const badge = badgeWidth(node, { compact: false });
  const text = Math.min(MAX_TEXT_WIDTH, Math.max(textWidth(title, TITLE) + badge, textWidth(subtitle, SUBTITLE)));

  if (cells.length <= 1) {
    const grid = { x: PADDING, y: PADDING, size: 22, pitch: 22, columns: 1 };
    const textLeft = 39;
    return {
      width: Math.ceil(textLeft + text + PADDING),
      height: HEADER_HEIGHT,
      grid,
      textLeft,
      textRoom: text - badge,
    };
  }
  if (!keys) return measureGridBox(cells.length, { width: text, height: HEADER_HEIGHT, badge }, gridArea);

  // A few instances stand in one centred row of large cells, each with its key above it.
  const widestKey = Math.max(...keys.map((key) => textWidth(key, CAPTION)));
  const size = 34;
  const pitch = clamp(widestKey + 6, 44, 72);
  const width = Math.ceil(Math.max(text + 2 * PADDING, cells.length * pitch + PADDING));
  const x = (width - (cells.length - 1) * pitch - size) / 2;
  const grid: Grid = { x, y: HEADER_HEIGHT + 13, size, pitch, columns: cells.length, captions: keys };

  const height = grid.y + size + PADDING + (node.holdsServiceMembers ? HEALTH_HEIGHT : 0);
  return { width, height, grid, textLeft: PADDING, textRoom: width - 2 * PADDING - badge };
}

/** A box with one line of text. A few cells stand before it, and more stand below it. */
function measureCompactBox(node: SketchNode, gridArea: number): Measures {
  const text = Math.min(MAX_TEXT_WIDTH + 20, textWidth(node.brief, BRIEF));
  const count = Math.max(1, node.cells.length);
  const badge = badgeWidth(node, { compact: true });
  if (count > MAX_CELLS_IN_ROW) {
    return measureGridBox(count, { width: text + badge, height: COMPACT_HEIGHT + 2, badge }, gridArea);
  }

  const grid = { x: 4, y: 4, size: 16, pitch: 18, columns: count };
  const textLeft = 7 + count * grid.pitch;
  return { width: Math.ceil(textLeft + text + 6), height: COMPACT_HEIGHT, grid, textLeft, textRoom: text };
}

/** The text at the top of a box. Its width includes the room for the badge. */
interface Header {
  width: number;
  height: number;
  badge: number;
}

/** A box with a grid of cells under its header. The more cells there are, the smaller each is. */
function measureGridBox(count: number, header: Header, gridArea: number): Measures {
  const hasMany = count > MANY_CELLS;
  const usualPitch = count <= 30 ? 22 : 15;
  const pitch = hasMany ? Math.min(9, Math.sqrt(gridArea / count)) : usualPitch;
  const size = pitch * 0.82;
  const gap = pitch - size;

  // The grid is wider than it is high, and fills at least the width of the header.
  const aspect = hasMany ? 1.6 : 2.6;
  const columns = Math.min(count, Math.max(Math.floor(header.width / pitch), Math.ceil(Math.sqrt(count * aspect))));
  const innerWidth = Math.max(header.width, columns * pitch - gap);

  return {
    width: Math.ceil(innerWidth + 2 * PADDING),
    height: Math.ceil(header.height + Math.ceil(count / columns) * pitch - gap + PADDING),
    grid: { x: PADDING, y: header.height, size, pitch, columns },
    textLeft: PADDING,
    textRoom: innerWidth - header.badge,
  };
}
