// Paints the frames of a figure on a canvas, for the encoders of GIF and video.

import type { Figure } from "../../../viewer/figure/figure";
import { drawFrame, type Frame } from "../../../viewer/figure/layer";
import { canvasSurface } from "../../../viewer/surface/canvas";
import type { Palette } from "../../../viewer/surface/palette";

export interface Film {
  figure: Figure;
  palette: Palette;
  /** Is awaited after each frame, with the share of the work that is done. It throws if the user has cancelled. */
  report(share: number): Promise<void>;
}

/** `ratio` is the number of pixels for each of the figure's. Both sides come out even, as video codecs require. */
export function paintFrame({ figure, palette }: Film, canvas: HTMLCanvasElement, ratio: number, frame: Frame): void {
  const even = (length: number): number => (2 * Math.ceil((length * ratio) / 2)) / ratio;
  const size = { width: even(figure.width), height: even(figure.height) };
  const surface = canvasSurface(canvas, size, ratio, palette);
  surface.rects(palette.surface, (pen) => pen.rect(0, 0, size.width, size.height));
  drawFrame(figure.applies, { surface, palette }, frame);
}
