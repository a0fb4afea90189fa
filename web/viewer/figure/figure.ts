// Composes a figure, which is a picture that plays. It needs no browser, and the page's own code draws its parts.

import type { Run } from "../../engine/session.ts";
import type { EdgeKind } from "../../engine/wire.ts";
import { graphEntries, layOutLegend, timelineEntries } from "../export/legend.ts";
import { formatDuration } from "../format.ts";
import type { Size } from "../layout/types.ts";
import { looksIn } from "../looks.ts";
import { originOf } from "../readings.ts";
import type { Palette } from "../surface/palette.ts";
import { drawLine, drawRect } from "../surface/surface.ts";
import { drawFitted } from "../surface/text.ts";
import { INSET } from "../time/context.ts";
import { captionBar } from "./captions.ts";
import { clockBar } from "./clock-bar.ts";
import { lanesBar } from "./lanes.ts";
import { type Bar, fixed, type Layer, movedTo, NO_BAR } from "./layer.ts";
import { type Brief, briefsOf, type FigureOptions } from "./options.ts";
import { type Playback, playbackOf } from "./playback.ts";
import { applyLabel, hasEnded, storyBar } from "./story.ts";
import { COLOR_NAMES } from "./themes.ts";

const TITLE_HEIGHT = 36;

export interface Figure extends Size {
  title: string;
  /** The outcomes and the captions in words, for those who cannot see the picture. */
  description: string;
  /** The layers of each apply. They all have the figure's size. */
  applies: Layer[][];
  playback: Playback;
}

/** Plays the runs of one or more applies in a row. Throws a `FigureError` if the options do not suit them. */
export function composeFigure(runs: readonly Run[], options: FigureOptions = {}): Figure {
  const briefs = briefsOf(runs, options);
  const [{ width, title, run }] = briefs;
  const isStory = briefs.length > 1;
  const captions = captionBar(
    briefs.flatMap((brief) => brief.captions),
    width,
    run.lanes.length > 1,
  );

  const barsWith = (brief: Brief, spare: number): Bar[] =>
    barsOf(brief, [titleBar(brief), isStory ? storyBar(brief.run, width) : NO_BAR, captions], spare);
  const natural = briefs.map((brief) => barsWith(brief, 0));
  const height = Math.max(...natural.map(heightOf));
  const applies = natural.map((bars, nth) => {
    const spare = height - heightOf(bars);
    return stack(spare > 0 ? barsWith(briefs[nth], spare) : bars, { width, height });
  });

  const words = {
    title: title || (isStory ? "Simulated applies" : "A simulated apply"),
    description: describe(briefs),
  };
  return { width, height, ...words, applies, playback: playbackOf(briefs) };
}

/** The bars of one apply, from the top. */
function barsOf(brief: Brief, above: readonly Bar[], spare: number): Bar[] {
  const clock = clockBar(brief);

  // The legend lists the edges that are left after folding, and folding depends on the room that the legend leaves.
  const lanesAbove = (legend: Bar): ReturnType<typeof lanesBar> =>
    lanesBar(brief, brief.height === undefined ? undefined : brief.height - heightOf([...above, legend, clock]), spare);
  const first = lanesAbove(legendBar(brief, []));
  const legend = legendBar(brief, first.edgeKinds);
  const lanes =
    legend.height === legendBar(brief, []).height || brief.height === undefined ? first : lanesAbove(legend);

  return [...above, lanes, legend, clock].filter(({ height }) => height > 0);
}

function stack(bars: readonly Bar[], { width, height }: Size): Layer[] {
  const tops = bars.map((_, nth) => heightOf(bars.slice(0, nth)));
  return [
    fixed(({ surface, palette }) => drawRect(surface, { x: 0, y: 0, width, height }, { fill: palette.surface })),
    ...bars.flatMap((bar, nth) => movedTo(0, tops[nth], bar.layers)),
    fixed(({ surface, palette }) => {
      for (const y of tops.slice(1)) drawLine(surface, 0, y + 0.5, width, y + 0.5, { stroke: palette.line });
      drawRect(surface, { x: 0.5, y: 0.5, width: width - 1, height: height - 1 }, { stroke: palette.boxLine });
    }),
  ];
}

function heightOf(bars: readonly Bar[]): number {
  return bars.reduce((sum, { height }) => sum + height, 0);
}

function titleBar({ title, width }: Brief): Bar {
  if (title === "") return NO_BAR;
  const layer = fixed(({ surface, palette }) => {
    drawRect(surface, { x: 0, y: 0, width, height: TITLE_HEIGHT }, { fill: palette.sunken });
    const style = { size: 15, bold: true, color: palette.text };
    drawFitted(surface, title, INSET, TITLE_HEIGHT / 2, width - 2 * INSET, style);
  });
  return { height: TITLE_HEIGHT, layers: [layer] };
}

/** The glyphs and the bars have the same colours, so the bars are explained only where there is no graph. */
function legendBar({ run, views, width }: Brief, edgeKinds: readonly EdgeKind[]): Bar {
  const hasGraph = views.has("graph") || views.has("operations");
  if (!views.has("legend") || !(hasGraph || views.has("timeline"))) return NO_BAR;

  const looks = looksIn(run.lanes);
  const legendIn = (palette: Palette): ReturnType<typeof layOutLegend> => {
    const bars = timelineEntries(hasGraph ? [] : looks, palette);
    const entries = [
      ...(hasGraph ? graphEntries(looks, edgeKinds, palette) : []),
      ...(views.has("timeline") ? bars : []),
    ];
    return layOutLegend(entries, width, palette);
  };
  return {
    height: legendIn(COLOR_NAMES).height,
    layers: [fixed(({ surface, palette }) => legendIn(palette).draw(surface))],
  };
}

function describe(briefs: readonly Brief[]): string {
  if (briefs.length === 1) return `A simulated Terraform apply. ${describeApply(briefs[0])}`;
  const applies = briefs.map((brief) => `${applyLabel(brief.run)}: ${describeApply(brief)}`);
  return [`${briefs.length} simulated Terraform applies in a row.`, ...applies].join(" ");
}

function describeApply({ run, captions }: Brief): string {
  const outcomes = run.lanes
    .filter((lane) => !hasEnded(run, lane))
    .map((lane) => {
      const duration = lane.status === "refused" ? [] : [formatDuration(lane.summary.durationMs)];
      const facts = [...duration, lane.verdict.text, ...lane.doubts.map(({ brief }) => brief)];
      return `${lane.name} (${originOf(lane)}): ${facts.join(", ")}.`;
    });
  const said = captions.map(
    ({ atMs, variant, text }) => `At ${formatDuration(atMs)}${variant === null ? "" : ` in ${variant}`}: ${text}`,
  );
  return [...outcomes, ...said].join(" ");
}
