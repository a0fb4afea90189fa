// What a figure can be asked to show, and the checks of those choices against a run.

import type { Run } from "../../engine/session.ts";
import type { Caption, Lane } from "../../engine/wire.ts";
import { clamp } from "../collections.ts";
import { formatDuration } from "../format.ts";
import { canShowOperations } from "../graph/operations.ts";
import { applyLabel, hasEnded } from "./story.ts";

export const FIGURE_VIEWS = ["graph", "operations", "timeline", "charts", "legend"] as const;
export type FigureView = (typeof FIGURE_VIEWS)[number];
export const DEFAULT_VIEWS: readonly FigureView[] = ["graph", "timeline", "charts", "legend"];

export type FigureTheme = "auto" | "light" | "dark";

/** The usual width is about that of a README's column, where the figure is then shown without scaling. */
const WIDTH = { least: 360, usual: 840, most: 4000 };
const MAX_HEIGHT = 4000;
/** Unless a speed is chosen, the span plays in about this much real time. A story of many applies takes longer. */
const USUAL_PLAY_MS = { least: 12_000, forEachApply: 5000, most: 120_000 };
const SLOWEST_USUAL_SPEED = 0.1;
const MAX_PLAY_MS = 300_000;

/** docs/figures.md describes these. */
export interface FigureOptions {
  variants?: readonly string[];
  views?: readonly FigureView[];
  width?: number;
  height?: number;
  speed?: number;
  fromMs?: number;
  toMs?: number;
  title?: string;
  captions?: boolean;
}

/** The options for one apply, with their defaults filled in. `run` has only the chosen variants. */
export interface Brief {
  run: Run;
  views: ReadonlySet<FigureView>;
  width: number;
  height: number | undefined;
  speed: number;
  fromMs: number;
  toMs: number;
  /** The end of the lanes that play, whatever the span. */
  endMs: number;
  title: string;
  captions: readonly Caption[];
}

/** The options do not suit the run. The message says what to change. */
export class FigureError extends Error {}

/** Gives a brief for each of the applies in which the chosen variants take part. */
export function briefsOf(applies: readonly Run[], options: FigureOptions): Brief[] {
  const runs = chosenRuns(applies, options.variants);
  const [width, height] = [options.width ?? WIDTH.usual, options.height ?? undefined];
  if (width < WIDTH.least || width > WIDTH.most) {
    throw new FigureError(`The width must be from ${WIDTH.least} to ${WIDTH.most} pixels, and it is ${width}.`);
  }
  if (height !== undefined && height > MAX_HEIGHT) {
    throw new FigureError(`The height can be at most ${MAX_HEIGHT} pixels, and it is ${height}.`);
  }

  if (runs.length > 1 && (options.fromMs ?? options.toMs ?? null) !== null) {
    throw new FigureError("A span of time is counted within one apply, so choose the apply too.");
  }

  const spans = runs.map((run) => spanOf(run, options));
  const views = chosenViews(runs, options.views ?? DEFAULT_VIEWS);
  const speed = speedOf(spans, options.speed);
  const title = options.title ?? titleOf(runs);
  return runs.map((run, nth) => {
    const captions = options.captions === false ? [] : captionsIn(run, spans[nth]);
    return { run, views: viewsFor(run, views), width, height, speed, title, captions, ...spans[nth] };
  });
}

type Span = Pick<Brief, "fromMs" | "toMs" | "endMs">;

/** A figure of one apply of a story says which that is. */
function titleOf(runs: readonly Run[]): string {
  return [runs[0].title, runs.length === 1 && applyLabel(runs[0])].filter(Boolean).join(": ");
}

function captionsIn({ lanes, captions }: Run, { fromMs, toMs }: Span): Caption[] {
  const isShown = (variant: string | null): boolean => variant === null || lanes.some(({ name }) => name === variant);
  return captions.filter(({ atMs, variant }) => fromMs <= atMs && atMs <= toMs && isShown(variant));
}

