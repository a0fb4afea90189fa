// What the lesson's panel needs from the page or the embed that shows it.

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Runner } from "../workspace/runner";
import type { LessonRecord } from "./progress";
import type { OpenLesson } from "./state";

export interface LessonHost {
  /** The title to show if neither the lesson nor the scenario has one. */
  title: string;
  /** Whether the lesson is known to pass its check, as the built-in ones are. */
  isChecked?: boolean;
  /** Shown above the title. */
  navigation?: ComponentChildren;
  /** What follows the word "Solved". */
  farewell?: string;
  next?: { title: string; open: () => void };

  /** How far the learner had got. */
  record: LessonRecord;
  remember(changes: LessonRecord): void;

  /** The panel sets this while the runs would give the answer away. */
  hidesRuns: Signal<boolean>;
  notify(text: string): void;
  showWhy(): void;
  /** Keeps the learner's own work safe before the lesson replaces it. Gives the runner on which to go on. */
  setWorkAside(): Runner | undefined;
  /** Brings back the work that was set aside, if there is any, and says whether there was. */
  resumeWork?(): boolean;
}

export interface LessonProps {
  host: LessonHost;
  runner: Runner;
  lesson: OpenLesson;
}
