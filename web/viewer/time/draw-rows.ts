/** The timeline: a bar for each stretch of work or waiting, and the critical path through them. */

import { type Lane, NONE, State, type Tracks } from "../../engine/wire.ts";
import { listAt } from "../collections.ts";
import { countOf } from "../format.ts";
import { cellLook, LOOKS, type Look, operationLook } from "../looks.ts";
import { shortName } from "../names.ts";
import { drawRect } from "../surface/surface.ts";
import { drawFitted, textWidth } from "../surface/text.ts";
import { BAR_WORDS, BARS, paintOf } from "./bars.ts";
import { Specks } from "./specks.ts";
import { INSET, type Panel, ROW_LABEL } from "./style.ts";

/** With more bars than this, or lower ones, they are plain rectangles. */
const MOST_SHAPED_BARS = 2500;
const LOWEST_SHAPED_BAR = 4;

/** The row of each operation, or -1. */
function rowFinder({ plan, lane }: Pick<Panel, "plan" | "lane">): (operation: number) => number {
  const { slot, cell } = lane.operations;
  if (plan.rows === "slots") return (operation) => (slot[operation] === NONE ? -1 : slot[operation]);
  const rows = new Map(plan.cells.map((each, row) => [each, row]));
  return (operation) => rows.get(cell[operation]) ?? -1;
}

export function drawRows(panel: Panel, selected?: (operation: number) => boolean): void {
  const { surface, palette, plan, scale, lane } = panel;
  if (plan.rowCount === 0) return;
  const style = { ...ROW_LABEL, color: palette.muted };
  plan.labels.forEach((label, row) => {
    if (plan.rows === "slots" && row >= lane.slotCount) return;
    const y = plan.top + (row + 0.5) * plan.rowHeight;
    drawFitted(surface, label, INSET, y, scale.left - INSET - 6, style);
  });
  if (plan.labels.length === 0) {
    const summary = plan.rows === "slots" ? countOf(lane.slotCount, "slot") : countOf(plan.rowCount, "row");
    surface.text(summary, INSET, plan.top + 7, style);
  }
  const rowOf = rowFinder(panel);
  drawBars(panel, collectBars(panel));
  drawCriticalPath(panel, rowOf);
  if (selected) drawSelected(panel, rowOf, selected);
}

/** The top and the height of a row's bars. */
function barSpan({ plan }: Panel, row: number): [number, number] {
  const gap = plan.rowHeight >= 11 ? 5 : plan.rowHeight * 0.25;
  return [plan.top + row * plan.rowHeight + gap * 0.3, Math.max(plan.rowHeight - gap, 0.8)];
}

