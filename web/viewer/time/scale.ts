// The horizontal scale of the timeline and the charts, which converts between simulated time and pixels.

import { clamp } from "../collections.ts";
import { formatCount } from "../format.ts";
import { textWidth } from "../surface/text.ts";
import type { Chart } from "./charts.ts";
import { CHART_NAME, ROW_LABEL } from "./context.ts";
import type { TimeLayout } from "./layout.ts";
import { chartName } from "./wording.ts";

const MIN_NAMES_WIDTH = 98;
const RIGHT_MARGIN = 14;

export interface TimeScale {
  /** Where time zero lies. The names of rows and charts stand to the left of it. */
  left: number;
  width: number;
  x(ms: number): number;
  ms(x: number): number;
}

/** `extraNamesWidth` widens the column of names. */
export function timeScale({ labels, charts, endMs }: TimeLayout, panelWidth: number, extraNamesWidth = 0): TimeScale {
  const widest = Math.max(0, ...labels.map((label) => textWidth(label, ROW_LABEL)), ...charts.map(captionWidth));
  const maxNamesWidth = Math.max(MIN_NAMES_WIDTH, panelWidth * 0.38);
  const left = Math.round(clamp(widest + 20 + extraNamesWidth, MIN_NAMES_WIDTH, maxNamesWidth));
  const width = Math.max(1, panelWidth - left - RIGHT_MARGIN);

  return { left, width, x: (ms) => left + (ms / endMs) * width, ms: (x) => clamp((x - left) / width, 0, 1) * endMs };
}

/** The room for a chart's name, and for the reading under it, which is two numbers with a few words between them. */
function captionWidth(chart: Chart): number {
  const wordsWidth = chart.kind === "healthy" ? 56 : 30;
  const readingWidth = wordsWidth + 15 * formatCount(Math.ceil(chart.max)).length;
  return Math.max(textWidth(chartName(chart), CHART_NAME), readingWidth);
}
