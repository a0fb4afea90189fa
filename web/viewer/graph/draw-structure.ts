/** The part of the graph that time does not change: frames, edges, boxes and their names. */

import { Action, type EdgeKind } from "../../engine/wire.ts";
import { listAt } from "../collections.ts";
import { FRAME_TITLE_HEIGHT } from "../layout/layout.ts";
import { ACTIONS } from "../looks.ts";
import { drawRect } from "../surface/surface.ts";
import { fitText } from "../surface/text.ts";
import { drawEdges, EDGE_STYLES } from "./edges.ts";
import { badgeWidth, CAPTION, MOST_CAPTIONED, PADDING, SUBTITLE, TEXT_BESIDE_CELL, TITLE } from "./measure.ts";
import { cellRect } from "./scene.ts";
import { BOX_RADIUS, DETAIL_SCALE, isGhost, nodesInSight, paintNodes, type Stage } from "./stage.ts";

/** Text smaller than this many pixels is left out. */
const SMALLEST_TEXT = 5;

export function drawStructure(stage: Stage): void {
  const { scene, palette, scale, surface } = stage;
  const inSight = nodesInSight(stage);
  const hairline = Math.max(1, 0.7 / scale);
  for (const node of inSight) if (scene.nodes[node].frame) drawFrame(stage, node, hairline);
  drawAllEdges(stage);

  const boxes = inSight.filter((node) => !scene.nodes[node].frame);
  const isHollow = (node: number): boolean => isGhost(stage, node) || scene.nodes[node].cells.length === 0;
  const body = { fill: palette.surface, stroke: palette.boxLine, width: hairline };
  for (const node of boxes) {
    const { x, y, width, height } = scene.layout.rects[node];
    const stacked = scene.nodes[node].kind === "folded" || scene.nodes[node].kind === "group";
    if (stacked && scale >= 0.25) drawRect(surface, { x: x + 3, y: y + 3, width, height }, body, BOX_RADIUS);
  }
  paintNodes(stage, boxes.filter(isHollow), { ...body, fill: palette.sunken, dash: [3, 4] });
  paintNodes(
    stage,
    boxes.filter((node) => !isHollow(node)),
    body,
  );
  for (const node of boxes) {
    if (scale >= DETAIL_SCALE) drawNames(stage, node, isHollow(node));
    else drawLargeNames(stage, node);
  }
}

function drawFrame({ surface, scene, palette, scale }: Stage, node: number, hairline: number): void {
  const rect = scene.layout.rects[node];
  drawRect(surface, rect, { fill: palette.lineStrong, opacity: 0.07 }, 10);
  drawRect(surface, rect, { stroke: palette.boxLine, width: hairline }, 10);
  const font = { size: Math.min(19, Math.max(11.5, 9.5 / scale)), bold: true };
  if (font.size * scale < SMALLEST_TEXT) return;
  const middle = rect.y + FRAME_TITLE_HEIGHT / 2 + 1;
  surface.path({ stroke: palette.muted, width: 1.5 * hairline }, (pen) => {
    pen.moveTo(rect.x + 10, middle - 2);
    pen.lineTo(rect.x + 14, middle + 2);
    pen.lineTo(rect.x + 18, middle - 2);
  });
  const title = fitText(scene.nodes[node].title, rect.width - 30, font);
  surface.text(title, rect.x + 24, middle, { ...font, color: palette.muted });
}

function drawAllEdges(stage: Stage): void {
  const { surface, scene, palette, scale, emphasis, laneIndex } = stage;
  const byKind = new Map<EdgeKind, number[]>();
  scene.edges.forEach((edge, index) => {
    if (edge.subjectIn(laneIndex)) listAt(byKind, edge.kind).push(index);
  });
  drawCriticalEdges(stage);
  const arrows = scale >= 0.25;
  // Never wider than a pixel when far out: hairlines take a much faster way through the rasteriser.
  const width = scale < 0.25 ? 0.45 / scale : Math.max(1.2, 0.8 / scale);
  for (const [kind, edges] of byKind) {
    const color = palette[EDGE_STYLES[kind].color];
    const dash = arrows ? EDGE_STYLES[kind].dash.map((length) => (length * width) / 1.2) : [];
    const opacity = emphasis.edges.size > 0 || !arrows ? 0.45 : 1;
    drawEdges(surface, scene.layout, edges, { color, width, dash, arrows, opacity });
    const chosen = edges.filter((edge) => emphasis.edges.has(edge));
    drawEdges(surface, scene.layout, chosen, { color: palette.text, width: Math.max(1.6, 1.3 / scale), dash, arrows });
  }
}

