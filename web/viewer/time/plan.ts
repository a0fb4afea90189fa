/** What the time panels of all lanes show, and where. It is worked out once for all, so that they line up. */

import type { Run } from "../../engine/session.ts";
import type { Lane, Series, SeriesKind } from "../../engine/wire.ts";
import { clamp } from "../collections.ts";
import { formatCount } from "../format.ts";
import { distinctNames } from "../names.ts";
import { textWidth } from "../surface/text.ts";
import type { Rows } from "../viewer.ts";
import { CHART_NAME, ROW_LABEL } from "./style.ts";
import { chartName } from "./wording.ts";

/** Up to this many changed instances, each gets a row unless the user chooses otherwise. */
const MOST_NAMED_ROWS = 10;
/** Of all slots together. A crowded graph gets some of their room. */
const SLOTS_HEIGHT = { usual: 80, crowded: 60 };
const CROWDED_BOXES = 15;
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
  /** The values at the bottom and the top of the chart, in every lane. */
  least: number;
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
  const rows = chosen ?? (changesFew(run) ? "instances" : "slots");
  const cells = rows === "instances" ? inOrderOfStart(changedCells(run)) : [];
  const slots = Math.max(1, ...run.lanes.map(({ slotCount }) => slotCount));
  const slotsHeight = SLOTS_HEIGHT[run.picture.boxes.length > CROWDED_BOXES ? "crowded" : "usual"];
  const rowCount = parts.timeline ? (rows === "instances" ? cells.length : slots) : 0;
  const rowHeight =
    rows === "slots" ? Math.min(21, slotsHeight / slots) : Math.min(clamp(110 / rowCount, 13, 21), 210 / rowCount);
  const bottom = TOP + (rows === "slots" && parts.timeline ? slotsHeight : rowCount * rowHeight);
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

/** `spare` widens the column of names. */
export function timeScale({ labels, charts, endMs }: TimePlan, panelWidth: number, spare = 0): TimeScale {
  const forChart = (chart: Chart): number =>
    Math.max(
      textWidth(chartName(chart), CHART_NAME),
      (chart.kind === "healthy" ? 56 : 30) + 15 * formatCount(Math.ceil(chart.most)).length,
    );
  const widest = Math.max(0, ...labels.map((label) => textWidth(label, ROW_LABEL)), ...charts.map(forChart));
  const left = Math.round(clamp(widest + 20 + spare, 98, Math.max(98, panelWidth * 0.38)));
  const width = Math.max(1, panelWidth - left - 14);
  return { left, width, x: (ms) => left + (ms / endMs) * width, ms: (x) => clamp((x - left) / width, 0, 1) * endMs };
}

function changesFew({ lanes }: Run): boolean {
  const seen = new Set<number>();
  return lanes.every(({ operations }) => operations.cell.every((cell) => seen.add(cell).size <= MOST_NAMED_ROWS));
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

/** A series in all lanes together. `strain` is how close it comes to its bound. */
type Extent = Omit<Chart, "y" | "height"> & { strain: number };

function extentsOf(lanes: readonly Lane[]): Extent[] {
  const found = new Map<string, Extent>();
  for (const { kind, label, bound, value } of lanes.flatMap(({ series }) => series)) {
    const [least, most] = [value.reduce((a, b) => Math.min(a, b), bound), value.reduce((a, b) => Math.max(a, b), 1)];
    const strain = kind === "healthy" || kind === "tokens" ? 1 - least / (bound || 1) : most / bound;
    const extent = found.get(`${kind} ${label}`) ?? { kind, label, least, most, strain };
    extent.least = Math.min(extent.least, least);
    // A limit far above what is used would flatten the curve.
    extent.most = Math.max(extent.most, most, kind === "healthy" || bound <= 2 * most ? bound : 0);
    extent.strain = Math.max(extent.strain, strain);
    found.set(`${kind} ${label}`, extent);
  }
  return [...found.values()];
}

function chooseCharts(lanes: readonly Lane[], top: number): Chart[] {
  // A limit for each value of an attribute has a series for each, named `selector (value)`. No one of them stands for it.
  const extents = extentsOf(lanes).filter(({ kind, label }) => kind !== "limit" || !label.endsWith(")"));
  const chosen = CHARTS.flatMap(([kind, room]) => {
    const all = extents.filter((extent) => extent.kind === kind);
    // A profile brings many buckets, and those that never run dry explain nothing.
    const telling = kind === "tokens" && all.length > room ? all.filter(({ least }) => least < 1) : all;
    const kept = telling.toSorted((a, b) => b.strain - a.strain).slice(0, room);
    return all.filter((extent) => kept.includes(extent));
  });
  let y = top;
  return chosen.map(({ kind, label, least, most }) => {
    const height = kind === "healthy" ? CHART_HEIGHT + 12 : CHART_HEIGHT;
    // From zero, a fleet that loses a tenth would look flat.
    const floor = kind === "healthy" && most > 20 ? Math.max(0, least - Math.max(1, most - least) / 2) : 0;
    y += height;
    return { kind, label, least: floor, most, y: y - height, height };
  });
}
