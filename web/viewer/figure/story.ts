// The applies of a story in a figure: their runs, and the bar that says which one is playing.

import type { Files } from "../../engine/protocol.ts";
import type { Run, Session } from "../../engine/session.ts";
import type { Chapter, Lane, VariantStory } from "../../engine/wire.ts";
import { formatDuration } from "../format.ts";
import { drawRect } from "../surface/surface.ts";
import { drawFitted, textWidth } from "../surface/text.ts";
import { INSET } from "../time/context.ts";
import { type Bar, type Brush, fixed } from "./layer.ts";
import { drawPill, pillWidth } from "./words.ts";

const ROW_HEIGHT = 26;
const PADDING = 4;
const GAP = 6;
const FONT = { size: 12 };

/** Runs each apply of a story in turn. A scenario without one has a single run. Gives null if the files have errors. */
export async function runsOfStory(session: Session, files: Files): Promise<Run[] | null> {
  const first = (await session.update(files))?.run;
  if (!first) return null;

  const { variant, chapters } = longestOf(first.story.variants);
  const runs: Run[] = [];
  for (const [position, { name: apply }] of chapters.entries()) {
    const isAtHand = position === first.story.position || apply === null;
    const run = isAtHand ? first : (await session.update(files, { variant, apply }))?.run;
    if (!run) return null;
    runs.push(run);
  }
  return runs;
}

export function longestOf(stories: readonly VariantStory[]): VariantStory {
  return stories.reduce((best, next) => (next.chapters.length > best.chapters.length ? next : best));
}

/** The stories of the variants that a run has lanes for, in the order of those. */
export function storiesOf({ story, lanes }: Run): VariantStory[] {
  return lanes.flatMap(({ name }) => story.variants.filter(({ variant }) => variant === name));
}

/** Whether a lane is left over from an earlier apply, because its variant has fewer applies than another. */
export function hasEnded({ story }: Run, lane: Lane): boolean {
  return story.variants.some(({ variant, chapters }) => variant === lane.name && chapters.length <= story.position);
}

/** Such as `grow (apply 2 of 3)`. It is null if there is only one apply. */
export function applyLabel(run: Run): string | null {
  const { chapters } = longestOf(storiesOf(run));
  if (chapters.length < 2) return null;
  const position = Math.min(run.story.position, chapters.length - 1);
  return `${chapters[position].name} (apply ${position + 1} of ${chapters.length})`;
}

/** As in the page, variants with the same applies share a row. The lanes have the outcomes, which may differ. */
export function storyBar(run: Run, width: number): Bar {
  const rows = new Map<string, VariantStory[]>();
  for (const story of storiesOf(run)) {
    const key = JSON.stringify(story.chapters.map(({ name }) => name));
    rows.set(key, [...(rows.get(key) ?? []), story]);
  }

  const stories = [...rows.values()];
  const names = stories.map((row) => (rows.size > 1 ? row.map(({ variant }) => variant).join(", ") : "Applies"));
  const namesWidth = Math.min(width / 3, Math.max(...names.map((name) => textWidth(name, FONT) + GAP)));

  const layer = fixed((brush) => {
    stories.forEach((row, nth) => {
      const y = PADDING + (nth + 0.5) * ROW_HEIGHT;
      drawFitted(brush.surface, names[nth], INSET, y, namesWidth, { ...FONT, color: brush.palette.muted });
      const x = INSET + namesWidth + GAP;
      drawChapters(brush, row, run.story.position, { x, y, room: width - INSET - x });
    });
  });
  return { height: 2 * PADDING + rows.size * ROW_HEIGHT, layers: [layer] };
}

function drawChapters(
  { surface, palette }: Brush,
  row: readonly VariantStory[],
  position: number,
  { x, y, room }: { x: number; y: number; room: number },
): void {
  const [{ chapters }] = row;
  const outcomeAt = (at: number): string => {
    const outcomes = new Set(row.map((story) => outcomeOf(story.chapters[at])));
    return outcomes.size === 1 ? ` · ${[...outcomes][0]}` : "";
  };
  const nameAt = (at: number): string => (chapters[at].name ?? "change") + outcomeAt(at);

  // If they do not all fit, only the current apply is named.
  const all = chapters.map((_, at) => ({ at, label: `${at + 1}. ${nameAt(at)}` }));
  const fits = all.reduce((sum, { label }) => sum + pillWidth(label, FONT) + 2 * GAP, -2 * GAP) <= room;
  const last = Math.min(position, chapters.length - 1);
  const shown = fits ? all : [{ at: last, label: `${last + 1} of ${chapters.length}: ${nameAt(last)}` }];

  let left = x;
  for (const { at, label } of shown) {
    if (left > x)
      drawRect(surface, { x: left - 2 * GAP, y: y - 0.5, width: 2 * GAP, height: 1 }, { fill: palette.muted });
    const paint = at === position ? { fill: palette.accent } : { stroke: palette.boxLine };
    const style = { ...FONT, color: at === position ? palette.surface : palette.muted };
    left += drawPill(surface, label, { x: left, y, room: x + room - left }, paint, style) + 2 * GAP;
  }
}

function outcomeOf({ status, durationMs }: Chapter): string {
  if (status !== "succeeded" && durationMs === 0) return status;
  return status === "failed" ? `failed after ${formatDuration(durationMs)}` : formatDuration(durationMs);
}
