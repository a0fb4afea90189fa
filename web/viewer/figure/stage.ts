// The graph of a lane in a figure, with the commentary above it.

import type { Run } from "../../engine/session.ts";
import type { Lane } from "../../engine/wire.ts";
import { commentaryAt } from "../commentary.ts";
import { innerSize } from "../graph/camera.ts";
import type { GraphContext } from "../graph/context.ts";
import { drawActivity } from "../graph/draw-activity.ts";
import { drawStructure } from "../graph/draw-structure.ts";
import { NO_EMPHASIS } from "../graph/emphasis.ts";
import type { Scene } from "../graph/scene.ts";
import { scaleToFit } from "../layout/layout.ts";
import type { Size } from "../layout/types.ts";
import { textWidth } from "../surface/text.ts";
import { INSET, LABEL } from "../time/context.ts";
import { type Pointer, pointInGraph } from "./captions.ts";
import { type Brush, changing, type Frame, fixed, type Layer } from "./layer.ts";
import { drawList, safeWidth, wrapText } from "./words.ts";

export const COMMENTARY_HEIGHT = 38;
/** A small graph is enlarged up to this, but not into the margins at its sides. */
const MAX_SCALE = 1.35;
const SIDE_MARGIN = 32;

/** How much a scene is enlarged to fill a room. One that cannot be folded to fit is shrunk, as a figure cannot pan. */
export function scaleIn({ layout }: Scene, room: Size): number {
  const roomy = { width: room.width - 2 * SIDE_MARGIN, height: room.height };
  return Math.min(MAX_SCALE, scaleToFit(layout, innerSize(room)), Math.max(1, scaleToFit(layout, roomy)));
}

export function commentaryLayers({ picture }: Run, lane: Lane, width: number): Layer[] {
  const draw = ({ surface, palette }: Brush, { ms }: Frame): void => {
    const remarks = commentaryAt(picture, lane, ms);
    const labelStyle = { ...LABEL, bold: true, color: palette.text };
    const x = INSET + Math.max(...remarks.map(({ label }) => safeWidth(label, labelStyle))) + 6;

    remarks.forEach(({ label, items, briefItems = items }, nth) => {
      const line = { x, y: 14 + 16 * nth, room: width - x - INSET };
      const shown = textWidth(items[0] ?? "", LABEL) <= line.room ? items : briefItems;
      surface.text(label, INSET, line.y, labelStyle);
      drawList(surface, shown.length > 0 ? shown : ["nothing"], line, { ...LABEL, color: palette.muted });
    });
  };
  return [changing(draw)];
}

export function graphLayers(run: Run, lane: Lane, scene: Scene, size: Size, pointer: Pointer): Layer[] {
  const { width, height } = scene.layout;
  const scale = scaleIn(scene, size);
  const x = Math.round((size.width - width * scale) / 2);
  const y = Math.round((size.height - height * scale) / 2);

  const inScene = (brush: Brush, draw: (context: GraphContext) => void): void => {
    const view = { x: 0, y: 0, width, height };
    const context = { ...brush, scene, lane, lanes: run.lanes, emphasis: NO_EMPHASIS, view, scale };
    brush.surface.place({ x, y, scale }, () => draw(context));
  };

  return [
    fixed((brush) => inScene(brush, drawStructure)),
    changing((brush, frame) =>
      inScene(brush, (context) => {
        drawActivity(context, frame.ms);
        const address = pointer(frame);
        if (address !== null) pointInGraph(context, run, address);
      }),
    ),
  ];
}

/** Says why a variant cannot run, in the place of its drawings. */
export function refusalLayers({ diagnostics }: Lane, { width, height }: Size): Layer[] {
  const [font, lineHeight] = [{ size: 12 }, 17];
  const text = diagnostics.map(({ summary, detail }) => `${summary}. ${detail}`).join(" ");
  const maxLines = Math.floor((height - INSET) / lineHeight);
  const lines = maxLines > 0 ? wrapText(text, width - 2 * INSET, font, maxLines) : [];
  return [
    fixed(({ surface, palette }) => {
      lines.forEach((line, nth) => {
        surface.text(line, INSET, 18 + nth * lineHeight, { ...font, color: palette.bad });
      });
    }),
  ];
}
