import type { Series, SeriesKind } from "../../engine/wire.ts";
import { formatDuration } from "../format.ts";
import type { Color } from "../surface/palette.ts";
import { drawLine, drawRect, type Pen } from "../surface/surface.ts";
import { drawFitted, textWidth } from "../surface/text.ts";
import { type Chart, seriesFor } from "./plan.ts";
import { CHART_NAME, INSET, type Panel } from "./style.ts";
import { chartName } from "./wording.ts";

const KINDS: Record<SeriesKind, { line: Color; area: Color }> = {
  healthy: { line: "good", area: "goodSoft" },
  inFlight: { line: "accent", area: "accentSoft" },
  limit: { line: "accent", area: "accentSoft" },
  tokens: { line: "warn", area: "warnSoft" },
};

/** The middle of the line that holds a chart's name. Its reading goes on the next. */
export function nameY({ y, height }: Chart): number {
  return y + height - 23;
}

export function drawChart(panel: Panel, chart: Chart): void {
  const { surface, palette, scale, lane } = panel;
  const series = seriesFor(lane, chart);
  const bottom = chart.y + chart.height;
  const right = scale.left + scale.width;
  drawFitted(surface, chartName(chart), INSET, nameY(chart), scale.left - INSET - 6, {
    ...CHART_NAME,
    color: palette.muted,
  });
  drawLine(surface, scale.left, bottom, right, bottom, { stroke: palette.boxLine });
  if (!series) return;

  // A service has room above its plot to say how long it is down.
  const headroom = chart.kind === "healthy" ? 15 : 8;
  const yOf = (value: number): number =>
    bottom - ((value - chart.least) / (chart.most - chart.least)) * (chart.height - headroom);
  const { line, area } = KINDS[chart.kind];
  const points = outline(panel, series, yOf);
  const trace = (pen: Pen): void => {
    for (let at = 0; at < points.length; at += 2) pen[at === 0 ? "moveTo" : "lineTo"](points[at], points[at + 1]);
  };
  const outages = chart.kind === "healthy" ? stretchesBelow(series, lane.endMs) : [];
  const drawOutages = (draw: (x: number, width: number, ms: number) => void): void => {
    for (const [from, to] of outages) draw(scale.x(from), scale.x(to) - scale.x(from), to - from);
  };
  surface.path({ fill: palette[area] }, (pen) => {
    trace(pen);
    pen.lineTo(right, bottom);
    pen.lineTo(scale.left, bottom);
  });
  const top = yOf(chart.most);
  drawOutages((x, width) => {
    drawRect(surface, { x, y: top, width, height: bottom - top }, { fill: palette.badSoft });
    drawRect(surface, { x, y: top - 1, width, height: 2 }, { fill: palette.bad });
  });
  if (series.bound <= chart.most) {
    const y = yOf(series.bound);
    drawLine(surface, scale.left, y, right, y, { stroke: palette.lineStrong, dash: [2, 4] });
  }
  surface.path({ stroke: palette[line], width: 1.5 }, trace);
  drawOutages((x, width, ms) => {
    const style = { size: 10, bold: true, color: palette.bad, align: "center" as const };
    const text = [`down for ${formatDuration(ms)}`, "down"].find((words) => textWidth(words, style) + 6 < width);
    if (text) surface.text(text, x + width / 2, top - 8, style);
  });
}

/** The curve's corners as x, y pairs: at most four to a pixel, keeping its extremes. */
function outline({ scale }: Panel, { at, value, stepped }: Series, yOf: (value: number) => number): number[] {
  const points: number[] = [];
  for (let from = 0; from < at.length; ) {
    const x = scale.x(at[from]);
    let [to, least, most] = [from, value[from], value[from]];
    while (to + 1 < at.length && scale.x(at[to + 1]) - x < 1) {
      to++;
      [least, most] = [Math.min(least, value[to]), Math.max(most, value[to])];
    }
    if (stepped && from > 0) points.push(x, yOf(value[from - 1]));
    for (const each of to > from ? [value[from], least, most, value[to]] : [value[from]]) points.push(x, yOf(each));
    from = to + 1;
  }
  points.push(scale.left + scale.width, yOf(value[at.length - 1]));
  return points;
}

function stretchesBelow({ at, value, bound }: Series, endMs: number): [number, number][] {
  const stretches: [number, number][] = [];
  value.forEach((healthy, point) => {
    const [from, to, last] = [at[point], at[point + 1] ?? endMs, stretches.at(-1)];
    if (healthy >= bound || to <= from) return;
    if (last?.[1] === from) last[1] = to;
    else stretches.push([from, to]);
  });
  return stretches;
}
