// What a lesson's buttons and links do to the scenario and its player.

import { batch } from "@preact/signals";
import type { LessonChange } from "../../engine";
import { selectionByAddress } from "../../viewer/selection.ts";
import { messageOf, type Runner } from "../workspace/runner";
import type { LessonProps } from "./host";

/** Brings up the files on which to work at the goal: the learner's attempt if there is one, and never an experiment. */
export function prepareForGoal(props: LessonProps): void {
  const { host, runner, lesson } = props;
  if (runner.lesson.hasOwnWork(lesson)) return;

  const applied = runner.lesson.appliedChange(lesson);
  if (host.resumeWork?.()) {
    host.notify("These are the files as you left them.");
  } else if (applied && applied !== lesson.solution) {
    void loadLessonFiles(props);
    host.notify(`The experiment “${applied.title}” was undone, so that you start from the lesson's files.`);
  }
}

export function startAgain(props: LessonProps): void {
  props.host.remember({ attempt: undefined });
  void loadLessonFiles(props);
}

/** Loads the lesson's files with this change and no other. Gives the runner that has them, once they have run. */
export async function loadLessonFiles(props: LessonProps, change?: LessonChange): Promise<Runner | undefined> {
  const { host, lesson } = props;
  const runner = props.runner.lesson.hasOwnWork(lesson) ? host.setWorkAside() : props.runner;
  runner?.lesson.load(lesson, change);
  await runner?.whenSettled();
  return runner;
}

/** Plays the story from its first apply. */
export function play(runner: Runner): void {
  runner.showChapter(null, ({ clock }) => {
    clock.seek(0);
    clock.autoplay();
  });
}

/** Plays the run where it can be seen. `root` is the document or the shadow root that shows it. */
export function watch(runner: Runner, root: ParentNode): void {
  play(runner);
  bringIntoView(root, ".pg-lanes");
}

/** Follows a `show:` link: pauses at its moment, and opens Why? for its address unless it has a caption. */
export async function show({ host, runner }: LessonProps, pointer: string, root: ParentNode): Promise<void> {
  const { viewer, session } = runner;
  const present = viewer.run.peek();
  const moment =
    present &&
    (await session.locate(present, pointer).catch((error: unknown) => {
      host.notify(`That link does not fit the present run. ${messageOf(error)}`);
    }));
  if (!moment) return;

  const { variant, apply, address, atMs } = moment;
  if (apply) {
    viewer.clock.pause();
    runner.showChapter({ variant, apply });
    await runner.whenSettled();
  }

  const picture = viewer.run.peek()?.picture;
  const hasCaption = viewer.captions.shown.peek().some((it) => it.atMs === atMs && it.address === address);
  batch(() => {
    viewer.clock.pause();
    viewer.clock.seek(atMs);
    viewer.activeVariant.value = variant;
    viewer.selection.value = address && picture && !hasCaption ? selectionByAddress(address, picture) : null;
    if (viewer.selection.peek()) host.showWhy();
  });

  viewer.graph.reset();
  bringIntoView(root, `.pg-lane[data-variant="${CSS.escape(variant)}"]`);
}

/** The document or the shadow root in which an event happened. */
export function rootOf({ currentTarget }: Event): ParentNode {
  return (currentTarget as Node).getRootNode() as ParentNode;
}

/** On a phone the runs are below the text. They may still be hidden, so this waits for the next frame. */
function bringIntoView(root: ParentNode, selector: string): void {
  requestAnimationFrame(() => root.querySelector(selector)?.scrollIntoView({ block: "nearest" }));
}
