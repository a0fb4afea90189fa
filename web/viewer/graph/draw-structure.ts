/** The part of the graph that time does not change: frames, edges, boxes and their names. */

import { Action, type EdgeKind } from "../../engine/wire.ts";
import { listAt } from "../collections.ts";
import { FRAME_TITLE_HEIGHT } from "../layout/layout.ts";
import { ACTIONS } from "../looks.ts";
import { drawRect } from "../surface/surface.ts";
import { drawFitted } from "../surface/text.ts";
import { drawEdges, EDGE_STYLES } from "./edges.ts";
import { BRIEF, CAPTION, COMPACT_HEIGHT, MOST_IN_A_ROW, PADDING, SUBTITLE, TITLE } from "./measure.ts";
import { cellRect } from "./scene.ts";
import { BOX_RADIUS, FAR_SCALE, nodesInSight, paintNodes, type Stage } from "./stage.ts";

/** Text smaller than this many pixels is left out. */
const SMALLEST_TEXT = 4;

export function drawStructure(stage: Stage): void {
  const { scene, palette, scale, surface } = stage;
  const inSight = nodesInSight(stage);
  const hairline = Math.max(1, 0.7 / scale);
  for (const node of inSight) if (scene.nodes[node].frame) drawFrame(stage, node, hairline);
  drawAllEdges(stage);

  const boxes = inSight.filter((node) => !scene.nodes[node].frame);
  const isHollow = (node: number): boolean => scene.nodes[node].cells.length === 0;
  const body = { fill: palette.surface, stroke: palette.boxLine, width: hairline };
  for (const node of boxes) {
    const { x, y, width, height } = scene.layout.rects[node];
    const stacked = scene.nodes[node].kind === "folded" || scene.nodes[node].kind === "group";
    if (stacked && scale >= FAR_SCALE) drawRect(surface, { x: x + 3, y: y + 3, width, height }, body, BOX_RADIUS);
  }
  paintNodes(stage, boxes.filter(isHollow), { ...body, fill: palette.sunken, dash: [3, 4] });
  paintNodes(
    stage,
    boxes.filter((node) => !isHollow(node)),
    body,
  );
  if (TITLE.size * scale < SMALLEST_TEXT) return;
  for (const node of boxes) {
    (scene.compact ? drawBrief : drawNames)(stage, node, isHollow(node));
    const { grid } = scene.nodes[node];
    if (!isHollow(node)) continue;
    const { x, y, width, height } = cellRect(grid, scene.layout.rects[node], 0);
    surface.text("×0", x + width / 2, y + height / 2, {
      size: 11,
      color: palette.muted,
      align: "center",
    });
  }
}

function drawFrame({ surface, scene, palette, scale }: Stage, node: number, hairline: number): void {
  const rect = scene.layout.rects[node];
  drawRect(surface, rect, { fill: palette.lineStrong, opacity: 0.07 }, 10);
  drawRect(surface, rect, { stroke: palette.boxLine, width: hairline }, 10);
  const font = { size: scene.compact ? BRIEF.size : 12, bold: true };
  if (font.size * scale < SMALLEST_TEXT) return;
  const middle = rect.y + FRAME_TITLE_HEIGHT / 2 + 1;
  surface.path({ stroke: palette.muted, width: 1.5 * hairline }, (pen) => {
    pen.moveTo(rect.x + 10, middle - 2);
    pen.lineTo(rect.x + 14, middle + 2);
    pen.lineTo(rect.x + 18, middle - 2);
  });
  const { title, textLeft, textRoom } = scene.nodes[node];
  drawFitted(surface, title, rect.x + textLeft, middle, textRoom, { ...font, color: palette.muted });
}

function drawAllEdges(stage: Stage): void {
  const { surface, scene, palette, scale, emphasis } = stage;
  const byKind = new Map<EdgeKind, number[]>();
  scene.edges.forEach((edge, index) => {
    listAt(byKind, edge.kind).push(index);
  });
  drawCriticalEdges(stage);
  const arrows = scale >= FAR_SCALE;
  // Never wider than a pixel when far out: hairlines take a much faster way through the rasteriser.
  const width = scale < FAR_SCALE ? 0.45 / scale : Math.max(1.2, 0.8 / scale);
  for (const [kind, edges] of byKind) {
    const color = palette[EDGE_STYLES[kind].color];
    const dash = arrows ? EDGE_STYLES[kind].dash.map((length) => (length * width) / 1.2) : [];
    const opacity = arrows ? (emphasis.edges.size > 0 ? 0.45 : 1) : 0.3;
    drawEdges(surface, scene.layout, edges, { color, width, dash, arrows, opacity });
    const chosen = edges.filter((edge) => emphasis.edges.has(edge));
    drawEdges(surface, scene.layout, chosen, { color: palette.text, width: Math.max(1.6, 1.3 / scale), dash, arrows });
  }
}

/** Between operations, a band under the edges that the critical path follows. */
function drawCriticalEdges({ surface, scene, palette, lane }: Stage): void {
  if (scene.nodes[0]?.kind !== "operation") return;
  const next = new Map(Array.from(lane.criticalPath, (operation, at) => [operation, lane.criticalPath[at + 1]]));
  const operationAt = (node: number): number => scene.nodes[node].subject?.index ?? -1;
  const critical = scene.edges.flatMap((edge, index) =>
    next.get(operationAt(edge.from)) === operationAt(edge.to) ? [index] : [],
  );
  drawEdges(surface, scene.layout, critical, { color: palette.text, opacity: 0.13, width: 7, arrows: false });
}

function drawBrief({ surface, scene, palette }: Stage, node: number, hollow: boolean): void {
  const { brief, textLeft, textRoom } = scene.nodes[node];
  const { x, y } = scene.layout.rects[node];
  const style = { ...BRIEF, color: hollow ? palette.muted : palette.text };
  drawFitted(surface, brief, x + textLeft, y + COMPACT_HEIGHT / 2, textRoom, style);
}

function drawNames(stage: Stage, node: number, hollow: boolean): void {
  const { surface, scene, palette } = stage;
  const { title, subtitle, cells, grid, kind, textLeft, textRoom } = scene.nodes[node];
  const rect = scene.layout.rects[node];
  const [left, right] = [rect.x + textLeft, rect.x + rect.width - PADDING];
  drawFitted(surface, subtitle, left, rect.y + 12.5, right - left, { ...SUBTITLE, color: palette.muted });
  drawFitted(surface, title, left, rect.y + 27, textRoom, { ...TITLE, color: hollow ? palette.muted : palette.text });
  if (kind !== "operation" && cells.length <= MOST_IN_A_ROW) {
    const { sign, color } = ACTIONS[sharedAction(stage, cells)];
    surface.text(sign, right, rect.y + 27, { size: 11, mono: true, bold: true, align: "end", color: palette[color] });
  }
  grid.captions?.forEach((caption, nth) => {
    const cell = cellRect(grid, rect, nth);
    const style = { ...CAPTION, color: palette.muted, align: "center" as const };
    drawFitted(surface, caption, cell.x + cell.width / 2, cell.y - 8, grid.pitch - 4, style);
  });
}

/** What the plan does to every changed cell, if that is one thing. */
function sharedAction({ lane }: Stage, cells: readonly number[]): Action {
  const actions = new Set(cells.map((cell) => lane.cells.action[cell] as Action));
  actions.delete(Action.Nothing);
  return actions.size === 1 ? [...actions][0] : Action.Nothing;
}
