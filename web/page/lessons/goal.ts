import type { Run } from "../../engine/session.ts";
import type { SettingsBlock } from "../../engine/wire.ts";
import { formatDuration } from "../../viewer/format.ts";
import type { Lesson } from "./lesson";
import { evaluate, type Value } from "./measure";

interface Check {
  text: string;
  met: boolean;
  /** What the run has instead, where a figure says it. */
  actual?: string;
}

export interface Verdict {
  /** The variant that comes closest. Absent if the one that the lesson names is gone. */
  variant?: string;
  checks: Check[];
  met: boolean;
}

const COMPARISONS: Record<string, (left: number | string, right: number | string) => boolean> = {
  "==": (left, right) => left === right,
  "<=": (left, right) => left <= right,
  ">=": (left, right) => left >= right,
};

/** Holds a run to a lesson's goal. `original` is the run of the lesson as it starts. */
export function judge(lesson: Lesson, run: Run, original: Run): Verdict {
  const verdicts = run.lanes.flatMap(({ name, status }, index): Verdict[] => {
    if (lesson.variant !== undefined && name !== lesson.variant) return [];
    const checks = lesson.conditions.map(({ text, target }) =>
      // A refused lane takes no time and destroys nothing, which is no achievement.
      status === "refused" ? { text, met: false } : { text, ...check(target, run, index) },
    );
    checks.push(
      { text: "The apply succeeds", met: status === "succeeded" },
      { text: "The simulated cloud is unchanged", met: hasSameCloud(run, index, original) },
    );
    return [{ variant: name, checks, met: checks.every(({ met }) => met) }];
  });
  const score = ({ checks }: Verdict): number => checks.filter(({ met }) => met).length;
  const [closest] = verdicts.sort((a, b) => score(b) - score(a));
  return closest ?? { checks: lesson.conditions.map(({ text }) => ({ text, met: false })), met: false };
}

function check(condition: string, run: Run, index: number): Omit<Check, "text"> {
  const [term, comparison, wanted] = condition.split(" ");
  const [left, right] = [evaluate(term, run, index), evaluate(wanted, run, index)];
  const met = left !== undefined && right !== undefined && COMPARISONS[comparison](left, right);
  return { met, actual: met ? undefined : describe(left, wanted) };
}

function describe(value: Value, wanted: string): string | undefined {
  if (typeof value !== "number" || !/^\d/.test(wanted)) return undefined;
  return /\D$/.test(wanted) ? formatDuration(value) : String(value);
}

/** A faster or kinder cloud would meet most goals, and teach nothing. */
function hasSameCloud(run: Run, index: number, original: Run): boolean {
  const written = (blocks: SettingsBlock[]): string =>
    blocks
      .flatMap(({ label, settings }) =>
        settings
          .filter(({ origin }) => origin === "scenario" || origin === "variant")
          .map(({ name, text }) => `${label} ${name} ${text}`),
      )
      .sort()
      .join("\n");
  const cloudOf = ({ controls }: Run, lane: number): string =>
    written([...controls.cloud.filter(({ place }) => place), ...controls.variants[lane].cloud]);
  return original.lanes.some((_, lane) => cloudOf(original, lane) === cloudOf(run, index));
}
