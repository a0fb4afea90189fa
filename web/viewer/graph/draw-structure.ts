// Draws the part of the graph that does not change with time: the frames, the edges, the boxes and their names.

import { Action, type EdgeKind } from "../../engine/wire.ts";
import { getOrAddList } from "../collections.ts";
import { FRAME_TITLE_HEIGHT } from "../layout/layout.ts";
import { ACTIONS } from "../looks.ts";
import { drawRect } from "../surface/surface.ts";
import { drawFitted } from "../surface/text.ts";
import { BOX_RADIUS, FAR_SCALE, type GraphContext, paintNodes, visibleNodes } from "./context.ts";
import { drawEdges, EDGE_STYLES } from "./edges.ts";
import { BRIEF, CAPTION, COMPACT_HEIGHT, MAX_CELLS_IN_ROW, PADDING, SUBTITLE, TITLE } from "./measure.ts";
import { cellRect } from "./scene.ts";

/** Text smaller than this many pixels is left out. */
const SMALLEST_TEXT = 4;

export function drawStructure(context: GraphContext): void {
  const { scene, palette, scale, surface } = context;
  const visible = visibleNodes(context);
  const lineWidth = Math.max(1, 0.7 / scale);
  for (const node of visible) if (scene.nodes[node].frame) drawFrame(context, node, lineWidth);
  drawAllEdges(context);

  const boxes = visible.filter((node) => !scene.nodes[node].frame);
  const hasNoInstances = (node: number): boolean => scene.nodes[node].cells.length === 0;
  const body = { fill: palette.surface, stroke: palette.boxLine, width: lineWidth };

  // A box that stands for several resources gets a second one behind it, like a stack of cards.
  for (const node of boxes) {
    const { x, y, width, height } = scene.layout.rects[node];
    const standsForSeveral = scene.nodes[node].kind === "collapsed" || scene.nodes[node].kind === "group";
    if (standsForSeveral && scale >= FAR_SCALE) {
      drawRect(surface, { x: x + 3, y: y + 3, width, height }, body, BOX_RADIUS);
    }
  }

  paintNodes(context, boxes.filter(hasNoInstances), { ...body, fill: palette.sunken, dash: [3, 4] });
  paintNodes(
    context,
    boxes.filter((node) => !hasNoInstances(node)),
    body,
  );
  if (TITLE.size * scale < SMALLEST_TEXT) return;

  for (const node of boxes) {
    (scene.compact ? drawCompactLabel : drawFullLabel)(context, node, hasNoInstances(node));
    const { grid } = scene.nodes[node];
    if (!hasNoInstances(node)) continue;

    const { x, y, width, height } = cellRect(grid, scene.layout.rects[node], 0);
    surface.text("×0", x + width / 2, y + height / 2, {
      size: 11,
      color: palette.muted,
      align: "center",
    });
  }
}

/** Draws a module's frame, with a chevron and the module's name at the top. */
function drawFrame({ surface, scene, palette, scale }: GraphContext, node: number, lineWidth: number): void {
  const rect = scene.layout.rects[node];
  drawRect(surface, rect, { fill: palette.lineStrong, opacity: 0.07 }, 10);
  drawRect(surface, rect, { stroke: palette.boxLine, width: lineWidth }, 10);

  const font = { size: scene.compact ? BRIEF.size : 12, bold: true };
  if (font.size * scale < SMALLEST_TEXT) return;

  const middle = rect.y + FRAME_TITLE_HEIGHT / 2 + 1;
  surface.path({ stroke: palette.muted, width: 1.5 * lineWidth }, (pen) => {
    pen.moveTo(rect.x + 10, middle - 2);
    pen.lineTo(rect.x + 14, middle + 2);
    pen.lineTo(rect.x + 18, middle - 2);
  });

  const { title, textLeft, textRoom } = scene.nodes[node];
  drawFitted(surface, title, rect.x + textLeft, middle, textRoom, { ...font, color: palette.muted });
}

