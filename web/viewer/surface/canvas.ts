// The `Surface` that draws on a canvas, for the screen and for PNG.

import type { Size } from "../layout/types.ts";
import type { Palette } from "./palette.ts";
import type { Surface } from "./surface.ts";

/** Clears a canvas, resizes it to `ratio` pixels for each unit of `size`, and returns a surface that draws on it. */
export function canvasSurface(canvas: HTMLCanvasElement, size: Size, ratio: number, palette: Palette): Surface {
  const [width, height] = [Math.round(size.width * ratio), Math.round(size.height * ratio)];
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;

  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser does not provide the 2D canvas that the drawings need.");

  context.resetTransform();
  context.clearRect(0, 0, width, height);
  context.scale(ratio, ratio);
  context.lineJoin = "round";
  context.lineCap = "round";
  context.textBaseline = "middle";

  // Parsing a font is the most expensive part of drawing text, so the font is set only when it changes.
  let currentFont = "";
  return {
    path({ fill, stroke, width = 1, dash = [], opacity = 1 }, trace) {
      context.beginPath();
      trace(context);
      context.globalAlpha = opacity;

      if (fill) {
        context.fillStyle = fill;
        context.fill();
      }

      if (stroke) {
        context.strokeStyle = stroke;
        context.lineWidth = width;
        context.setLineDash([...dash]);
        context.stroke();
      }
    },
    rects(fill, trace) {
      context.globalAlpha = 1;
      context.fillStyle = fill;
      trace({ rect: (x, y, width, height) => context.fillRect(x, y, width, height) });
    },
    text(text, x, y, { color, size, bold, mono, align = "start", maxWidth }) {
      const font = `${bold ? 600 : 400} ${size}px ${mono ? palette.mono : palette.font}`;
      if (font !== currentFont) context.font = currentFont = font;
      context.globalAlpha = 1;
      context.fillStyle = color;
      context.textAlign = align;
      context.fillText(text, x, y + size * 0.04, maxWidth);
    },
    place({ x, y, scale = 1, clip }, draw) {
      context.save();
      if (clip) {
        context.beginPath();
        context.rect(clip.x, clip.y, clip.width, clip.height);
        context.clip();
      }

      context.transform(scale, 0, 0, scale, x, y);
      draw();
      context.restore();
      currentFont = "";
    },
  };
}