/** For each look, the left, width, row and cell or operation of its bars. */
function collectBars({ plan, scale, lane }: Panel): Map<Look, number[]> {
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
      listAt(bars, look).push(x, segment + 1 < end ? scale.x(tracks.at[segment + 1]) - x : 0, row, item);
    }
  };
  if (plan.rows === "instances") {
    plan.cells.forEach((cell, row) => {
      add(lane.cells.tracks, cell, row, cellLook);
    });
  } else {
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

function drawBars(panel: Panel, bars: Map<Look, number[]>): void {
  const { surface, palette, plan, picture, lane } = panel;
  const [top, height] = barSpan(panel, 0);
  const count = [...bars.values()].reduce((sum, list) => sum + list.length / 4, 0);
  const plain = count > MOST_SHAPED_BARS || height < LOWEST_SHAPED_BAR;
  for (const look of Object.keys(BARS) as Look[]) {
    const list = bars.get(look) ?? [];
    const each = (visit: (x: number, y: number, width: number, item: number) => void): void => {
      for (let at = 0; at < list.length; at += 4) {
        const width = list[at + 1];
        visit(
          list[at],
          top + list[at + 2] * plan.rowHeight,
          width > 4 ? width - 1.2 : Math.max(width * 0.75, 0.6),
          list[at + 3],
        );
      }
    };
    if (plain && look !== "failed") {
      surface.rects(palette[LOOKS[look].color], (pen) => {
        const specks = new Specks(panel.scale.left + panel.scale.width);
        each((x, y, width) => (width < 1 ? specks.add(x, y) : pen.rect(x, y, width, height)));
        specks.trace(pen, height);
      });
      continue;
    }
    for (const layer of BARS[look] ?? []) {
      surface.path(paintOf(layer, palette), (pen) => each((x, y, width) => layer.shape(pen, x, y, width, height)));
    }
    const words = BAR_WORDS[look];
    if (!words || height < 8) continue;
    const style = { size: Math.min(10, height), color: palette[words.color], align: "center" as const };
    each((x, y, width, item) => {
      // A row of a slot does not say whose bar this is.
      const long =
        plan.rows === "slots" ? `${words.sign} ${shortName(picture, lane.operations.cell[item])}` : words.word;
      const text = width >= textWidth(long, style) + 6 && height >= 10 ? long : words.sign;
      if (width >= 8) surface.text(text, x + width / 2, y + height / 2, style);
    });
  }
}

/** A line under the operations that decide the duration, stepping from each to the next. */
function drawCriticalPath(panel: Panel, rowOf: (operation: number) => number): void {
  const { surface, palette, scale, lane, plan } = panel;
  const { start, end } = lane.operations;
  const path = [...lane.criticalPath].filter((operation) => start[operation] >= 0 && rowOf(operation) >= 0);
  // A path of thousands of steps would black the bars out.
  if (path.length > scale.width / 3) return;
  const under = (operation: number): number => {
    const [y, height] = barSpan(panel, rowOf(operation));
    return y + height + (plan.rowHeight >= 11 ? 2 : 0.5);
  };
  surface.path({ stroke: palette.text, width: 0.8, opacity: 0.55 }, (pen) => {
    path.slice(1).forEach((operation, before) => {
      pen.moveTo(scale.x(end[path[before]]), under(path[before]));
      pen.lineTo(scale.x(start[operation]) - 0.5, under(path[before]));
      pen.lineTo(scale.x(start[operation]) - 0.5, under(operation));
    });
  });
  surface.path({ stroke: palette.text, width: 1.6 }, (pen) => {
    for (const operation of path) {
      pen.moveTo(scale.x(start[operation]), under(operation));
      pen.lineTo(Math.max(scale.x(start[operation]), scale.x(end[operation]) - 1), under(operation));
    }
  });
}

/** Rings the selected operations. In rows of slots, which show no waiting, it also draws the wait for the slot. */
function drawSelected(
  panel: Panel,
  rowOf: (operation: number) => number,
  selected: (operation: number) => boolean,
): void {
  const { surface, palette, scale, lane, plan } = panel;
  const { start, end, tracks } = lane.operations;
  const chosen: number[] = [];
  for (let operation = 0; operation < start.length && chosen.length <= 200; operation++) {
    if (start[operation] >= 0 && selected(operation)) chosen.push(operation);
  }
  if (chosen.length > 200) return;
  for (const operation of chosen) {
    const [y, height] = barSpan(panel, rowOf(operation));
    const [from, to] = [scale.x(start[operation]), scale.x(end[operation])];
    const ready = tracks.state.subarray(tracks.first[operation], tracks.first[operation + 1]).indexOf(State.Ready);
    if (plan.rows === "slots" && ready >= 0 && chosen.length <= 2) {
      const x = scale.x(tracks.at[tracks.first[operation] + ready]);
      const wait = { x, y: y + height / 2 - 2, width: from - x, height: 4 };
      drawRect(surface, wait, { fill: palette.queue, stroke: palette.surface });
    }
    const ring = { x: from - 1.5, y: y - 1.5, width: Math.max(to - from, 1) + 2, height: height + 3 };
    drawRect(surface, ring, { stroke: palette.text, width: 1.6 }, 3.5);
  }
}