function drawAllEdges(context: GraphContext): void {
  const { surface, scene, palette, scale, emphasis } = context;
  const byKind = new Map<EdgeKind, number[]>();
  scene.edges.forEach((edge, index) => {
    getOrAddList(byKind, edge.kind).push(index);
  });

  drawCriticalEdges(context);
  const arrows = scale >= FAR_SCALE;

  // When zoomed far out, lines stay thinner than a pixel, because browsers draw such lines much faster.
  const width = scale < FAR_SCALE ? 0.45 / scale : Math.max(1.2, 0.8 / scale);
  for (const [kind, edges] of byKind) {
    const color = palette[EDGE_STYLES[kind].color];
    const dash = arrows ? EDGE_STYLES[kind].dash.map((length) => (length * width) / 1.2) : [];
    const opacity = arrows ? (emphasis.edges.size > 0 ? 0.45 : 1) : 0.3;
    drawEdges(surface, scene.layout, edges, { color, width, dash, arrows, opacity });

    const emphasised = edges.filter((edge) => emphasis.edges.has(edge));
    drawEdges(surface, scene.layout, emphasised, {
      color: palette.text,
      width: Math.max(1.6, 1.3 / scale),
      dash,
      arrows,
    });
  }
}

/** In the graph of operations, draws a band under the edges that the critical path follows. */
function drawCriticalEdges({ surface, scene, palette, lane }: GraphContext): void {
  if (scene.nodes[0]?.kind !== "operation") return;
  const next = new Map(Array.from(lane.criticalPath, (operation, at) => [operation, lane.criticalPath[at + 1]]));
  const operationAt = (node: number): number => scene.nodes[node].subject?.index ?? -1;
  const critical = scene.edges.flatMap((edge, index) =>
    next.get(operationAt(edge.from)) === operationAt(edge.to) ? [index] : [],
  );
  drawEdges(surface, scene.layout, critical, { color: palette.text, opacity: 0.13, width: 7, arrows: false });
}

function drawCompactLabel({ surface, scene, palette }: GraphContext, node: number, isEmpty: boolean): void {
  const { brief, textLeft, textRoom } = scene.nodes[node];
  const { x, y } = scene.layout.rects[node];
  const style = { ...BRIEF, color: isEmpty ? palette.muted : palette.text };
  drawFitted(surface, brief, x + textLeft, y + COMPACT_HEIGHT / 2, textRoom, style);
}

function drawFullLabel(context: GraphContext, node: number, isEmpty: boolean): void {
  const { surface, scene, palette } = context;
  const { title, subtitle, cells, grid, kind, textLeft, textRoom } = scene.nodes[node];
  const rect = scene.layout.rects[node];
  const left = rect.x + textLeft;
  const right = rect.x + rect.width - PADDING;
  drawFitted(surface, subtitle, left, rect.y + 12.5, right - left, { ...SUBTITLE, color: palette.muted });
  drawFitted(surface, title, left, rect.y + 27, textRoom, { ...TITLE, color: isEmpty ? palette.muted : palette.text });

  if (kind !== "operation" && cells.length <= MAX_CELLS_IN_ROW) {
    const { sign, color } = ACTIONS[sharedAction(context, cells)];
    surface.text(sign, right, rect.y + 27, { size: 11, mono: true, bold: true, align: "end", color: palette[color] });
  }

  grid.captions?.forEach((caption, nth) => {
    const cell = cellRect(grid, rect, nth);
    const style = { ...CAPTION, color: palette.muted, align: "center" as const };
    drawFitted(surface, caption, cell.x + cell.width / 2, cell.y - 8, grid.pitch - 4, style);
  });
}

/** The action that the plan takes on all the cells that change, or `Nothing` if they have different ones. */
function sharedAction({ lane }: GraphContext, cells: readonly number[]): Action {
  const actions = new Set(cells.map((cell) => lane.cells.action[cell] as Action));
  actions.delete(Action.Nothing);
  return actions.size === 1 ? [...actions][0] : Action.Nothing;
}
