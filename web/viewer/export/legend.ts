/** The legend under an exported picture, which has no page around it to explain its marks. */

import type { EdgeKind } from "../../engine/wire.ts";
import { EDGE_STYLES } from "../graph/edges.ts";
import { drawGlyphs } from "../graph/glyphs.ts";
import { LOOKS, type Look } from "../looks.ts";
import type { Palette } from "../surface/palette.ts";
import { drawLine, type Surface } from "../surface/surface.ts";
import { drawFitted, textWidth } from "../surface/text.ts";
import { BARS, paintOf } from "../time/bars.ts";
import { INSET } from "../time/style.ts";

const LINE_HEIGHT = 22;
const FONT = { size: 11 };

export interface Entry {
  label: string;
  /** Of the mark, which is drawn from 0, 0 and centred on that line. */
  width: number;
  draw(surface: Surface): void;
}

export function graphEntries(looks: readonly Look[], kinds: readonly EdgeKind[], palette: Palette): Entry[] {
  const glyph = (look: Look): Entry => ({
    label: LOOKS[look].label,
    width: 14,
    draw: (surface) => drawGlyphs(surface, palette, look, 14, [0, -7, 0.6]),
  });
  const edge = (kind: EdgeKind): Entry => {
    const { label, color, dash } = EDGE_STYLES[kind];
    return {
      label,
      width: 26,
      draw: (surface) => drawLine(surface, 0, 0, 26, 0, { stroke: palette[color], dash, width: 1.2 }),
    };
  };
  return [...looks.map(glyph), ...kinds.map(edge)];
}

export function timelineEntries(looks: readonly Look[], palette: Palette): Entry[] {
  const bar = (look: Look): Entry => ({
    label: LOOKS[look].label,
    width: 16,
    draw(surface) {
      for (const layer of BARS[look] ?? [])
        surface.path(paintOf(layer, palette), (pen) => layer.shape(pen, 0, -5, 16, 10));
    },
  });
  const draw = (surface: Surface): void => drawLine(surface, 0, 0, 16, 0, { stroke: palette.text, width: 1.6 });
  return [...looks.filter((look) => BARS[look]).map(bar), { label: "critical path", width: 16, draw }];
}

/** Sets entries in lines of some width. */
export function flowLegend(
  entries: readonly Entry[],
  width: number,
  palette: Palette,
): { height: number; draw(surface: Surface): void } {
  let [x, y] = [INSET, LINE_HEIGHT * 0.75];
  const placed = entries.map((entry) => {
    const room = textWidth(entry.label, FONT);
    if (x > INSET && x + entry.width + 6 + room > width - INSET) [x, y] = [INSET, y + LINE_HEIGHT];
    const spot = { x, y };
    x += entry.width + room + 22;
    return { entry, spot, room };
  });
  return {
    height: Math.ceil(y + LINE_HEIGHT * 0.75),
    draw(surface) {
      drawLine(surface, 0, 0, width, 0, { stroke: palette.line });
      for (const { entry, spot, room } of placed) {
        surface.place(spot, () => entry.draw(surface));
        drawFitted(surface, entry.label, spot.x + entry.width + 6, spot.y, room, { ...FONT, color: palette.muted });
      }
    },
  };
}
