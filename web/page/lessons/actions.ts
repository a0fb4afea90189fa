// What a lesson's buttons and links do to the page.

import { batch } from "@preact/signals";
import { selectionByAddress } from "../../viewer/selection.ts";
import type { Runner } from "../../workbench/workspace/runner";
import type { Files } from "../../workbench/workspace/workspace";
import type { Page } from "../session/page";
import { entryRoute } from "../session/route";
import { LESSONS_ID, type Lesson, withDiffs } from "./lesson";
import type { Diff } from "./sections";

/** Whether the open files are exactly these. */
export function hasFiles({ workspace }: Runner, wanted: Files): boolean {
  const files = workspace.files.value;
  return files.size === wanted.size && [...wanted].every(([path, text]) => files.get(path) === text);
}

/**
 * Loads the lesson's files with these diffs and no other change. If the learner has written something of their own,
 * that stays behind in its draft.
 */
export async function loadLessonFiles(page: Page, lesson: Lesson, diffs: readonly Diff[]): Promise<Runner | undefined> {
  const opened = (): Runner | undefined => page.opened.peek()?.runner;
  const knownDiffs = [[], lesson.solution.diffs, ...lesson.explain.subsections.map((section) => section.diffs)];
  const current = opened();
  if (current && !knownDiffs.some((known) => hasFiles(current, withDiffs(lesson.files, known)))) {
    page.go(entryRoute(LESSONS_ID, lesson.name));
    page.notify("info", "Your own changes are kept as a draft, under Open › Drafts.");
  }

  const runner = opened();
  if (!runner) return undefined;

  const { workspace } = runner;
  // Changes that share a gesture are one step of undo.
  const gesture = {};
  batch(() => {
    for (const [path, text] of withDiffs(lesson.files, diffs)) {
      if (text === workspace.text(path)) continue;
      if (diffs.some(({ file }) => file === path)) workspace.openPath.value = path;
      workspace.rewrite(path, String(text), gesture);
    }
  });

  await runner.whenSettled();
  return runner;
}

export function play({ viewer }: Runner): void {
  viewer.clock.seek(0);
  viewer.clock.autoplay();
  bringIntoView(".page-results");
}

/** Reads the target of a `show:` link, which has the form `VARIANT/ADDRESS@TIME`. */
export function parseShowTarget(target: string): { variant: string; address: string; time: string } {
  const [variant, address, time] = target.split(/[/@]/);
  return { variant, address, time };
}

/** Follows a `show:` link: pauses at its moment, and opens Why? for its instance. */
export async function show(page: Page, { viewer, session }: Runner, target: string): Promise<void> {
  const { variant, address, time } = parseShowTarget(target);
  const run = viewer.run.peek();
  const measures = run && (await session.measure(run, [time]));
  if (!run || !measures) return;

  batch(() => {
    viewer.clock.pause();
    viewer.clock.seek(measures[0][0]?.number ?? 0);
    viewer.activeVariant.value = variant;
    viewer.selection.value = selectionByAddress(address, run.picture);
    page.resultTab.value = "why";
  });

  viewer.graph.reset();
  bringIntoView(`.pg-lane[data-variant="${CSS.escape(variant)}"]`);
}

/** On a phone the runs are below the text. They may still be hidden, so this waits for the next frame. */
function bringIntoView(selector: string): void {
  requestAnimationFrame(() => document.querySelector(selector)?.scrollIntoView({ block: "nearest" }));
}