function laneNamed({ lanes }: Run, name: string): Lane {
  const lane = lanes.find((each) => each.name === name);
  if (lane) return lane;
  throw new FigureError(`There is no variant "${name}". Choose from: ${lanes.map((each) => each.name).join(", ")}.`);
}

function chosenRuns(applies: readonly Run[], names: readonly string[] | undefined): Run[] {
  if (names?.length === 0) throw new FigureError("Choose at least one variant.");
  const narrowed = applies.map((run) => {
    const lanes = names ? [...new Set(names)].map((name) => laneNamed(run, name)) : run.lanes;
    return { ...run, lanes, endMs: Math.max(...lanes.map(({ endMs }) => endMs)) };
  });

  const runs = narrowed.filter((run) => run.lanes.some((lane) => !hasEnded(run, lane)));
  if (runs.length === 0) throw new FigureError("The chosen variants have no such apply. Choose an earlier one.");

  if (runs.every(({ lanes }) => lanes.every(({ status }) => status === "refused"))) {
    const [{ name, diagnostics }] = runs[0].lanes;
    const reasons = diagnostics.slice(0, 1).flatMap(({ summary, detail }) => [`${summary}.`, detail]);
    throw new FigureError([`The variant "${name}" cannot run, so there is nothing to play.`, ...reasons].join(" "));
  }
  return runs;
}

function chosenViews(runs: readonly Run[], views: readonly FigureView[]): Set<FigureView> {
  const unknown = views.find((view) => !FIGURE_VIEWS.includes(view));
  if (unknown !== undefined) {
    throw new FigureError(`There is no view "${unknown}". Choose from: ${FIGURE_VIEWS.join(", ")}.`);
  }
  if (views.includes("operations") && !runs.some(({ lanes }) => canShowOperations(lanes))) {
    throw new FigureError("This run has no operations, or too many to draw as a graph. Choose the graph of resources.");
  }
  return new Set(views);
}

/** In a story, an apply whose operations cannot be drawn shows its resources instead. */
function viewsFor({ lanes }: Run, views: ReadonlySet<FigureView>): ReadonlySet<FigureView> {
  return canShowOperations(lanes) ? views : new Set([...views].map((view) => (view === "operations" ? "graph" : view)));
}

function spanOf(run: Run, options: FigureOptions): Span {
  const endMs = Math.max(...run.lanes.map((lane) => (hasEnded(run, lane) ? 0 : lane.endMs)));
  const [fromMs, toMs] = [options.fromMs ?? 0, Math.min(options.toMs ?? endMs, endMs)];
  if (fromMs > 0 && fromMs >= endMs) {
    throw new FigureError(
      `The span starts at ${formatDuration(fromMs)}, but the run ends at ${formatDuration(endMs)}.`,
    );
  }
  if (endMs > 0 && toMs <= fromMs) {
    throw new FigureError(`The span must end after its start, which is at ${formatDuration(fromMs)}.`);
  }
  return { fromMs, toMs, endMs };
}

/** All applies play at one speed, so that their lengths can be compared. */
function speedOf(spans: readonly Span[], chosen: number | undefined): number {
  const spanMs = spans.reduce((sum, { fromMs, toMs }) => sum + toMs - fromMs, 0);
  const usualMs = clamp(spans.length * USUAL_PLAY_MS.forEachApply, USUAL_PLAY_MS.least, USUAL_PLAY_MS.most);
  const speed = chosen ?? Math.max(SLOWEST_USUAL_SPEED, Number((spanMs / usualMs).toPrecision(2)));
  if (spanMs / speed > MAX_PLAY_MS) {
    throw new FigureError(
      `At that speed the figure would play for ${formatDuration(spanMs / speed)}, and the limit is ` +
        `${formatDuration(MAX_PLAY_MS)}. Choose a higher speed or a shorter span.`,
    );
  }
  return speed;
}
