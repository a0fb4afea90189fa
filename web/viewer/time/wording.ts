import type { Series, SeriesKind } from "../../engine/wire.ts";
import { formatCount } from "../format.ts";
import { valueAt } from "../readings.ts";

const KINDS: Record<SeriesKind, { unit: string; bound: string }> = {
  healthy: { unit: "healthy", bound: "needs" },
  inFlight: { unit: "in flight", bound: "limit" },
  limit: { unit: "in flight", bound: "limit" },
  tokens: { unit: "tokens", bound: "burst" },
};

/** `etcd healthy`, `aws tokens`, `in flight` */
export function chartName({ kind, label }: Pick<Series, "kind" | "label">): string {
  return `${label.replace(/^provider\./, "")} ${KINDS[kind].unit}`.trim();
}

/** `3 of 10`, or for a service `1, needs 2` */
export function chartReading(series: Series, ms: number): string {
  const value = formatCount(Math.floor(valueAt(series, ms) + 1e-6));
  return series.kind === "healthy" ? `${value}, ${chartBound(series)}` : `${value} of ${formatCount(series.bound)}`;
}

/** `needs 2` */
export function chartBound({ kind, bound }: Series): string {
  return `${KINDS[kind].bound} ${formatCount(bound)}`;
}
