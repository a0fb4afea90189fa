// The legend under an exported picture, which has no page around it to explain its symbols.

import type { EdgeKind } from "../../engine/wire.ts";
import { EDGE_STYLES } from "../graph/edges.ts";
import { drawGlyphs } from "../graph/glyphs.ts";
import { LOOKS, type Look } from "../looks.ts";
import type { Palette } from "../surface/palette.ts";
import { drawLine, type Surface } from "../surface/surface.ts";
import { drawFitted, textWidth } from "../surface/text.ts";
import { BARS, paintOf } from "../time/bars.ts";
import { INSET } from "../time/context.ts";

const LINE_HEIGHT = 22;
const FONT = { size: 11 };

export interface LegendEntry {
  label: string;
  /** The width of the symbol. It is drawn starting at x = 0, and centred on y = 0. */
  width: number;
  draw(surface: Surface): void;
}

export function graphEntries(looks: readonly Look[], kinds: readonly EdgeKind[], palette: Palette): LegendEntry[] {
  const glyph = (look: Look): LegendEntry => ({
    label: LOOKS[look].label,
    width: 14,
    draw: (surface) => drawGlyphs(surface, palette, look, 14, [0, -7, 0.6]),
  });

  const edge = (kind: EdgeKind): LegendEntry => {
    const { label, color, dash } = EDGE_STYLES[kind];
    return {
      label,
      width: 26,
      draw: (surface) => drawLine(surface, 0, 0, 26, 0, { stroke: palette[color], dash, width: 1.2 }),
    };
  };

  return [...looks.map(glyph), ...kinds.map(edge)];
}

export function timelineEntries(looks: readonly Look[], palette: Palette): LegendEntry[] {
  const bar = (look: Look): LegendEntry => ({
    label: LOOKS[look].label,
    width: 16,
    draw(surface) {
      for (const layer of BARS[look] ?? []) {
        surface.path(paintOf(layer, palette), (pen) => layer.shape(pen, 0, -5, 16, 10));
      }
    },
  });

  const draw = (surface: Surface): void => drawLine(surface, 0, 0, 16, 0, { stroke: palette.text, width: 1.6 });
  return [...looks.filter((look) => BARS[look]).map(bar), { label: "critical path", width: 16, draw }];
}

/** Arranges the entries in lines that are at most `width` long. */
export function layOutLegend(
  entries: readonly LegendEntry[],
  width: number,
  palette: Palette,
): { height: number; draw(surface: Surface): void } {
  let [x, y] = [INSET, LINE_HEIGHT * 0.75];
  const placed = entries.map((entry) => {
    const labelWidth = textWidth(entry.label, FONT);
    if (x > INSET && x + entry.width + 6 + labelWidth > width - INSET) [x, y] = [INSET, y + LINE_HEIGHT];
    const position = { x, y };
    x += entry.width + labelWidth + 22;
    return { entry, position, labelWidth };
  });

  return {
    height: Math.ceil(y + LINE_HEIGHT * 0.75),
    draw(surface) {
      drawLine(surface, 0, 0, width, 0, { stroke: palette.line });
      for (const { entry, position, labelWidth } of placed) {
        surface.place(position, () => entry.draw(surface));
        drawFitted(surface, entry.label, position.x + entry.width + 6, position.y, labelWidth, {
          ...FONT,
          color: palette.muted,
        });
      }
    },
  };
}
