// Decides whether a run meets a lesson's goal. The engine measures the figures, and this compares them.

import type { Run, Session } from "../../engine/session.ts";
import type { Measure, SettingsBlock } from "../../engine/wire.ts";
import type { Lesson } from "./lesson";

interface Check {
  text: string;
  met: boolean;
  /** The figure that the run has instead, if the condition asks for a fixed one. */
  actual?: string;
}

export interface Verdict {
  lesson: Lesson;
  /** The variant that comes closest. Absent if the one that the lesson names is gone. */
  variant?: string;
  checks: Check[];
  met: boolean;
}

/** A condition such as `duration <= 5m`, with the words that the learner sees for it. */
interface Condition {
  text: string;
  left: string;
  comparison: string;
  right: string;
}

const COMPARISONS: Record<string, (left: number | string, right: number | string) => boolean> = {
  "==": (left, right) => left === right,
  "<=": (left, right) => left <= right,
  ">=": (left, right) => left >= right,
};

/** `original` is the run of the lesson as it starts. Resolves to null if `run` is no longer the session's latest. */
export async function judge(lesson: Lesson, session: Session, run: Run, original: Run): Promise<Verdict | null> {
  const conditions = lesson.conditions.map(({ text, target }): Condition => {
    const [left, comparison, right] = target.split(" ");
    return { text, left, comparison, right };
  });
  const terms = conditions.flatMap(({ left, right }) => [left, right]);
  const measures = await session.measure(run, terms);
  if (!measures) return null;

  const verdicts: Verdict[] = [];
  for (const [lane, { name, status }] of run.lanes.entries()) {
    if (lesson.variant !== undefined && name !== lesson.variant) continue;

    // A variant that cannot run takes no time and destroys nothing, which is no achievement.
    const measureOf = (term: string): Measure | null =>
      status === "refused" ? null : measures[lane][terms.indexOf(term)];
    const checks = [
      ...conditions.map((condition) => check(condition, measureOf(condition.left), measureOf(condition.right))),
      { text: "The apply succeeds", met: status === "succeeded" },
      { text: "The simulated cloud is unchanged", met: hasSameCloud(run, lane, original) },
    ];
    verdicts.push({ lesson, variant: name, checks, met: checks.every(({ met }) => met) });
  }

  const metCount = ({ checks }: Verdict): number => checks.filter(({ met }) => met).length;
  const [closest] = verdicts.sort((a, b) => metCount(b) - metCount(a));
  return closest ?? { lesson, checks: conditions.map(({ text }) => ({ text, met: false })), met: false };
}

function check({ text, comparison }: Condition, left: Measure | null, right: Measure | null): Check {
  if (!left || !right) return { text, met: false };

  const met = COMPARISONS[comparison](left.number ?? left.text, right.number ?? right.text);
  const asksForFixedFigure = right.isLiteral && right.number !== null;
  return { text, met, actual: !met && asksForFixedFigure ? left.text : undefined };
}

/** A faster or more forgiving cloud would meet most goals, and would teach nothing. */
function hasSameCloud(run: Run, lane: number, original: Run): boolean {
  const cloud = writtenCloud(run, lane);
  return original.lanes.some((_, originalLane) => writtenCloud(original, originalLane) === cloud);
}

/** The cloud settings that scenario.hcl gives a lane, as one text that does not depend on their order. */
function writtenCloud({ controls }: Run, lane: number): string {
  const linesOf = ({ label, settings }: SettingsBlock): string[] =>
    settings
      .filter(({ origin }) => origin === "scenario" || origin === "variant")
      .map(({ name, text }) => `${label} ${name} ${text}`);

  const blocks = [...controls.cloud.filter(({ place }) => place), ...controls.variants[lane].cloud];
  return blocks.flatMap(linesOf).sort().join("\n");
}
