// Encodes a figure as a GIF. It is loaded only when one is asked for.

import { GIFEncoder, nearestColorIndex, quantize, type Rgb } from "gifenc";
import type { Frame } from "../../../viewer/figure/layer";
import { framesOf } from "../../../viewer/figure/playback";
import { type Film, paintFrame } from "./film";

const FRAME_MS = 80;
/** A GIF counts time in hundredths of a second, and browsers prolong a frame that is shorter than two of those. */
const DELAY = { unitMs: 10, leastMs: 20 };
/** The last of the 256 colours marks a pixel that is the same as in the frame before. */
const UNCHANGED = 255;
const KEEP_PREVIOUS_FRAME = 1;
const SAMPLED_FRAMES = 5;

export async function encodeGif(film: Film): Promise<Blob> {
  const { playback } = film.figure;
  const frames = framesOf(playback, FRAME_MS);
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  const pixelsOf = (frame: Frame): Uint32Array => {
    paintFrame(film, canvas, 1, frame);
    return new Uint32Array(context.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  };

  const samples = Array.from({ length: SAMPLED_FRAMES }, (_, nth) =>
    pixelsOf(frames[Math.round((nth * (frames.length - 1)) / (SAMPLED_FRAMES - 1))]),
  );
  const colors = colorsFor(film, samples);
  const indexOf = colorFinder(colors);

  const gif = GIFEncoder();
  let [previous, elapsedMs]: [Uint32Array | undefined, number] = [undefined, 0];
  for (const [nth, frame] of frames.entries()) {
    const pixels = pixelsOf(frame);
    const indices = new Uint8Array(pixels.length);
    for (let at = 0; at < pixels.length; at++) {
      indices[at] = pixels[at] === previous?.[at] ? UNCHANGED : indexOf(pixels[at]);
    }

    const endMs = frames[nth + 1]?.startMs ?? playback.loopMs;
    const delay = Math.max(DELAY.leastMs, Math.round((endMs - elapsedMs) / DELAY.unitMs) * DELAY.unitMs);
    const options = { delay, transparent: nth > 0, transparentIndex: UNCHANGED, dispose: KEEP_PREVIOUS_FRAME };
    gif.writeFrame(indices, canvas.width, canvas.height, { ...options, palette: nth === 0 ? colors : undefined });
    [previous, elapsedMs] = [pixels, elapsedMs + delay];
    await film.report((nth + 1) / frames.length);
  }

  gif.finish();
  return new Blob([gif.bytes()], { type: "image/gif" });
}

/** The theme's own colours are kept exactly, and the rest of the palette goes to the blends between them. */
function colorsFor({ palette }: Film, samples: readonly Uint32Array[]): Rgb[] {
  const exact = Object.values(palette)
    .filter((value) => value.startsWith("#"))
    .map((hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)));

  const all = new Uint32Array(samples.length * samples[0].length);
  for (const [nth, sample] of samples.entries()) all.set(sample, nth * sample.length);
  return [...exact, ...quantize(new Uint8Array(all.buffer), UNCHANGED - exact.length)];
}

/** The library's own mapping rounds colours first, which would give flat areas a different shade in each frame. */
function colorFinder(colors: Rgb[]): (pixel: number) => number {
  const known = new Map<number, number>();
  return (pixel) => {
    let index = known.get(pixel);
    if (index === undefined) {
      index = nearestColorIndex(colors, [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255]);
      known.set(pixel, index);
    }
    return index;
  };
}
