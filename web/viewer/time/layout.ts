// The vertical layout of the timeline and the charts. It is worked out once for all lanes, so that they line up.

import type { Run } from "../../engine/session.ts";
import { clamp } from "../collections.ts";
import { distinctNames } from "../names.ts";
import type { Rows } from "../viewer.ts";
import { type Chart, chooseCharts } from "./charts.ts";

/** If at most this many instances change, each gets a row, unless the user chooses otherwise. */
const MAX_INSTANCE_ROWS = 10;
/** The height of all the rows of slots together. A graph with many boxes gets some of their room. */
const SLOTS_HEIGHT = { usual: 80, crowded: 60 };
const CROWDED_BOXES = 15;
const MAX_ROW_HEIGHT = 21;
/** A row needs this height to have a name beside it. */
export const MIN_NAMED_ROW_HEIGHT = 11;
const AXIS_HEIGHT = 20;
const TOP = 6;

export interface TimeLayout {
  rows: Rows;
  rowCount: number;
  rowHeight: number;
  /** The cell of each row, if the rows are instances. */
  cells: number[];
  /** The name of each row. This is empty if the rows are too thin for names. */
  labels: string[];
  /** Where the first row starts. */
  top: number;
  charts: Chart[];
  axisY: number;
  height: number;
  endMs: number;
}

/** Which parts of the panel are shown. */
export interface TimeParts {
  timeline: boolean;
  charts: boolean;
}

export function layOutTime(run: Run, chosenRows: Rows | null, parts: TimeParts): TimeLayout {
  const rows = chosenRows ?? (changesFewInstances(run) ? "instances" : "slots");
  const cells = rows === "instances" ? changedCellsInOrder(run) : [];
  const fullSize = rows === "instances" ? sizeOfInstanceRows(cells.length) : sizeOfSlotRows(run);
  const { rowCount, rowHeight, rowsHeight } = parts.timeline ? fullSize : { ...fullSize, rowCount: 0, rowsHeight: 0 };

  let labels: string[] = [];
  if (rowCount > 0 && rowHeight >= MIN_NAMED_ROW_HEIGHT) {
    labels = rows === "instances" ? distinctNames(run.picture, cells) : slotNames(rowCount);
  }

  const rowsBottom = TOP + rowsHeight;
  const charts = parts.charts ? chooseCharts(run.lanes, rowsBottom + (rowCount > 0 ? 6 : 0)) : [];
  const lastChart = charts.at(-1);
  const axisY = lastChart ? lastChart.y + lastChart.height : rowsBottom + 2;

  const height = Math.ceil(axisY + AXIS_HEIGHT);
  return { rows, rowCount, rowHeight, cells, labels, top: TOP, charts, axisY, height, endMs: run.endMs || 1 };
}

interface RowsSize {
  rowCount: number;
  rowHeight: number;
  /** The height of all the rows together. */
  rowsHeight: number;
}

/** Rows stay tall enough for their names until together they are 210 pixels high. More rows than that get thinner. */
function sizeOfInstanceRows(rowCount: number): RowsSize {
  const rowHeight = Math.min(clamp(110 / rowCount, 13, MAX_ROW_HEIGHT), 210 / rowCount);
  return { rowCount, rowHeight, rowsHeight: rowCount * rowHeight };
}

/** The total height is fixed, so that dragging the parallelism does not make the graph above it jump. */
function sizeOfSlotRows({ lanes, picture }: Run): RowsSize {
  const rowCount = Math.max(1, ...lanes.map(({ slotCount }) => slotCount));
  const rowsHeight = picture.boxes.length > CROWDED_BOXES ? SLOTS_HEIGHT.crowded : SLOTS_HEIGHT.usual;
  return { rowCount, rowHeight: Math.min(MAX_ROW_HEIGHT, rowsHeight / rowCount), rowsHeight };
}

function slotNames(count: number): string[] {
  return Array.from({ length: count }, (_, slot) => `slot ${slot + 1}`);
}

function changesFewInstances({ lanes }: Run): boolean {
  const seen = new Set<number>();
  return lanes.every(({ operations }) => operations.cell.every((cell) => seen.add(cell).size <= MAX_INSTANCE_ROWS));
}

/** The cells that have operations, ordered by when they first start in the first lane that changes them. */
function changedCellsInOrder({ lanes }: Run): number[] {
  const starts = new Map<number, number>();
  for (const { operations } of lanes) {
    const startsInLane = new Map<number, number>();
    operations.cell.forEach((cell, operation) => {
      if (starts.has(cell)) return;

      // An operation that never starts has a negative start, and goes last.
      const start = operations.start[operation] < 0 ? Number.MAX_VALUE : operations.start[operation];
      startsInLane.set(cell, Math.min(start, startsInLane.get(cell) ?? start));
    });

    for (const [cell, start] of startsInLane) starts.set(cell, start);
  }

  return [...starts].sort(([cellA, startA], [cellB, startB]) => startA - startB || cellA - cellB).map(([cell]) => cell);
}
