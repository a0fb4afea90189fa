// The shape and the colours of the timeline's bar for each look.

import type { Look } from "../looks.ts";
import type { Color, Palette } from "../surface/palette.ts";
import type { Paint, Pen } from "../surface/surface.ts";

type Shape = (pen: Pen, x: number, y: number, width: number, height: number) => void;

export interface BarLayer {
  shape: Shape;
  fill?: Color;
  stroke?: Color;
  width?: number;
  dash?: number[];
}

export function paintOf({ fill, stroke, width, dash }: BarLayer, palette: Palette): Paint {
  return { fill: fill && palette[fill], stroke: stroke && palette[stroke], width, dash };
}

const bar: Shape = (pen, x, y, width, height) =>
  pen.roundRect(x, y, width, height, Math.min(2.5, width / 2, height / 5));

const centreLine: Shape = (pen, x, y, width, height) => {
  pen.moveTo(x + 1, y + height / 2);
  pen.lineTo(x + width, y + height / 2);
};

const band: Shape = (pen, x, y, width, height) => pen.rect(x, y + height * 0.36, width, height * 0.28);

/** A wedge that rises as the object comes closer to being healthy. */
const ramp: Shape = (pen, x, y, width, height) => {
  pen.moveTo(x, y + height);
  pen.lineTo(x, y + height * 0.8);
  pen.lineTo(x + width, y);
  pen.lineTo(x + width, y + height);
  pen.closePath();
};

/** A tick for the attempt that was rejected, and then a zigzag for the wait before the next one. */
const retry: Shape = (pen, x, y, width, height) => {
  pen.moveTo(x + 0.5, y);
  pen.lineTo(x + 0.5, y + height);
  pen.moveTo(x, y + height / 2);
  for (let step = 1; step * 3 < width; step++) pen.lineTo(x + step * 3, y + height * (step % 2 ? 0.35 : 0.65));
};

const cross: Shape = (pen, x, y, _, height) => {
  const arm = Math.min(3.5, height / 2);
  for (const side of [-arm, arm]) {
    pen.moveTo(x + 5 - arm, y + height / 2 - side);
    pen.lineTo(x + 5 + arm, y + height / 2 + side);
  }
};

const slash: Shape = (pen, x, y, _, height) => {
  pen.moveTo(x + 2, y + height * 0.85);
  pen.lineTo(x + 8, y + height * 0.15);
};

const waiting: BarLayer[] = [{ shape: centreLine, stroke: "lineStrong", width: 1.2, dash: [0.1, 3.5] }];

/** Looks that are not listed here, such as "done", draw nothing in the timeline. */
export const BARS: Partial<Record<Look, BarLayer[]>> = {
  standing: waiting,
  waiting,
  ready: [{ shape: band, fill: "queue" }],
  destroying: [{ shape: bar, fill: "specialTint", stroke: "special" }],
  creating: [{ shape: bar, fill: "accent" }],
  updating: [{ shape: bar, fill: "accentTint", stroke: "accent" }],
  reading: [{ shape: bar, fill: "line", stroke: "muted" }],
  backingOff: [
    { shape: bar, fill: "warnSoft" },
    { shape: retry, stroke: "warn" },
  ],
  locked: [{ shape: bar, fill: "warnSoft", stroke: "warn", dash: [2, 3] }],
  warmingUp: [{ shape: ramp, fill: "fresh" }],
  failed: [{ shape: cross, stroke: "bad", width: 2 }],
  skipped: [{ shape: slash, stroke: "muted", width: 1.5 }],
};

/** The text in a bar. It is the word if that fits, and otherwise the sign. */
export const BAR_WORDS: Partial<Record<Look, { word: string; sign: string; color: Color }>> = {
  destroying: { word: "destroy", sign: "−", color: "text" },
  creating: { word: "create", sign: "+", color: "surface" },
  updating: { word: "update", sign: "~", color: "text" },
  reading: { word: "read", sign: "<", color: "text" },
};
