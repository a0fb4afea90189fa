// The built-in lessons, which are the folders of web/lessons.

import { LessonProgress } from "../../workbench/lesson/progress";
import { LESSON_FILE } from "../../workbench/workspace/workspace";
import type { CollectionEntry } from "../extension";
import { readFolders } from "../folders";

export const LESSONS_ID = "lessons";

const sources = import.meta.glob<string>("../../lessons/*/**", { query: "?raw", import: "default", eager: true });

/** The `order` in its front matter. The menu needs it before the engine has loaded. */
export function orderOf({ files }: CollectionEntry): number {
  return Number(/^order: *(\d+)/m.exec(String(files.get(LESSON_FILE)))?.[1]);
}

export const LESSONS: readonly CollectionEntry[] = readFolders(sources, "../../lessons/").sort(
  (a, b) => orderOf(a) - orderOf(b),
);

/** A built-in lesson's record is stored under its name, and any other lesson's under its id. */
export const progress = new LessonProgress();
