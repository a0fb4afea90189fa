// Draws the rows of the timeline that are in sight: a bar for each stretch of work or waiting.

import { Action, NONE, State } from "../../engine/wire.ts";
import { countUpTo } from "../collections.ts";
import { countOf, formatDuration } from "../format.ts";
import { cellLook, LOOKS, type Look, operationLook } from "../looks.ts";
import { shortName } from "../names.ts";
import { drawRect } from "../surface/surface.ts";
import { drawFitted, fitResourceName, textWidth } from "../surface/text.ts";
import { BAR_WORDS } from "./bars.ts";
import { INSET, LABEL, type TimeContext } from "./context.ts";
import { BarBatch } from "./draw-bars.ts";
import { MIN_NAMED_ROW_HEIGHT, type TimeLayout } from "./layout.ts";

/** If more operations than this are selected, none is ringed. */
const MAX_RINGED_OPERATIONS = 200;
/** How a row's instances ended is written beside their bars, if it is one of these. */
const NOTED_ENDINGS: readonly Look[] = ["failed", "skipped", "replaced", "updated", "destroyed"];

interface Span {
  y: number;
  height: number;
}

/** The first row in sight, and the one after the last. */
export function visibleRows({ tops, rows, rowsHeight }: TimeLayout, scrollTop: number): [number, number] {
  return [
    Math.max(0, countUpTo(tops, scrollTop) - 1),
    Math.min(rows.length, countUpTo(tops, scrollTop + rowsHeight - 1)),
  ];
}

export function drawRows(context: TimeContext, isSelected?: (operation: number) => boolean): void {
  const { surface, layout, scale, scrollTop } = context;
  if (layout.rows.length === 0) return;

  const clip = { x: 0, y: layout.rowsY, width: scale.left + scale.width + 14, height: layout.rowsHeight };
  surface.place({ x: 0, y: Math.round(layout.rowsY - scrollTop), clip }, () => {
    const [first, end] = visibleRows(layout, scrollTop);
    const shown = Array.from({ length: end - first }, (_, nth) => first + nth);
    const batch = new BarBatch(context);
    if (layout.kind === "slots") addSlotBars(context, batch);
    const notes = layout.kind === "slots" ? [] : shown.map((row) => addInstanceBars(context, batch, row));
    batch.draw();

    drawNames(context, shown);
    for (const note of notes) if (note && isTextInSight(context, note.y)) drawNote(context, note);

    const spanOf = spanFinder(context, shown);
    if (layout.kind !== "resources") drawCriticalPath(context, spanOf);
    if (isSelected) drawSelected(context, spanOf, isSelected);
  });
}

/** Half a line at the edge of the window would run into the text beyond it. */
function isTextInSight({ layout, scrollTop }: TimeContext, y: number): boolean {
  return y >= scrollTop + LABEL.size / 2 && y <= scrollTop + layout.rowsHeight - LABEL.size / 2;
}

function drawNames(context: TimeContext, shown: readonly number[]): void {
  const { surface, palette, layout, scale, lane } = context;
  const { rows, tops, kind } = layout;
  const style = { ...LABEL, color: palette.muted };
  if (tops[1] < MIN_NAMED_ROW_HEIGHT) {
    surface.text(countOf(lane.slotCount, "slot"), INSET, 8, style);
    return;
  }

  const room = scale.left - INSET - 6;
  for (const row of shown) {
    if (kind === "slots" && row >= lane.slotCount) return;
    const { label, isHeading } = rows[row];
    const y = (tops[row] + tops[row + 1]) / 2;
    if (!isTextInSight(context, y)) continue;
    if (isHeading) drawFitted(surface, label, INSET, y + 1, scale.left + scale.width - INSET, { ...style, bold: true });
    else drawFitted(surface, fitResourceName(label, room, style), INSET, y, room, { ...style, color: palette.text });
  }
}

