// The captions of a figure: the bar that holds their sentences, and the marks that point at their addresses.

import type { Run } from "../../engine/session.ts";
import type { Caption, Lane, Picture } from "../../engine/wire.ts";
import { formatDuration } from "../format.ts";
import type { GraphContext } from "../graph/context.ts";
import { emphasisOfAddress } from "../graph/emphasis.ts";
import { cellRect } from "../graph/scene.ts";
import { inflate } from "../layout/geometry.ts";
import type { Rect } from "../layout/types.ts";
import { drawRect } from "../surface/surface.ts";
import { drawFitted, fitText } from "../surface/text.ts";
import { INSET, LABEL } from "../time/context.ts";
import type { TimeLayout } from "../time/layout.ts";
import { type Bar, type Brush, changing, type Frame, fixed, NO_BAR } from "./layer.ts";
import { drawPill, pillWidth, wrapText } from "./words.ts";

const TEXT = { size: 14, lineHeight: 19, maxLines: 12, padding: 9 };
const TAG = { ...LABEL, bold: true };
const TAG_GAP = 10;
/** An SVG cannot squeeze a line, and in the widest common font a long one exceeds the estimate. */
const LINE_SHARE = 0.93;

/**
 * Gives a bar that is tall enough for each of the captions. A caption stays, paler, until the next one. It carries its
 * time, because it may no longer be true by then.
 */
export function captionBar(captions: readonly Caption[], width: number, namesVariants: boolean): Bar {
  if (captions.length === 0) return NO_BAR;

  const layOut = (caption: Caption): { tag: string; x: number; lines: string[] } => {
    const variant = namesVariants && caption.variant !== null ? `${fitText(caption.variant, width / 6, TAG)} · ` : "";
    const tag = variant + formatDuration(caption.atMs);
    const x = INSET + pillWidth(tag, TAG) + TAG_GAP;
    return { tag, x, lines: wrapText(caption.text, (width - x - INSET) * LINE_SHARE, TEXT, TEXT.maxLines) };
  };
  const layouts = new Map(captions.map((caption) => [caption, layOut(caption)]));
  const lineCount = Math.max(...[...layouts.values()].map(({ lines }) => lines.length));
  const height = 2 * TEXT.padding + TEXT.lineHeight * lineCount;
  const whole = { x: 0, y: 0, width, height };

  const layer = changing(({ surface, palette }, { caption, isPointing }) => {
    const own = caption && layouts.get(caption);
    if (!own) return;

    const [fill, color] = isPointing ? [palette.accent, palette.surface] : [palette.hover, palette.muted];
    if (isPointing) drawRect(surface, whole, { fill: palette.accentSoft });
    drawPill(surface, own.tag, { x: INSET, y: height / 2, room: width }, { fill }, { ...TAG, color });

    const style = { size: TEXT.size, color: isPointing ? palette.text : palette.muted };
    own.lines.forEach((line, nth) => {
      const y = height / 2 + (nth - (own.lines.length - 1) / 2) * TEXT.lineHeight;
      drawFitted(surface, line, own.x, y, width - own.x - INSET, style);
    });
  });
  const background = fixed(({ surface, palette }) => drawRect(surface, whole, { fill: palette.sunken }));
  return { height, layers: [background, layer] };
}

/** Gives the address that a lane's drawings point at in a frame, if any. */
export type Pointer = (frame: Frame) => string | null;

/** Drawings that all variants share point for the captions of each. */
export function pointerIn(lane: Lane, isShared: boolean): Pointer {
  return ({ caption, isPointing }) =>
    isPointing && caption && (isShared || (caption.variant ?? lane.name) === lane.name) ? caption.address : null;
}

/** Rings an instance, or else the boxes that hold the address. */
export function pointInGraph(context: GraphContext, run: Run, address: string): void {
  const { scene, lane } = context;
  const { nodes, cell } = emphasisOfAddress(scene, run, run.lanes.indexOf(lane), address);

  for (const node of nodes) {
    const [{ cells, grid }, rect] = [scene.nodes[node], scene.layout.rects[node]];
    const nth = cell === null || grid.isSummary ? -1 : cells.indexOf(cell);
    drawRing(context, nth < 0 ? inflate(rect, 4) : inflate(cellRect(grid, rect, nth), 1));
  }
}

/** Rings the rows of the timeline that have the address. Neighbours share a ring. */
export function pointInRows(brush: Brush, picture: Picture, layout: TimeLayout, width: number, address: string): void {
  const { rows, tops, rowsY, rowsHeight } = layout;
  const isWithin = (own: string): boolean => own.startsWith(address) && /^($|[.[])/.test(own.slice(address.length));
  const isNamed = (cell: number): boolean =>
    isWithin(picture.cells.address[cell]) || isWithin(picture.boxes[picture.cells.box[cell]].address);
  const isRinged = (row: number): boolean => tops[row + 1] <= rowsHeight + 0.5 && rows[row]?.cells.some(isNamed);

  let first = 0;
  for (let row = 0; tops[row] < rowsHeight; row++) {
    if (!isRinged(row)) first = row + 1;
    else if (!isRinged(row + 1)) {
      drawRing(brush, { x: 4, y: rowsY + tops[first], width: width - 8, height: tops[row + 1] - tops[first] });
    }
  }
}

function drawRing({ surface, palette }: Brush, ring: Rect): void {
  drawRect(surface, ring, { stroke: palette.accent, width: 6, opacity: 0.25 }, 7);
  drawRect(surface, ring, { stroke: palette.accent, width: 2 }, 7);
}
