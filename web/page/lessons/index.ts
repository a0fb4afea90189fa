// Adds the lessons to the page's menus.

import type { Collection } from "../extension";
import { LESSONS, LESSONS_ID, progress } from "./built-in";
import { startWriting } from "./template";

export const lessons: Collection = {
  id: LESSONS_ID,
  label: "Lessons",
  entries: LESSONS,
  labelOf: ({ name, title }, index) => `${index + 1}. ${title}${progress.isSolved(name) ? " ✓ solved" : ""}`,
  resumes: ({ name }) => progress.of(name).attempt,
  action: {
    label: "Write your own lesson",
    detail: "Makes the open scenario a lesson, which you can share as a link.",
    perform: startWriting,
  },
};
