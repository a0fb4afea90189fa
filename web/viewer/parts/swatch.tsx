// The symbols of the drawings as inline SVG, for the legend and the table. The code that draws the canvas traces them.

import type { JSX } from "preact";
import { GLYPHS } from "../graph/glyphs.ts";
import type { Look } from "../looks.ts";
import { type Color, cssColor } from "../surface/palette.ts";
import { pathData } from "../surface/svg.ts";
import { BARS } from "../time/bars.ts";

interface SwatchPathProps {
  d: string;
  fill?: Color;
  stroke?: Color;
  width?: number;
  dash?: readonly number[];
}

function SwatchPath({ d, fill, stroke, width = 1, dash }: SwatchPathProps): JSX.Element {
  const style = { fill: fill ? cssColor(fill) : "none", stroke: stroke ? cssColor(stroke) : "none" };
  return <path d={d} style={style} stroke-width={width} stroke-dasharray={dash?.join(" ")} />;
}

export function Glyph({ look }: { look: Look }): JSX.Element {
  return (
    <svg class="pg-swatch" width="16" height="16" viewBox="-1 -1 16 16" aria-hidden="true">
      {GLYPHS[look].map(({ shape, weight, ...colors }, layer) => (
        <SwatchPath key={layer} d={pathData((pen) => shape(pen, 0, 0, 14, 0.6))} width={weight} {...colors} />
      ))}
    </svg>
  );
}

export function BarSwatch({ look }: { look: Look }): JSX.Element | null {
  const layers = BARS[look];
  if (!layers) return null;

  return (
    <svg class="pg-swatch" width="17" height="16" viewBox="-1 -3 17 16" aria-hidden="true">
      {layers.map(({ shape, ...paint }, layer) => (
        <SwatchPath key={layer} d={pathData((pen) => shape(pen, 0, 0, 15, 10))} {...paint} />
      ))}
    </svg>
  );
}

export function LineSwatch({
  color,
  dash,
  width = 1.2,
  arrow,
}: Pick<SwatchPathProps, "dash" | "width"> & { color: Color; arrow?: boolean }): JSX.Element {
  return (
    <svg class="pg-swatch" width={arrow ? 30 : 18} height="16" aria-hidden="true">
      <SwatchPath d={arrow ? "M1 8h24" : "M1 8h16"} stroke={color} width={width} dash={dash} />
      {arrow && <SwatchPath d="M30 8l-6-3v6z" fill={color} />}
    </svg>
  );
}
