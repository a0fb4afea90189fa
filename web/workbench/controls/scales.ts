// Which values the positions of a setting's slider stand for.

import type { Setting, SettingValue } from "../../engine";
import { formatDuration } from "../../viewer";

/** A slider's positions are the whole numbers from `first` to `last`. */
export interface Scale {
  first: number;
  last: number;
  positionOf(value: number | null): number;
  /** Null stands for taking the setting away. */
  valueAt(position: number): number | null;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const POSITIVE_DURATIONS = [
  ...[100, 250, 500],
  ...[1, 2, 3, 5, 10, 15, 20, 30, 45, 60, 90].map((seconds) => seconds * SECOND),
  ...[2, 3, 5, 10, 15, 20, 30, 45, 60].map((minutes) => minutes * MINUTE),
];
const DURATIONS = [0, ...POSITIVE_DURATIONS];
const NUMBERS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100];
const COUNTS = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25, 50, 100, 200];
const FAILURE_RATES = [0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1];
const RETRY_FACTORS = [1, 1.5, 2, 3, 4];

/** Leaving out one of these settings means that there is no bound. So "none" comes after the slider's highest value. */
const BOUNDS = new Set(["rate_limit.per_second", "capacity", "quota", "timeout"]);
/** A slider that counts instances goes no higher than this, unless its value already does. */
const MAX_COUNTED = 100;

/**
 * Gives nothing for a setting that has no slider. `instanceCount` is how many instances the setting's block selects,
 * since a parallelism or a rollout that is larger than that changes nothing.
 */
export function scaleOf(setting: Setting, instanceCount: number): Scale | undefined {
  const { name, kind, number } = setting;
  const highest = Math.max(number ?? 0, Math.min(instanceCount, MAX_COUNTED));

  if (kind === "percent") return linear(0, 100);
  if (name === "parallelism") return linear(1, Math.max(highest, 2));
  if (name === "max_unavailable" || name === "max_surge") return linear(0, Math.max(highest, 1));
  if (name === "fail.rate") return stepped(FAILURE_RATES, setting);
  if (name === "retry.factor") return stepped(RETRY_FACTORS, setting);

  if (kind === "count") return stepped(COUNTS, setting);
  if (kind === "number") return stepped(NUMBERS, setting);
  if (kind === "duration") return stepped(setting.mustBePositive ? POSITIVE_DURATIONS : DURATIONS, setting);
  return undefined;
}

/** A scale on which each position is its own value. */
function linear(first: number, last: number): Scale {
  return { first, last, positionOf: (value) => value ?? first, valueAt: (position) => position };
}

/** A scale with one position for each of these values. Any other value is shown at the nearest one. */
function stepped(values: readonly number[], { name }: Setting): Scale {
  const stops = BOUNDS.has(name) ? [...values, null] : values;
  const positionOf = (value: number | null): number => {
    if (value === null) return BOUNDS.has(name) ? values.length : 0;
    const distances = values.map((stop) => Math.abs(stop - value));
    return distances.indexOf(Math.min(...distances));
  };
  return { first: 0, last: stops.length - 1, positionOf, valueAt: (position) => stops[position] };
}

/** A slider's value as the edit that writes it, and as the text to show until the engine has answered. */
export function sliderValue({ kind }: Setting, value: number): { text: string; value: SettingValue } {
  if (kind === "duration") return { text: formatDuration(value), value: { durationMs: value } };
  if (kind === "percent") return { text: `${value}%`, value: { text: `${value}%` } };
  return { text: String(value), value: { number: value } };
}
