/** What the time panels of all lanes show, and where. It is worked out once for all, so that they line up. */

import type { Run } from "../../engine/session.ts";
import type { Lane, Series, SeriesKind } from "../../engine/wire.ts";
import { clamp } from "../collections.ts";
import { distinctNames } from "../names.ts";
import { textWidth } from "../surface/text.ts";
import type { Rows } from "../viewer.ts";
import { ROW_LABEL } from "./style.ts";

/** Up to this many changed instances, each gets a row unless the user chooses otherwise. */
const MOST_NAMED_ROWS = 10;
const SLOTS_HEIGHT = 84;
const CHART_HEIGHT = 34;
const AXIS_HEIGHT = 20;
const TOP = 6;
/** The kinds of chart, from the top, and how many of each there is room for. */
const CHARTS: [SeriesKind, number][] = [
  ["healthy", 3],
  ["inFlight", 1],
  ["tokens", 2],
  ["limit", 2],
];

export interface Chart {
  kind: SeriesKind;
  label: string;
  /** The value at the top of the chart, in every lane. */
  most: number;
  y: number;
  height: number;
}

export interface TimePlan {
  rows: Rows;
  rowCount: number;
  rowHeight: number;
  /** With rows of instances, the cell of each. */
  cells: number[];
  /** Empty where the rows are too thin for them. */
  labels: string[];
  top: number;
  /** Of the rows. */
  bottom: number;
  charts: Chart[];
  axisY: number;
  height: number;
  endMs: number;
}

export interface TimeParts {
  timeline: boolean;
  charts: boolean;
}

export function planTime(run: Run, chosen: Rows | null, parts: TimeParts): TimePlan {
  const changed = changedCells(run);
  const rows = chosen ?? (changed.size <= MOST_NAMED_ROWS ? "instances" : "slots");
  const cells = rows === "instances" ? inOrderOfStart(changed) : [];
  const slots = Math.max(1, ...run.lanes.map(({ slotCount }) => slotCount));
  const rowCount = parts.timeline ? (rows === "instances" ? cells.length : slots) : 0;
  const rowHeight =
    rows === "slots" ? Math.min(21, SLOTS_HEIGHT / slots) : Math.min(clamp(110 / rowCount, 13, 21), 210 / rowCount);
  const bottom = TOP + (rows === "slots" && parts.timeline ? SLOTS_HEIGHT : rowCount * rowHeight);
  const named = rowCount > 0 && rowHeight >= 11;
  const slotNames = (): string[] => Array.from({ length: rowCount }, (_, slot) => `slot ${slot + 1}`);
  const labels = named ? (rows === "instances" ? distinctNames(run.picture, cells) : slotNames()) : [];
  const charts = parts.charts ? chooseCharts(run.lanes, bottom + (rowCount > 0 ? 6 : 0)) : [];
  const last = charts.at(-1);
  const axisY = last ? last.y + last.height : bottom + 2;
  const height = Math.ceil(axisY + AXIS_HEIGHT);
  return { rows, rowCount, rowHeight, cells, labels, top: TOP, bottom, charts, axisY, height, endMs: run.endMs || 1 };
}

export function seriesFor(lane: Lane, { kind, label }: Chart): Series | undefined {
  return lane.series.find((series) => series.kind === kind && series.label === label);
}

/** Maps time to pixels in a panel of some width. Names stand to the left of `left`. */
export interface TimeScale {
  left: number;
  width: number;
  x(ms: number): number;
  ms(x: number): number;
}

export function timeScale({ labels, endMs }: TimePlan, panelWidth: number): TimeScale {
  const widest = Math.max(0, ...labels.map((label) => textWidth(label, ROW_LABEL)));
  const left = Math.round(clamp(widest + 20, 98, Math.max(98, panelWidth * 0.3)));
  const width = Math.max(1, panelWidth - left - 14);
  return { left, width, x: (ms) => left + (ms / endMs) * width, ms: (x) => clamp((x - left) / width, 0, 1) * endMs };
}

/** Each cell that has an operation, with its first start in the first lane that has one. */
function changedCells({ lanes }: Run): Map<number, number> {
  const starts = new Map<number, number>();
  for (const { operations } of lanes) {
    const own = new Map<number, number>();
    operations.cell.forEach((cell, operation) => {
      if (starts.has(cell)) return;
      const start = operations.start[operation] < 0 ? Number.MAX_VALUE : operations.start[operation];
      own.set(cell, Math.min(start, own.get(cell) ?? start));
    });
    for (const [cell, start] of own) starts.set(cell, start);
  }
  return starts;
}

function inOrderOfStart(starts: Map<number, number>): number[] {
  return [...starts].sort(([a, startA], [b, startB]) => startA - startB || a - b).map(([cell]) => cell);
}

/** Where there are too many series, those that come closest to their bound. */
function chooseCharts(lanes: readonly Lane[], top: number): Chart[] {
  const found = new Map<string, { kind: SeriesKind; label: string; most: number; strain: number }>();
  for (const { kind, label, bound, value } of lanes.flatMap(({ series }) => series)) {
    let [least, most] = [Number.POSITIVE_INFINITY, 0];
    for (const point of value) [least, most] = [Math.min(least, point), Math.max(most, point)];
    const strain = { healthy: bound - least, tokens: 1 - least / bound, inFlight: 1, limit: most / bound }[kind];
    // A bucket that stays half full explains nothing.
    if (kind === "tokens" && strain < 0.5) continue;
    // A limit far above what is used would flatten the curve.
    const ceiling = Math.max(most, kind === "healthy" || bound <= 2 * most ? bound : 0, 1);
    const other = found.get(`${kind} ${label}`) ?? { most: 0, strain };
    found.set(`${kind} ${label}`, {
      kind,
      label,
      most: Math.max(ceiling, other.most),
      strain: Math.max(strain, other.strain),
    });
  }
  const chosen = CHARTS.flatMap(([kind, room]) => {
    const all = [...found.values()].filter((chart) => chart.kind === kind);
    const kept = new Set(all.toSorted((a, b) => b.strain - a.strain).slice(0, room));
    return all.filter((chart) => kept.has(chart));
  });
  let y = top;
  return chosen.map(({ kind, label, most }) => {
    const height = kind === "healthy" ? CHART_HEIGHT + 12 : CHART_HEIGHT;
    y += height;
    return { kind, label, most, y: y - height, height };
  });
}
