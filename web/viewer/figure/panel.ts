// The timeline and the charts of a lane in a figure, with the line that marks the clock.

import type { Run } from "../../engine/session.ts";
import type { Lane } from "../../engine/wire.ts";
import { countUpTo } from "../collections.ts";
import { drawLine, drawRect } from "../surface/surface.ts";
import { drawReadings } from "../time/draw-charts.ts";
import { drawPanel } from "../time/draw-panel.ts";
import type { TimeLayout } from "../time/layout.ts";
import { timeScale } from "../time/scale.ts";
import { type Pointer, pointInRows } from "./captions.ts";
import { changing, fixed, type Layer } from "./layer.ts";

export function panelLayers(
  { picture }: Run,
  lane: Lane,
  scrolling: TimeLayout,
  width: number,
  pointer: Pointer,
): Layer[] {
  // A figure cannot be scrolled, so it ends with a whole row.
  const { tops, rowsHeight } = scrolling;
  const layout = { ...scrolling, rowsHeight: tops[countUpTo(tops, rowsHeight + 0.5) - 1] };
  const scale = timeScale(layout, width);
  return [
    fixed((brush) => drawPanel({ ...brush, layout, scale, picture, lane, scrollTop: 0 })),
    {
      kind: "sliding",
      window: { x: scale.left - 1, y: 1, width: scale.width + 2, height: layout.axisY + 3 },
      xAt: scale.x,
      // What is still to come is paler.
      draw({ surface, palette }) {
        drawRect(surface, { x: 0, y: 0, width, height: layout.axisY }, { fill: palette.surface, opacity: 0.38 });
        drawLine(surface, 0, 0, 0, layout.axisY + 3, { stroke: palette.text, width: 1.5 });
      },
    },
    changing((brush, frame) => {
      drawReadings({ ...brush, layout, lane }, frame.ms);
      const address = pointer(frame);
      if (address !== null) pointInRows(brush, picture, layout, width, address);
    }),
  ];
}
