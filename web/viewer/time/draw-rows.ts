// Draws the timeline: a bar for each stretch of work or waiting, and the critical path through those bars.

import { type Lane, NONE, State, type Tracks } from "../../engine/wire.ts";
import { getOrAddList } from "../collections.ts";
import { countOf } from "../format.ts";
import { cellLook, LOOKS, type Look, operationLook } from "../looks.ts";
import { shortName } from "../names.ts";
import { drawRect } from "../surface/surface.ts";
import { drawFitted, textWidth } from "../surface/text.ts";
import { BAR_WORDS, BARS, paintOf } from "./bars.ts";
import { INSET, ROW_LABEL, type TimeContext } from "./context.ts";
import { MIN_NAMED_ROW_HEIGHT } from "./layout.ts";
import { ThinBars } from "./thin-bars.ts";

/** If there are more bars than this, or they are lower, they are drawn as plain rectangles, which is much faster. */
const MAX_SHAPED_BARS = 2500;
const MIN_SHAPED_BAR_HEIGHT = 4;

/** If more operations than this are selected, none is ringed. */
const MAX_RINGED_OPERATIONS = 200;

/** Makes a function that gives the row of an operation, or -1 if it has none. */
function rowFinder({ layout, lane }: Pick<TimeContext, "layout" | "lane">): (operation: number) => number {
  const { slot, cell } = lane.operations;
  if (layout.rows === "slots") return (operation) => (slot[operation] === NONE ? -1 : slot[operation]);
  const rows = new Map(layout.cells.map((each, row) => [each, row]));
  return (operation) => rows.get(cell[operation]) ?? -1;
}

export function drawRows(context: TimeContext, isSelected?: (operation: number) => boolean): void {
  const { surface, palette, layout, scale, lane } = context;
  if (layout.rowCount === 0) return;

  const style = { ...ROW_LABEL, color: palette.muted };
  layout.labels.forEach((label, row) => {
    if (layout.rows === "slots" && row >= lane.slotCount) return;
    const y = layout.top + (row + 0.5) * layout.rowHeight;
    drawFitted(surface, label, INSET, y, scale.left - INSET - 6, style);
  });

  if (layout.labels.length === 0) {
    const summary = layout.rows === "slots" ? countOf(lane.slotCount, "slot") : countOf(layout.rowCount, "row");
    surface.text(summary, INSET, layout.top + 7, style);
  }

  const rowOf = rowFinder(context);
  drawBars(context, collectBars(context));
  drawCriticalPath(context, rowOf);
  if (isSelected) drawSelected(context, rowOf, isSelected);
}

/** The top and the height of the bars in a row. */
function barSpan({ layout }: TimeContext, row: number): { y: number; height: number } {
  const gap = layout.rowHeight >= MIN_NAMED_ROW_HEIGHT ? 5 : layout.rowHeight * 0.25;
  return { y: layout.top + row * layout.rowHeight + gap * 0.3, height: Math.max(layout.rowHeight - gap, 0.8) };
}

/**
 * Groups the bars by look. There can be hundreds of thousands, so each is four numbers in a flat array: its x, its
 * width, its row, and the cell or operation that it belongs to.
 */
function collectBars({ layout, scale, lane }: TimeContext): Map<Look, number[]> {
  const bars = new Map<Look, number[]>();

  const add = (
    tracks: Tracks,
    item: number,
    row: number,
    lookAt: (lane: Lane, item: number, segment: number) => Look | null,
  ): void => {
    const end = tracks.first[item + 1];
    for (let segment = tracks.first[item]; segment < end; segment++) {
      const look = lookAt(lane, item, segment);
      if (!look || !BARS[look]) continue;
      const x = scale.x(tracks.at[segment]);
      getOrAddList(bars, look).push(x, segment + 1 < end ? scale.x(tracks.at[segment + 1]) - x : 0, row, item);
    }
  };

  if (layout.rows === "instances") {
    layout.cells.forEach((cell, row) => {
      add(lane.cells.tracks, cell, row, cellLook);
    });
  } else {
    // A row for a slot shows an operation only while it holds that slot, and where it failed.
    const { tracks, slot } = lane.operations;
    const holdsSlot = (state: number): boolean =>
      (state >= State.Running && state <= State.Locked) || state === State.Failed;
    const lookAt = (lane: Lane, operation: number, segment: number): Look | null =>
      holdsSlot(tracks.state[segment]) ? operationLook(lane, operation, segment) : null;

    for (let operation = 0; operation < slot.length; operation++) {
      if (slot[operation] !== NONE) add(tracks, operation, slot[operation], lookAt);
    }
  }

  return bars;
}

