import { expect, test } from "vitest";
import { LessonProgress } from "./progress";

test("progress is stored, and lasts for the visit where storage is blocked", () => {
  const items = new Map([["planground.lesson.damaged", "{"]]);
  const storage = () => ({ getItem: (key) => items.get(key) ?? null, setItem: (key, text) => items.set(key, text) });
  // This is what the first release stored.
  items.set("planground.lesson.cycles", '{"version":1,"solved":true}');
  new LessonProgress(storage).update("cycles", { step: "goal", guess: 0, attempt: "abc" });
  const later = new LessonProgress(storage);
  expect(later.of("cycles")).toEqual({ solved: true, step: "goal", guess: 0, attempt: "abc" });
  expect(["cycles", "rolling", "damaged"].map((name) => later.isSolved(name))).toEqual([true, false, false]);

  const blocked = new LessonProgress(() => {
    throw new Error("blocked");
  });
  blocked.update("cycles", { solved: true });
  expect(blocked.isSolved("cycles")).toBe(true);
});