/** The top and the height of a bar. The instances of a row share its height, in the order in which they start. */
function barSpan({ layout }: TimeContext, row: number, nth = 0): Span {
  const rowHeight = layout.tops[row + 1] - layout.tops[row];
  const gap = rowHeight >= MIN_NAMED_ROW_HEIGHT ? (layout.kind === "resources" ? 4 : 4.5) : rowHeight * 0.25;
  const count = Math.max(1, layout.rows[row].cells.length);
  const pitch = (rowHeight - gap + 1) / count;
  return {
    y: layout.tops[row] + gap * 0.4 + nth * pitch,
    height: pitch >= 3 || count === 1 ? pitch - 1 : Math.ceil(pitch),
  };
}

/** Makes a function that gives the place of an operation's bar, if its row is in sight. */
function spanFinder(context: TimeContext, shown: readonly number[]): (operation: number) => Span | undefined {
  const { slot, cell } = context.lane.operations;
  const { kind, rows } = context.layout;
  if (kind === "slots")
    return (operation) => (slot[operation] === NONE ? undefined : barSpan(context, slot[operation]));

  const rowOfCell = new Int32Array(context.picture.cells.address.length).fill(-1);
  for (const row of shown) for (const each of rows[row].cells) rowOfCell[each] = row;
  return (operation) => {
    const row = rowOfCell[cell[operation]];
    return row < 0 ? undefined : barSpan(context, row, rows[row].cells.indexOf(cell[operation]));
  };
}

/** The words beside a row's bars, which lie between the times `from` and `to`. */
interface Note {
  text: string;
  from: number;
  to: number;
  y: number;
  isBad: boolean;
}

function addInstanceBars(context: TimeContext, batch: BarBatch, row: number): Note | undefined {
  const { lane, layout } = context;
  const { tracks, action } = lane.cells;
  const { cells } = layout.rows[row];
  const endings = new Map<Look, number>();
  let [from, to, lastBar, isTimeShown] = [Number.POSITIVE_INFINITY, 0, 0, false];

  cells.forEach((cell, nth) => {
    const { y, height } = barSpan(context, row, nth);
    const last = tracks.first[cell + 1] - 1;
    for (let segment = tracks.first[cell]; segment <= last; segment++) {
      const [start, end] = [tracks.at[segment], tracks.at[Math.min(segment + 1, last)]];
      const state = tracks.state[segment];
      if (state >= State.Running && state <= State.Locked) [from, to] = [Math.min(from, start), Math.max(to, end)];
      // Many dotted lines above each other would only be noise.
      if (state === State.Waiting && cells.length > 1) continue;

      const look = cellLook(lane, cell, segment);
      const label = batch.add(look, start, end, y, height, () => {
        const { word = "", sign = "" } = BAR_WORDS[look] ?? {};
        return [`${word} ${formatDuration(end - start)}`, word, sign];
      });
      const hasOneOperation = action[cell] !== Action.Replace && action[cell] !== Action.ReplaceCreateFirst;
      isTimeShown ||= hasOneOperation && cells.length === 1 && label?.includes(" ") === true;
    }

    const ending = cellLook(lane, cell, last);
    endings.set(ending, (endings.get(ending) ?? 0) + 1);
    lastBar = Math.max(lastBar, tracks.at[last]);
  });
  if (layout.kind !== "resources" || cells.length === 0) return undefined;

  const words = NOTED_ENDINGS.flatMap((look) => {
    const count = endings.get(look) ?? 0;
    return count === 0 ? [] : [count === cells.length ? LOOKS[look].label : `${count} ${LOOKS[look].label}`];
  });
  const text = [...(to > 0 && !isTimeShown ? [formatDuration(to - from)] : []), ...words].join(" · ");
  const y =
    cells.length > 1 && layout.tops[row + 1] - layout.tops[row] > 30
      ? layout.tops[row + 1] - 9
      : (layout.tops[row] + layout.tops[row + 1]) / 2;
  return {
    text,
    from: Math.min(from, lastBar),
    to: lastBar,
    y,
    isBad: endings.has("failed") || endings.has("skipped"),
  };
}

