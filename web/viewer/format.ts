/** A simulated time as Terraform prints it: `350ms`, `4.5s`, `1m12s`, `2h5m`. */
export function formatDuration(milliseconds: number): string {
  const rounded = Math.round(milliseconds);
  if (rounded === 0) return "0s";
  if (rounded < 1000) return `${rounded}ms`;
  if (rounded < 10_000) return `${Math.floor(rounded / 100) / 10}s`;
  const total = Math.floor(rounded / 1000);
  const part = (amount: number, unit: string): string => (amount > 0 ? `${amount}${unit}` : "");
  return part(Math.floor(total / 3600), "h") + part(Math.floor(total / 60) % 60, "m") + part(total % 60, "s");
}

const COUNTS = new Intl.NumberFormat("en-US");

export function formatCount(count: number): string {
  return COUNTS.format(count);
}

/** `1 operation`, `1,200 operations`. */
export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}
