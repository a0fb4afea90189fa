import type { Series, SeriesKind } from "../../engine/wire.ts";
import { formatCount } from "../format.ts";
import { shortType } from "../names.ts";
import { valueAt } from "../readings.ts";

const UNITS: Record<SeriesKind, string> = {
  healthy: "healthy",
  inFlight: "in flight",
  limit: "in flight",
  tokens: "tokens",
};

/** `etcd healthy`, `aws tokens`, `in flight` */
export function chartName({ kind, label }: Pick<Series, "kind" | "label">): string {
  const subject = kind === "healthy" ? label : shortType(label).replace(/^provider\./, "");
  return `${subject} ${UNITS[kind]}`.trim();
}

/** `3 of 10`, or for a service `1, needs 2`. A lane lacks the series of a limit that only others have. */
export function chartReading(series: Series | undefined, ms: number): string {
  if (!series) return "none here";
  const [value, bound] = [Math.floor(valueAt(series, ms) + 1e-6), series.bound].map(formatCount);
  return series.kind === "healthy" ? `${value}, needs ${bound}` : `${value} of ${bound}`;
}

/** In place of a reading, for a picture of the whole run. */
export function chartSummary(series: Series | undefined): string {
  if (!series) return chartReading(series, 0);
  const bound = formatCount(series.bound);
  if (series.kind === "healthy") return `needs ${bound}`;
  if (series.kind === "tokens") return `burst ${bound}`;
  return `peak ${formatCount(series.value.reduce((a, b) => Math.max(a, b), 0))} of ${bound}`;
}
