import type { Origin } from "../../engine";

const WORDING: Record<string, [label: string, help: string]> = {
  parallelism: ["parallelism", "At most this many operations at once"],
  per: ["per attribute", "Count separately for each value of this attribute, such as vpc_id"],
  max_unavailable: ["max unavailable", "Instances that may be down at once: a number or a percentage"],
  max_surge: ["max surge", "Extra instances that may exist at once: a number or a percentage"],
  pause: ["pause", "Wait after an instance is healthy before the next one starts"],
  batch: ["in batches", "Start the next instances only when all of the last ones are healthy"],
  stock: ["stock Terraform", "Ignore the limits and rollouts written in the configuration"],
  dependencies: [
    "dependencies",
    "Whether an instance waits for whole resources, as in Terraform, or only for what it uses",
  ],
  order: ["start order", "Which ready operation takes a free slot"],
  dialect: ["dialect", "Whose rules to follow where Terraform and OpenTofu differ"],
  unknowns: ["unknown values", "legacy: as before Terraform 0.12, where a partly unknown list is wholly unknown"],
  latency: ["latency", "Time for any action that has none of its own"],
  create: ["create latency", "Time to create, such as 90s, 30s to 50s, or 40s, p95 90s"],
  update: ["update latency", "Time to update in place"],
  destroy: ["destroy latency", "Time to destroy"],
  read: ["read latency", "Time to read or refresh"],
  ready_after: ["ready after", "Time from created to healthy"],
  "rate_limit.per_second": ["rate limit /s", "Attempts a second; further ones are throttled"],
  "rate_limit.burst": ["burst", "Attempts allowed at once before the rate limit applies"],
  "retry.attempts": ["retry attempts", "Attempts in all, the first included"],
  "retry.delay": ["retry delay", "The first wait before a retry"],
  capacity: ["capacity", "More operations than this slow each other down"],
  timeout: ["timeout", "An operation fails after this long, retries included"],
  "fail.rate": ["failure rate", "The share of operations that fail, from 0 to 1"],
  quota: ["quota", "A create fails if this many objects exist"],
  forces_replacement: ["replaced by", 'Arguments whose change forces a replacement: ["image"]'],
};

export function labelOf(setting: string): string {
  return WORDING[setting]?.[0] ?? setting.replace(/[._]/g, " ");
}

export function helpFor(setting: string): string {
  return WORDING[setting] ? `${setting}: ${WORDING[setting][1]}` : setting;
}

/** For values that the scenario does not set itself. */
export const ORIGINS: Partial<Record<Origin, [badge: string, help: string]>> = {
  profile: ["profile", "From the built-in profile, which has a source for it. Change it to override it."],
  assumed: ["assumed", "The built-in profile assumes this; it has no source. Change it to override it."],
  configuration: ["in .tf", "Written in the configuration. Change it to override it in this variant."],
};
