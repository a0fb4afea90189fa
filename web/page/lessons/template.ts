// Gives an author a lesson.md to start from.

import type { Run } from "../../engine";
import { formatDuration } from "../../viewer/format";
import { LESSON_FILE } from "../../workbench/workspace/workspace";
import type { Page } from "../session/page";

/** Opens the scenario's lesson.md. Unless that has a lesson already, it gets one whose figures are true of the run. */
export function startWriting(page: Page): void {
  const runner = page.opened.peek()?.runner;
  if (!runner) return;

  const { workspace } = runner;
  page.sourceHidden.value = false;
  if (runner.lesson.hasText.peek() && workspace.files.peek().has(LESSON_FILE)) {
    workspace.openPath.value = LESSON_FILE;
    return;
  }

  const text = [templateFor(runner.run.peek()), workspace.text(LESSON_FILE)].filter(Boolean).join("\n");
  workspace.put(new Map([[LESSON_FILE, text]]));
}

function templateFor(run: Run | null): string {
  const durations = (run?.story.variants ?? []).map(({ chapters }) => {
    const last = chapters[chapters.length - 1];
    return last.startsAtMs + last.durationMs;
  });
  const [first = 0] = durations;
  const [taken, twice, target] = [first, Math.max(2 * first, 1000), 0.8 * Math.min(first, ...durations)].map((ms) =>
    formatDuration(Math.round(ms)),
  );

  return `# Your title

Say here what the learner is looking at. You may delete any section.

## Predict

How long does the apply take in the first variant?

- [x] [${taken}](=duration)
- [ ] ${twice}

## Explain

Say why. A link can [point at a moment of the run](show:@duration).

## Goal

Make the apply faster.

- [Finishes within ${target}](=duration <= ${target})

## Hint

Say where to look.

## Solution

Say what to change. Then add the change as a code block that is marked \`diff main.tf\`, so that it can be checked.
`;
}
