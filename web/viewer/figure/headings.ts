// The heading of a variant in a figure: its outcome, and how far it has got.

import type { Lane } from "../../engine/wire.ts";
import { formatDuration } from "../format.ts";
import { comparison } from "../lanes/comparison.ts";
import { activityAt, healthAt, originOf, outageAt, shareDoneAt } from "../readings.ts";
import { drawRect } from "../surface/surface.ts";
import { drawFitted, fitText, textWidth } from "../surface/text.ts";
import { INSET, LABEL } from "../time/context.ts";
import { type Brush, changing, fixed, type Layer } from "./layer.ts";
import { drawList, drawPill, pillWidth, safeWidth } from "./words.ts";

const OUTCOME_HEIGHT = 59;
const DOUBTS_HEIGHT = 17;
const PROGRESS_HEIGHT = 23;
const GAP = 8;

export interface Heading {
  lane: Lane;
  /** The lane whose duration the others are compared with. */
  first: Lane;
  width: number;
  height: number;
  /** If the variants share the drawings, this is the lane that they show. */
  shared: Lane | null;
}

/** What is unsure about a duration gets a line of its own, so that a narrow figure cannot crowd it out. */
export function headingHeight(lanes: readonly Lane[]): number {
  return OUTCOME_HEIGHT + (lanes.some(({ doubts }) => doubts.length > 0) ? DOUBTS_HEIGHT : 0) + PROGRESS_HEIGHT;
}

export function headingLayers(heading: Heading): Layer[] {
  return [
    fixed((brush) => drawOutcome(brush, heading)),
    changing((brush, { ms }) => heading.lane.status !== "refused" && drawProgress(brush, heading, ms)),
  ];
}

function drawOutcome({ surface, palette }: Brush, { lane, first, width, height, shared }: Heading): void {
  const right = width - INSET;
  const nameStyle = { size: 15, bold: true, color: lane === shared ? palette.accent : palette.text };
  const origin = originOf(lane);
  const name = fitText(lane.name, right - INSET - GAP - pillWidth(origin, LABEL), nameStyle);
  surface.text(name, INSET, 17, nameStyle);

  const isProposal = lane.proposals.length > 0;
  const tagX = INSET + safeWidth(name, nameStyle) + GAP;
  const tag = isProposal ? { stroke: palette.accent, dash: [2, 3] } : { stroke: palette.boxLine };
  const tagStyle = { ...LABEL, color: isProposal ? palette.accent : palette.muted };
  drawPill(surface, origin, { x: tagX, y: 17, room: width }, tag, tagStyle);

  let x = INSET;
  if (lane.status !== "refused") {
    const [duration, style] = [formatDuration(lane.summary.durationMs), { size: 20, bold: true, color: palette.text }];
    surface.text(duration, x, 42, style);
    x += safeWidth(duration, style) + GAP / 2;
  }

  const { good, text } = lane.verdict;
  const verdict = { size: 12, bold: true, color: good ? palette.good : palette.bad };
  const fill = good ? palette.goodSoft : palette.badSoft;
  x += GAP + drawPill(surface, `${good ? "✓" : "✗"} ${text}`, { x, y: 42, room: right - x }, { fill }, verdict);

  const [difference, small] = [lane === first ? "" : comparison(lane, first), { size: 12, color: palette.muted }];
  if (x + textWidth(difference, small) <= right) surface.text(difference, x, 42, small);

  const doubts = lane.doubts.map(({ brief }) => brief);
  const line = { x: INSET, y: OUTCOME_HEIGHT + 5, room: right - INSET };
  if (doubts.length > 0) drawList(surface, doubts, line, { ...LABEL, color: palette.warn });

  const strip = { x: 0, y: height - PROGRESS_HEIGHT, width, height: PROGRESS_HEIGHT };
  drawRect(surface, strip, { fill: palette.sunken });
  drawRect(surface, { ...strip, y: height - 2, height: 2 }, { fill: palette.line });
}

function drawProgress({ surface, palette }: Brush, { lane, width, height, shared }: Heading, ms: number): void {
  const outage = outageAt(lane, ms);
  const top = height - PROGRESS_HEIGHT;
  const [y, room] = [top + 10.5, width - 2 * INSET];
  if (outage) {
    drawRect(surface, { x: 0, y: top, width, height: PROGRESS_HEIGHT - 2 }, { fill: palette.bad });
    drawFitted(surface, outage, INSET, y, room, { size: 12, bold: true, color: palette.surface });
  } else {
    // A shared timeline charts the health of only one variant.
    const health = shared && healthAt(lane, ms);
    const parts = [...(health ? [health] : []), ...activityAt(lane, ms).split(" · ")];
    drawList(surface, parts, { x: INSET, y, room }, { size: 12, color: palette.muted });
  }

  const done = { x: 0, y: height - 2, width: Math.round(width * shareDoneAt(lane, ms)), height: 2 };
  drawRect(surface, done, { fill: palette.accent });
}
