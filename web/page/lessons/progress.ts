// Remembers which lessons the user has solved.

import { signal } from "@preact/signals";

/** Every later release must read what is stored, so either only add fields, or raise this version. */
const VERSION = 1;
const PREFIX = "planground.lesson.";

/**
 * Each solved lesson has a key in local storage. If that is blocked or full, it is remembered until the page closes.
 */
export class LessonProgress {
  readonly #storage: () => Storage;
  readonly #solvedThisVisit = signal<ReadonlySet<string>>(new Set());

  /** This takes a function, because even reading `localStorage` throws where storage is blocked. */
  constructor(storage: () => Storage = () => localStorage) {
    this.#storage = storage;
  }

  isSolved(name: string): boolean {
    if (this.#solvedThisVisit.value.has(name)) return true;
    try {
      return JSON.parse(this.#storage().getItem(PREFIX + name) ?? "{}").solved === true;
    } catch {
      return false;
    }
  }

  solve(name: string): void {
    if (this.isSolved(name)) return;
    this.#solvedThisVisit.value = new Set(this.#solvedThisVisit.peek()).add(name);
    try {
      this.#storage().setItem(PREFIX + name, JSON.stringify({ version: VERSION, solved: true }));
    } catch {
      // It stays solved until the page closes.
    }
  }
}

export const progress = new LessonProgress();
