import { formatDuration } from "../format.ts";
import { drawLine } from "../surface/surface.ts";
import { textWidth } from "../surface/text.ts";
import { drawChart } from "./draw-charts.ts";
import { drawRows } from "./draw-rows.ts";
import type { Panel } from "./style.ts";

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const TICKS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 6, 12].map((count) => count * HOUR),
];
/** In pixels. */
const TICK_SPACING = 46;

/** The whole run in one lane: the axis, the timeline and the charts. Nothing here depends on the clock. */
export function drawPanel(panel: Panel, selected?: (operation: number) => boolean): void {
  drawAxis(panel);
  drawRows(panel, selected);
  for (const chart of panel.plan.charts) drawChart(panel, chart);
}

function drawAxis({ surface, palette, plan, scale, lane }: Panel): void {
  const least = (plan.endMs * TICK_SPACING) / scale.width;
  const step = TICKS.find((tick) => tick >= least) ?? 24 * HOUR * Math.ceil(least / (24 * HOUR));
  const style = { size: 10, color: palette.muted, align: "center" as const };
  const finish = scale.x(lane.summary.durationMs);
  const duration = formatDuration(lane.summary.durationMs);
  const strong = { ...style, bold: true, color: palette.text };
  const reach = textWidth(duration, strong) / 2 + 4;
  const edge = scale.left + scale.width + 12;
  const durationX = Math.min(finish, edge - reach);
  for (let ms = 0; ms <= plan.endMs; ms += step) {
    const [x, label] = [Math.round(scale.x(ms)) + 0.5, formatDuration(ms)];
    drawLine(surface, x, plan.top, x, plan.axisY + 3, { stroke: palette.line, opacity: 0.7 });
    const half = textWidth(label, style) / 2;
    if (Math.abs(x - durationX) > reach + half + 2 && x + half < edge) surface.text(label, x, plan.axisY + 11, style);
  }
  drawLine(surface, finish, plan.top, finish, plan.axisY + 3, { stroke: palette.lineStrong });
  surface.text(duration, durationX, plan.axisY + 11, strong);
}
