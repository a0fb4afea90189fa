// Draws a chart of healthy members, of running operations or of a rate limit's tokens.

import type { Series, SeriesKind } from "../../engine/wire.ts";
import { formatDuration } from "../format.ts";
import type { Color } from "../surface/palette.ts";
import { drawLine, drawRect, type Pen } from "../surface/surface.ts";
import { drawFitted, textWidth } from "../surface/text.ts";
import { type Chart, seriesFor } from "./charts.ts";
import { INSET, LABEL, type TimeContext } from "./context.ts";
import { chartName, chartReading, isAlarming } from "./wording.ts";

const COLORS: Record<SeriesKind, { line: Color; area: Color }> = {
  healthy: { line: "good", area: "goodSoft" },
  inFlight: { line: "accent", area: "accentSoft" },
  limit: { line: "accent", area: "accentSoft" },
  tokens: { line: "warn", area: "warnSoft" },
};

/** The y of the line of text that holds a chart's name. Its reading goes on the line below. */
export function nameY({ y, height }: Chart): number {
  return y + height - 22;
}

/** Writes the value of each chart at a moment. On screen, the page writes these as HTML. */
export function drawReadings(context: Pick<TimeContext, "surface" | "palette" | "layout" | "lane">, ms: number): void {
  const { surface, palette, layout, lane } = context;
  for (const chart of layout.charts) {
    const series = seriesFor(lane, chart);
    const color = isAlarming(series, ms) ? palette.bad : palette.text;
    surface.text(chartReading(series, ms), INSET, nameY(chart) + 14, { ...LABEL, bold: true, color });
  }
}

export function drawChart(context: TimeContext, chart: Chart): void {
  const { surface, palette, scale, lane } = context;
  const series = seriesFor(lane, chart);
  const bottom = chart.y + chart.height;
  const right = scale.left + scale.width;

  // The actions that a rate limit covers stand in brackets, and are the first thing to go from a long name.
  const [name, room] = [chartName(chart), scale.left - INSET - 6];
  const shown = textWidth(name, LABEL) > room ? name.replace(/ \(.*\)/, "") : name;
  drawFitted(surface, shown, INSET, nameY(chart), room, { ...LABEL, color: palette.muted });

  drawLine(surface, scale.left, bottom, right, bottom, { stroke: palette.boxLine });
  if (!series) return;

  // A service's chart has more room above it, to say how long the service is down.
  const headroom = chart.kind === "healthy" ? 15 : 8;
  const yOf = (value: number): number =>
    bottom - ((value - chart.min) / (chart.max - chart.min)) * (chart.height - headroom);
  const { line, area } = COLORS[chart.kind];
  const points = curvePoints(context, series, yOf);

  const trace = (pen: Pen): void => {
    for (let at = 0; at < points.length; at += 2) pen[at === 0 ? "moveTo" : "lineTo"](points[at], points[at + 1]);
  };

  const outages = chart.kind === "healthy" ? outagesOf(series, lane.endMs) : [];

  const drawOutages = (draw: (x: number, width: number, ms: number) => void): void => {
    for (const { from, to } of outages) draw(scale.x(from), scale.x(to) - scale.x(from), to - from);
  };

  surface.path({ fill: palette[area] }, (pen) => {
    trace(pen);
    pen.lineTo(right, bottom);
    pen.lineTo(scale.left, bottom);
  });

  const top = yOf(chart.max);
  drawOutages((x, width) => {
    drawRect(surface, { x, y: top, width, height: bottom - top }, { fill: palette.badSoft });
    drawRect(surface, { x, y: top - 1, width, height: 2 }, { fill: palette.bad });
  });

  // The dashed line marks the minimum or the limit.
  if (series.bound <= chart.max) {
    const y = yOf(series.bound);
    drawLine(surface, scale.left, y, right, y, { stroke: palette.lineStrong, dash: [2, 4] });
  }

  surface.path({ stroke: palette[line], width: 1.5 }, trace);
  drawOutages((x, width, ms) => {
    const style = { ...LABEL, bold: true, color: palette.bad, align: "center" as const };
    const text = [`down for ${formatDuration(ms)}`, "down"].find((words) => textWidth(words, style) + 6 < width);
    if (text) surface.text(text, x + width / 2, top - 8, style);
  });
}

/**
 * Gives the corners of the curve as x, y pairs. The points that fall on one pixel are reduced to four: the first, the
 * lowest, the highest and the last. So a brief dip or peak stays visible.
 */
function curvePoints({ scale }: TimeContext, { at, value, stepped }: Series, yOf: (value: number) => number): number[] {
  const points: number[] = [];
  for (let from = 0; from < at.length; ) {
    const x = scale.x(at[from]);
    let to = from;
    let min = value[from];
    let max = value[from];

    while (to + 1 < at.length && scale.x(at[to + 1]) - x < 1) {
      to++;
      [min, max] = [Math.min(min, value[to]), Math.max(max, value[to])];
    }

    if (stepped && from > 0) points.push(x, yOf(value[from - 1]));
    for (const each of to > from ? [value[from], min, max, value[to]] : [value[from]]) points.push(x, yOf(each));
    from = to + 1;
  }

  points.push(scale.left + scale.width, yOf(value[at.length - 1]));
  return points;
}

/** The stretches of time, in milliseconds, during which a service has fewer healthy members than it needs. */
export function outagesOf({ at, value, bound }: Series, endMs: number): { from: number; to: number }[] {
  const outages: { from: number; to: number }[] = [];
  value.forEach((healthy, point) => {
    const from = at[point];
    const to = at[point + 1] ?? endMs;
    if (healthy >= bound || to <= from) return;

    const previous = outages.at(-1);
    if (previous?.to === from) previous.to = to;
    else outages.push({ from, to });
  });

  return outages;
}