/** Between operations, a band under the edges that the critical path follows. */
function drawCriticalEdges({ surface, scene, palette, lane, laneIndex }: Stage): void {
  if (scene.nodes[0]?.kind !== "operation") return;
  const next = new Map(Array.from(lane.criticalPath, (operation, at) => [operation, lane.criticalPath[at + 1]]));
  const operationAt = (node: number): number => scene.nodes[node].subjectIn(laneIndex)?.index ?? -1;
  const critical = scene.edges.flatMap((edge, index) =>
    edge.subjectIn(laneIndex) && next.get(operationAt(edge.from)) === operationAt(edge.to) ? [index] : [],
  );
  drawEdges(surface, scene.layout, critical, { color: palette.text, opacity: 0.13, width: 7, arrows: false });
}

function drawNames(stage: Stage, node: number, hollow: boolean): void {
  const { surface, scene, palette } = stage;
  const { title, subtitle, cells, grid, kind } = scene.nodes[node];
  const rect = scene.layout.rects[node];
  const left = rect.x + (cells.length > 1 ? PADDING : TEXT_BESIDE_CELL);
  const right = rect.x + rect.width - PADDING;
  const badge = kind === "operation" ? 0 : badgeWidth(cells.length);
  surface.text(fitText(subtitle, right - left, SUBTITLE), left, rect.y + 12.5, { ...SUBTITLE, color: palette.muted });
  const color = hollow ? palette.muted : palette.text;
  surface.text(fitText(title, right - left - badge, TITLE), left, rect.y + 27, { ...TITLE, color });
  if (cells.length === 0) surface.text("×0", rect.x + 20, rect.y + 20, { size: 11, color, align: "center" });
  if (kind !== "operation" && cells.length <= MOST_CAPTIONED) {
    const { sign, color } = ACTIONS[sharedAction(stage, cells)];
    surface.text(sign, right, rect.y + 27, { size: 11, mono: true, bold: true, align: "end", color: palette[color] });
  }
  grid.captions?.forEach((caption, nth) => {
    const cell = cellRect(grid, rect, nth);
    const style = { ...CAPTION, color: palette.muted, align: "center" as const };
    surface.text(fitText(caption, grid.pitch - 4, CAPTION), cell.x + cell.width / 2, cell.y - 8, style);
  });
}

/** From afar: names only, as large as the box allows, with the provider's prefix left out. */
function drawLargeNames({ surface, scene, palette, scale }: Stage, node: number): void {
  const { title, subtitle, cells, kind } = scene.nodes[node];
  const rect = scene.layout.rects[node];
  const size = Math.min(17, 9.5 / scale);
  if (size * scale < SMALLEST_TEXT) return;
  const left = rect.x + (cells.length > 1 ? PADDING : TEXT_BESIDE_CELL - 3);
  const room = rect.x + rect.width - 3 - left;
  const type = kind === "resource" ? subtitle.replace(/^(data\.)?[a-z0-9]+_(?=.)/, "$1") : subtitle;
  const [small, large] = [{ size: size * 0.9 }, { size, bold: true }];
  surface.text(fitText(type, room, small), left, rect.y + 11.5, { ...small, color: palette.muted });
  surface.text(fitText(title, room, large), left, rect.y + 28.5, { ...large, color: palette.text });
}

/** What the plan does to every changed cell, if that is one thing. */
function sharedAction({ lane }: Stage, cells: readonly number[]): Action {
  const actions = new Set(cells.map((cell) => lane.cells.action[cell] as Action));
  actions.delete(Action.Nothing);
  return actions.size === 1 ? [...actions][0] : Action.Nothing;
}
