// A figure is a stack of layers. Saying how each one changes lets an SVG hold most of the picture only once.

import type { Caption } from "../../engine/wire.ts";
import type { Rect } from "../layout/types.ts";
import type { Palette } from "../surface/palette.ts";
import type { Surface } from "../surface/surface.ts";

export interface Brush {
  surface: Surface;
  palette: Palette;
}

/** What a figure shows at one instant. */
export interface Frame {
  /** Which of the figure's applies is on screen. */
  apply: number;
  /** The simulated time, from the start of that apply. */
  ms: number;
  /** The last caption that the clock has reached. */
  caption: Caption | null;
  /** Whether the figure is pausing for that caption. */
  isPointing: boolean;
}

export type Layer =
  | { kind: "fixed"; draw(brush: Brush): void }
  | { kind: "changing"; draw(brush: Brush, frame: Frame): void }
  /** It is drawn around x = 0 and shifted to `xAt`, which must be linear. Only what falls within `window` shows. */
  | { kind: "sliding"; window: Rect; xAt(ms: number): number; draw(brush: Brush): void };

/** A part of a figure that has its full width. */
export interface Bar {
  height: number;
  layers: readonly Layer[];
}

export const NO_BAR: Bar = { height: 0, layers: [] };

export function fixed(draw: (brush: Brush) => void): Layer {
  return { kind: "fixed", draw };
}

export function changing(draw: (brush: Brush, frame: Frame) => void): Layer {
  return { kind: "changing", draw };
}

/** Moves layers that were made for the origin to x, y. */
export function movedTo(x: number, y: number, layers: readonly Layer[]): Layer[] {
  return layers.map((layer): Layer => {
    if (layer.kind === "changing") {
      return changing((brush, frame) => brush.surface.place({ x, y }, () => layer.draw(brush, frame)));
    }

    const draw = (brush: Brush): void => brush.surface.place({ x, y }, () => layer.draw(brush));
    if (layer.kind === "fixed") return fixed(draw);
    return { ...layer, draw, window: { ...layer.window, x: layer.window.x + x, y: layer.window.y + y } };
  });
}

/** Makes layers show one simulated time throughout. */
export function stoppedAt(ms: number, layers: readonly Layer[]): Layer[] {
  return layers.map((layer): Layer => {
    if (layer.kind === "changing") return changing((brush, frame) => layer.draw(brush, { ...frame, ms }));
    return layer.kind === "sliding" ? { ...layer, xAt: () => layer.xAt(ms) } : layer;
  });
}

/** Draws the whole figure, given the layers of each of its applies. */
export function drawFrame(applies: readonly Layer[][], brush: Brush, frame: Frame): void {
  for (const layer of applies[frame.apply]) {
    if (layer.kind !== "sliding") layer.draw(brush, frame);
    else brush.surface.place({ x: layer.xAt(frame.ms), y: 0, clip: layer.window }, () => layer.draw(brush));
  }
}
