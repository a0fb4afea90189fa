import type { Setting, SettingValue } from "../../engine";
import { formatDuration } from "../../viewer";

/** How a slider's positions, `least` to `most` in whole steps, stand for a setting's values. */
export interface Scale {
  least: number;
  most: number;
  positionOf(value: number | null): number;
  /** Null takes the setting away. */
  valueAt(position: number): number | null;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const DURATIONS = [
  ...[0, 100, 250, 500],
  ...[1, 2, 3, 5, 10, 15, 20, 30, 45, 60, 90].map((seconds) => seconds * SECOND),
  ...[2, 3, 5, 10, 15, 20, 30, 45, 60].map((minutes) => minutes * MINUTE),
];
const NUMBERS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100];
const COUNTS = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25, 50, 100, 200];
const SHARES = [0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1];
const FACTORS = [1, 1.5, 2, 3, 4];

/** Settings whose absence means "no bound", which therefore lies past the greatest value. */
const UNBOUNDED = new Set(["rate_limit.per_second", "capacity", "quota", "timeout"]);
const MOST_STEPS = 100;

/** `size` is how many instances the setting's block selects: more slots or places than that change nothing. */
export function scaleOf(setting: Setting, size: number): Scale | undefined {
  const { name, kind, number } = setting;
  const current = number ?? 0;
  if (kind === "percent") return linear(name.startsWith("max_") ? 0 : 1, 100);
  if (name === "parallelism") return linear(1, Math.max(current, Math.min(size, MOST_STEPS), 2));
  if (name === "max_unavailable" || name === "max_surge") {
    return linear(0, Math.max(current, Math.min(size, MOST_STEPS), 1));
  }
  if (kind === "count") return stepped(COUNTS, setting);
  if (kind === "duration") return stepped(/timeout|window/.test(name) ? DURATIONS.slice(1) : DURATIONS, setting);
  if (kind !== "number") return undefined;
  return stepped(name === "fail.rate" ? SHARES : name === "retry.factor" ? FACTORS : NUMBERS, setting);
}

function linear(least: number, most: number): Scale {
  return { least, most, positionOf: (value) => value ?? least, valueAt: (position) => position };
}

function stepped(values: readonly number[], { name }: Setting): Scale {
  const stops: readonly (number | null)[] = UNBOUNDED.has(name) ? [...values, null] : values;
  const nearest = (value: number): number =>
    values.reduce((best, stop, index) => (Math.abs(stop - value) < Math.abs(values[best] - value) ? index : best), 0);
  return {
    least: 0,
    most: stops.length - 1,
    positionOf: (value) => (value === null ? Math.max(0, stops.indexOf(null)) : nearest(value)),
    valueAt: (position) => stops[position],
  };
}

/** A slider's value as it is shown and as it is written. */
export function sliderValue({ kind }: Setting, value: number): { text: string; value: SettingValue } {
  if (kind === "duration") return { text: formatDuration(value), value: { durationMs: value } };
  if (kind === "percent") return { text: `${value}%`, value: { text: `${value}%` } };
  return { text: String(value), value: { number: value } };
}

/** What the user typed in a setting's field: a number, HCL such as a list, or else text that needs no quotes. */
export function typedValue(typed: string, kind?: Setting["kind"]): SettingValue {
  // A distribution can be typed as it is shown.
  const [, first, joint, second] = (kind === "duration" && /^([\w.]+)( to |,? p95 )([\w.]+)$/.exec(typed)) || [];
  if (joint === " to ") return { hcl: `{ min = "${first}", max = "${second}" }` };
  if (joint) return { hcl: `{ median = "${first}", p95 = "${second}" }` };
  const isNumber = /^-?\d+(\.\d+)?$/.test(typed);
  if (isNumber && kind === "duration") return { text: `${typed}s` };
  if (isNumber && kind === "text") return { text: typed };
  return isNumber || /^([[{"]|(true|false|null)$)/.test(typed) ? { hcl: typed } : { text: typed };
}
