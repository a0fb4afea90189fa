// The bar at the foot of a figure: the clock, and its track with a dot for each caption.

import { formatCount, formatDuration } from "../format.ts";
import { drawRect, traceCircle } from "../surface/surface.ts";
import { INSET, LABEL } from "../time/context.ts";
import { type Bar, changing, fixed, type Layer } from "./layer.ts";
import type { Brief } from "./options.ts";

const CLOCK_HEIGHT = 36;
const TIME = { size: 16, bold: true };
const TIME_WIDTH = 84;
const NOTE_WIDTH = 124;

export function clockBar({ endMs, width, speed, captions }: Brief): Bar {
  const y = CLOCK_HEIGHT / 2;
  const track = { x: TIME_WIDTH, y: y - 2, width: width - TIME_WIDTH - NOTE_WIDTH - INSET, height: 4 };
  const xAt = (ms: number): number => track.x + track.width * (endMs > 0 ? ms / endMs : 1);

  const layers: Layer[] = [
    fixed(({ surface, palette }) => {
      drawRect(surface, track, { fill: palette.line });
      const note = `simulated, at ${speed < 1 ? speed : formatCount(speed)}×`;
      surface.text(note, width - INSET, y, { ...LABEL, color: palette.muted, align: "end" });
    }),
    {
      kind: "sliding",
      window: track,
      xAt,
      draw: ({ surface, palette }) => drawRect(surface, { ...track, x: -track.width }, { fill: palette.accent }),
    },
    fixed(({ surface, palette }) =>
      surface.path({ fill: palette.surface, stroke: palette.accent, width: 1.5 }, (pen) => {
        for (const atMs of new Set(captions.map(({ atMs }) => atMs))) traceCircle(pen, xAt(atMs), y, 3.5);
      }),
    ),
    {
      kind: "sliding",
      window: { x: 0, y: 0, width, height: CLOCK_HEIGHT },
      xAt,
      draw: ({ surface, palette }) => surface.path({ fill: palette.accent }, (pen) => traceCircle(pen, 0, y, 6)),
    },
    changing(({ surface, palette }, { ms }) =>
      surface.text(formatDuration(ms), INSET, y, { ...TIME, color: palette.text }),
    ),
  ];
  return { height: CLOCK_HEIGHT, layers };
}
