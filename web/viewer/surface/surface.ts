// The interface that everything is drawn through, so that the screen, PNG and SVG share the same drawing code.

import type { Rect } from "../layout/types.ts";

/** The part of the canvas path API that drawings use. */
export interface Pen {
  moveTo(x: number, y: number): void;
  lineTo(x: number, y: number): void;
  bezierCurveTo(x1: number, y1: number, x2: number, y2: number, x: number, y: number): void;
  rect(x: number, y: number, width: number, height: number): void;
  roundRect(x: number, y: number, width: number, height: number, radius: number): void;
  closePath(): void;
}

export interface Paint {
  fill?: string;
  stroke?: string;
  /** The width of the stroke, which is 1 by default. */
  width?: number;
  dash?: readonly number[];
  opacity?: number;
}

export interface TextStyle {
  color: string;
  size: number;
  bold?: boolean;
  mono?: boolean;
  align?: "start" | "center" | "end";
  /** A canvas squeezes the letters to keep the text within this width. */
  maxWidth?: number;
}

/** A shift by x and y, and then a scaling. `clip` is in the coordinates from before the shift. */
interface Placement {
  x: number;
  y: number;
  scale?: number;
  clip?: Rect;
}

export interface Surface {
  path(paint: Paint, trace: (pen: Pen) => void): void;
  /** Fills plain rectangles. For thousands of them, this is several times faster than a path. */
  rects(fill: string, trace: (pen: Pick<Pen, "rect">) => void): void;
  /** `y` is the middle of the line. */
  text(text: string, x: number, y: number, style: TextStyle): void;
  /** Runs `draw` with its coordinates transformed. */
  place(placement: Placement, draw: () => void): void;
}

export function drawRect(surface: Surface, { x, y, width, height }: Rect, paint: Paint, radius = 0): void {
  if (width <= 0 || height <= 0) return;
  surface.path(paint, (pen) => {
    if (radius > 0) pen.roundRect(x, y, width, height, Math.min(radius, width / 2, height / 2));
    else pen.rect(x, y, width, height);
  });
}

export function traceCircle(pen: Pen, x: number, y: number, radius: number): void {
  pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius);
}

export function drawLine(surface: Surface, x1: number, y1: number, x2: number, y2: number, paint: Paint): void {
  surface.path(paint, (pen) => {
    pen.moveTo(x1, y1);
    pen.lineTo(x2, y2);
  });
}
