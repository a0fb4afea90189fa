// The labels and the tooltips of the settings.

import type { Origin } from "../../engine";

const WORDING: Record<string, { label: string; help: string }> = {
  parallelism: { label: "parallelism", help: "At most this many operations run at the same time." },
  per: {
    label: "per attribute",
    help: "Applies the limit separately to each value of this attribute, such as vpc_id.",
  },
  max_unavailable: {
    label: "max unavailable",
    help: "How many instances may be down at the same time, as a number or a percentage.",
  },
  max_surge: {
    label: "max surge",
    help: "How many extra instances may exist at the same time, as a number or a percentage.",
  },
  pause: { label: "pause", help: "How long to wait after an instance is healthy, before changing the next one." },
  batch: { label: "in batches", help: "Starts the next instances only when all the previous ones are healthy." },
  stock: {
    label: "stock Terraform",
    help: "Ignores the limits and rollouts in the .tf files, to show what today's Terraform would do.",
  },
  dependencies: {
    label: "dependencies",
    help: "Whether an instance waits for every instance of a resource that it refers to, as in Terraform, or only for those that it uses.",
  },
  order: { label: "start order", help: "Which of the ready operations starts first when a parallelism slot is free." },
  dialect: { label: "dialect", help: "Whether to follow Terraform or OpenTofu where the two differ." },
  unknowns: {
    label: "unknown values",
    help: "With legacy, one unknown element makes a whole list unknown, as it did before Terraform 0.12.",
  },
  latency: { label: "latency", help: "How long an operation takes, unless its action has a time of its own." },
  create: {
    label: "create latency",
    help: 'How long a create takes. Type a time such as "90s", a range such as "30s to 50s", or a median and a 95th percentile such as "40s, p95 90s", without the quotes.',
  },
  update: { label: "update latency", help: "How long an update in place takes." },
  destroy: { label: "destroy latency", help: "How long a destroy takes." },
  read: { label: "read latency", help: "How long it takes to read a data source or to refresh a resource." },
  ready_after: { label: "ready after", help: "How long a new object takes to become healthy after it is created." },
  "rate_limit.per_second": {
    label: "rate limit /s",
    help: "How many requests the cloud accepts each second. It throttles any more.",
  },
  "rate_limit.burst": {
    label: "burst",
    help: "How many requests the cloud accepts at once, before the rate limit applies.",
  },
  "retry.attempts": {
    label: "retry attempts",
    help: "How often the provider tries an operation, including the first time.",
  },
  "retry.delay": { label: "retry delay", help: "How long the provider waits before its first retry." },
  capacity: {
    label: "capacity",
    help: "How many operations the cloud can run at full speed. If more are running, they all slow down.",
  },
  timeout: {
    label: "timeout",
    help: "An operation fails if it has not finished after this long, including its retries.",
  },
  "fail.rate": { label: "failure rate", help: "The fraction of operations that fail, from 0 to 1." },
  quota: { label: "quota", help: "A create fails if this many objects exist already." },
  forces_replacement: {
    label: "replaced by",
    help: 'The arguments that force a replacement when they change, such as ["image"].',
  },
};

export function labelOf(setting: string): string {
  return WORDING[setting]?.label ?? setting.replace(/[._]/g, " ");
}

export function helpFor(setting: string): string {
  return WORDING[setting] ? `${setting}: ${WORDING[setting].help}` : setting;
}

/** The badge beside a value that scenario.hcl does not set itself, and the badge's tooltip. */
export const ORIGINS: Partial<Record<Origin, [badge: string, help: string]>> = {
  profile: [
    "profile",
    "This value comes from planground's built-in profile of the provider, which has a source for it. You can override it here.",
  ],
  assumed: [
    "assumed",
    "This value is an estimate in planground's built-in profile of the provider, and was not measured. You can override it here.",
  ],
  configuration: [
    "in .tf",
    "This value is written in the .tf files. Changing it here overrides it in this variant only.",
  ],
};