function drawBars(context: TimeContext, bars: Map<Look, number[]>): void {
  const { surface, palette, layout, scale } = context;
  const { y: top, height } = barSpan(context, 0);
  const count = [...bars.values()].reduce((sum, list) => sum + list.length / 4, 0);
  const isPlain = count > MAX_SHAPED_BARS || height < MIN_SHAPED_BAR_HEIGHT;

  for (const look of Object.keys(BARS) as Look[]) {
    const list = bars.get(look) ?? [];

    const forEachBar: ForEachBar = (visit) => {
      for (let index = 0; index < list.length; index += 4) {
        // Each bar is a little shorter than its time, which leaves a gap before the next one.
        const fullWidth = list[index + 1];
        const width = fullWidth > 4 ? fullWidth - 1.2 : Math.max(fullWidth * 0.75, 0.6);
        visit(list[index], top + list[index + 2] * layout.rowHeight, width, list[index + 3]);
      }
    };

    // A failure keeps its cross even among plain bars, because it has no width.
    if (isPlain && look !== "failed") {
      surface.rects(palette[LOOKS[look].color], (pen) => {
        const thinBars = new ThinBars(scale.left + scale.width);
        forEachBar((x, y, width) => (width < 1 ? thinBars.add(x, y) : pen.rect(x, y, width, height)));
        thinBars.trace(pen, height);
      });
      continue;
    }

    for (const layer of BARS[look] ?? []) {
      surface.path(paintOf(layer, palette), (pen) =>
        forEachBar((x, y, width) => layer.shape(pen, x, y, width, height)),
      );
    }

    drawBarLabels(context, look, height, forEachBar);
  }
}

/** Visits the bars of one look. `item` is the bar's cell in a row of an instance, and its operation in that of a slot. */
type ForEachBar = (visit: (x: number, y: number, width: number, item: number) => void) => void;

function drawBarLabels(context: TimeContext, look: Look, height: number, forEachBar: ForEachBar): void {
  const { surface, palette, layout, picture, lane } = context;
  const words = BAR_WORDS[look];
  if (!words || height < 8) return;

  const style = { size: Math.min(10, height), color: palette[words.color], align: "center" as const };
  forEachBar((x, y, width, item) => {
    if (width < 8) return;

    // The name of a slot's row does not say which instance a bar belongs to, so the bar itself does.
    const label =
      layout.rows === "slots" ? `${words.sign} ${shortName(picture, lane.operations.cell[item])}` : words.word;
    const fits = width >= textWidth(label, style) + 6 && height >= 10;
    surface.text(fits ? label : words.sign, x + width / 2, y + height / 2, style);
  });
}

/** Draws a thick line under each operation on the critical path, and a thin one from each to the next. */
function drawCriticalPath(context: TimeContext, rowOf: (operation: number) => number): void {
  const { surface, palette, scale, lane, layout } = context;
  const { start, end } = lane.operations;
  const path = [...lane.criticalPath].filter((operation) => start[operation] >= 0 && rowOf(operation) >= 0);

  // A path of thousands of operations would cover the bars completely.
  if (path.length > scale.width / 3) return;

  const underlineY = (operation: number): number => {
    const { y, height } = barSpan(context, rowOf(operation));
    return y + height + (layout.rowHeight >= MIN_NAMED_ROW_HEIGHT ? 2 : 0.5);
  };

  surface.path({ stroke: palette.text, width: 0.8, opacity: 0.55 }, (pen) => {
    path.slice(1).forEach((operation, before) => {
      pen.moveTo(scale.x(end[path[before]]), underlineY(path[before]));
      pen.lineTo(scale.x(start[operation]) - 0.5, underlineY(path[before]));
      pen.lineTo(scale.x(start[operation]) - 0.5, underlineY(operation));
    });
  });

  surface.path({ stroke: palette.text, width: 1.6 }, (pen) => {
    for (const operation of path) {
      pen.moveTo(scale.x(start[operation]), underlineY(operation));
      pen.lineTo(Math.max(scale.x(start[operation]), scale.x(end[operation]) - 1), underlineY(operation));
    }
  });
}

/**
 * Draws a ring around each selected operation. Rows of slots show no waiting, so there it also draws how long the
 * operation waited for its slot.
 */
function drawSelected(
  context: TimeContext,
  rowOf: (operation: number) => number,
  isSelected: (operation: number) => boolean,
): void {
  const { surface, palette, scale, lane, layout } = context;
  const { start, end, tracks } = lane.operations;
  const chosen: number[] = [];
  for (let operation = 0; operation < start.length && chosen.length <= MAX_RINGED_OPERATIONS; operation++) {
    if (start[operation] >= 0 && isSelected(operation)) chosen.push(operation);
  }
  if (chosen.length > MAX_RINGED_OPERATIONS) return;

  for (const operation of chosen) {
    const { y, height } = barSpan(context, rowOf(operation));
    const from = scale.x(start[operation]);
    const to = scale.x(end[operation]);
    const ready = tracks.state.subarray(tracks.first[operation], tracks.first[operation + 1]).indexOf(State.Ready);

    if (layout.rows === "slots" && ready >= 0 && chosen.length <= 2) {
      const x = scale.x(tracks.at[tracks.first[operation] + ready]);
      const wait = { x, y: y + height / 2 - 2, width: from - x, height: 4 };
      drawRect(surface, wait, { fill: palette.queue, stroke: palette.surface });
    }

    const ring = { x: from - 1.5, y: y - 1.5, width: Math.max(to - from, 1) + 2, height: height + 3 };
    drawRect(surface, ring, { stroke: palette.text, width: 1.6 }, 3.5);
  }
}
