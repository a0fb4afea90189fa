// Relates the real time of a figure's loop to the simulated clock, which pauses at each caption, and at the start and
// the end of each apply.

import type { Caption, Lane } from "../../engine/wire.ts";
import { valueAt } from "../readings.ts";
import type { Frame } from "./layer.ts";
import type { Brief } from "./options.ts";
import { hasEnded } from "./story.ts";

const PAUSE_MS = { start: 700, betweenApplies: 2000, end: 3000 };
/** A pause lasts long enough to find the caption, read it at about 200 words a minute and look where it points. */
const READING = { baseMs: 1200, msPerCharacter: 50 };

/** A frame, and the real time into the loop at which it appears. It stays until the next one does. */
export interface TimedFrame extends Frame {
  startMs: number;
}

/** A stretch of the loop, in which the clock runs evenly from `ms` to `toMs`, or stands still. */
export interface Stretch extends TimedFrame {
  toMs: number;
  /** How long it lasts, in real time. */
  lengthMs: number;
}

export interface Playback {
  stretches: Stretch[];
  loopMs: number;
  /** The frame that stands for the whole figure where nothing may move. */
  still: Frame;
}

export function playbackOf(briefs: readonly Brief[]): Playback {
  const stretches: Stretch[] = [];
  let startMs = 0;

  briefs.forEach(({ fromMs, toMs, speed, captions }, apply) => {
    let ms = fromMs;
    let caption: Caption | null = null;
    const add = (until: number, lengthMs: number, isPointing = false): void => {
      if (lengthMs > 0) stretches.push({ apply, ms, toMs: until, caption, isPointing, startMs, lengthMs });
      [startMs, ms] = [startMs + lengthMs, until];
    };

    if (captions[0]?.atMs !== fromMs) add(ms, PAUSE_MS.start);
    for (const next of captions) {
      add(next.atMs, (next.atMs - ms) / speed);
      caption = next;
      add(ms, READING.baseMs + READING.msPerCharacter * next.text.length, true);
    }
    add(toMs, (toMs - ms) / speed);
    add(ms, apply < briefs.length - 1 ? PAUSE_MS.betweenApplies : PAUSE_MS.end);
  });
  return { stretches, loopMs: Math.round(startMs), still: stillOf(briefs, stretches) };
}

/** Samples the loop about every `stepMs` of real time. A pause takes only one frame. */
export function framesOf({ stretches }: Playback, stepMs: number): TimedFrame[] {
  return stretches.flatMap(({ toMs, lengthMs, ...first }) => {
    const count = toMs === first.ms ? 1 : Math.max(1, Math.round(lengthMs / stepMs));
    return Array.from({ length: count }, (_, nth) => ({
      ...first,
      ms: first.ms + ((toMs - first.ms) * nth) / count,
      startMs: first.startMs + (lengthMs * nth) / count,
    }));
  });
}

/** The moment at which the services lack the most members says the most. If they never lack any, the result does. */
function stillOf(briefs: readonly Brief[], stretches: readonly Stretch[]): Frame {
  let worst = { lacking: 0, apply: 0, ms: 0 };
  briefs.forEach((brief, apply) => {
    for (const { at, value, bound } of servicesOf(brief)) {
      value.forEach((healthy, point) => {
        const [from, to] = [Math.max(at[point], brief.fromMs), Math.min(at[point + 1] ?? brief.toMs, brief.toMs)];
        const lacking = bound - healthy;
        if (from < to && lacking > worst.lacking) worst = { lacking, apply, ms: (from + to) / 2 };
      });
    }
  });
  if (worst.lacking === 0) return stretches[stretches.length - 1];

  // A caption from a moment that is just as bad explains the picture.
  const isAsBad = ({ apply, ms }: Frame): boolean =>
    servicesOf(briefs[apply]).some((series) => series.bound - valueAt(series, ms) === worst.lacking);
  const { apply, ms } = worst;
  const caption = briefs[apply].captions.findLast(({ atMs }) => atMs <= ms) ?? null;
  return stretches.find((each) => each.isPointing && isAsBad(each)) ?? { apply, ms, caption, isPointing: false };
}

function servicesOf({ run }: Brief): Lane["series"] {
  const lanes = run.lanes.filter((lane) => !hasEnded(run, lane));
  return lanes.flatMap(({ series }) => series.filter(({ kind }) => kind === "healthy"));
}