/** A note goes after its bars, or else before them. */
function drawNote({ surface, palette, scale }: TimeContext, { text, from, to, y, isBad }: Note): void {
  const width = textWidth(text, LABEL);
  const after = scale.x(to) + (isBad ? 13 : 6);
  const x = after + width <= scale.left + scale.width + 6 ? after : scale.x(from) - 5 - width;
  if (text === "" || x < scale.left) return;

  drawRect(surface, { x: x - 1, y: y - 6, width: width + 3, height: 12 }, { fill: palette.surface });
  drawFitted(surface, text, x, y, width, { ...LABEL, color: isBad ? palette.bad : palette.muted });
}

/** A row for a slot shows an operation only while it holds that slot, and where it failed. */
function addSlotBars(context: TimeContext, batch: BarBatch): void {
  const { picture, lane } = context;
  const { tracks, slot, cell } = lane.operations;
  for (let operation = 0; operation < slot.length; operation++) {
    if (slot[operation] === NONE) continue;
    const { y, height } = barSpan(context, slot[operation]);
    const last = tracks.first[operation + 1] - 1;

    for (let segment = tracks.first[operation]; segment <= last; segment++) {
      const state = tracks.state[segment];
      if ((state < State.Running || state > State.Locked) && state !== State.Failed) continue;
      const look = operationLook(lane, operation, segment);
      batch.add(look, tracks.at[segment], tracks.at[Math.min(segment + 1, last)], y, height, () => {
        // The name of a slot's row does not say which instance a bar belongs to, so the bar itself does.
        const sign = BAR_WORDS[look]?.sign ?? "";
        return [`${sign} ${shortName(picture, cell[operation])}`, sign];
      });
    }
  }
}

/** Draws a thick line under each operation on the critical path, and a thin one from each to the next. */
function drawCriticalPath(context: TimeContext, spanOf: (operation: number) => Span | undefined): void {
  const { surface, palette, scale, lane } = context;
  const { start, end } = lane.operations;
  // A path of thousands of operations would cover the bars completely.
  if (lane.criticalPath.length > scale.width / 3) return;

  const path = Array.from(lane.criticalPath, (operation) => {
    const span = spanOf(operation);
    const y = span && span.y + span.height + (span.height > 8 ? 1.5 : 0.5);
    return y === undefined ? undefined : { from: scale.x(start[operation]), to: scale.x(end[operation]), y };
  });

  surface.path({ stroke: palette.text, width: 0.8, opacity: 0.55 }, (pen) => {
    path.forEach((link, at) => {
      const before = path[at - 1];
      if (!link || !before) return;
      pen.moveTo(before.to, before.y);
      pen.lineTo(link.from - 0.5, before.y);
      pen.lineTo(link.from - 0.5, link.y);
    });
  });

  surface.path({ stroke: palette.text, width: 1.6 }, (pen) => {
    for (const link of path.filter((each) => each !== undefined)) {
      pen.moveTo(link.from, link.y);
      pen.lineTo(Math.max(link.from, link.to - 1), link.y);
    }
  });
}

/**
 * Draws a ring around each selected operation. Rows of slots show no waiting, so there it also draws how long the
 * operation waited for its slot.
 */
function drawSelected(
  context: TimeContext,
  spanOf: (operation: number) => Span | undefined,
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
    const span = spanOf(operation);
    if (!span) continue;
    const { y, height } = span;
    const from = scale.x(start[operation]);
    const to = scale.x(end[operation]);
    const ready = tracks.state.subarray(tracks.first[operation], tracks.first[operation + 1]).indexOf(State.Ready);

    if (layout.kind === "slots" && ready >= 0 && chosen.length <= 2) {
      const x = scale.x(tracks.at[tracks.first[operation] + ready]);
      const wait = { x, y: y + height / 2 - 2, width: from - x, height: 4 };
      drawRect(surface, wait, { fill: palette.queue, stroke: palette.surface });
    }

    const ring = { x: from - 1.5, y: y - 1.5, width: Math.max(to - from, 1) + 2, height: height + 3 };
    drawRect(surface, ring, { stroke: palette.text, width: 1.6 }, 3.5);
  }
}
