import { signal } from "@preact/signals";

/** The stored form is read by every later release: add fields, or raise the version. */
const VERSION = 1;
const PREFIX = "planground.lesson.";

/** Which lessons are solved: one storage key each, and in memory where storage is blocked or full. */
export class Progress {
  readonly #storage: () => Storage;
  readonly #solvedHere = signal<ReadonlySet<string>>(new Set());

  /** Takes a function, because merely reading `localStorage` throws where it is blocked. */
  constructor(storage: () => Storage = () => localStorage) {
    this.#storage = storage;
  }

  isSolved(name: string): boolean {
    if (this.#solvedHere.value.has(name)) return true;
    try {
      return JSON.parse(this.#storage().getItem(PREFIX + name) ?? "{}").solved === true;
    } catch {
      return false;
    }
  }

  solve(name: string): void {
    if (this.isSolved(name)) return;
    this.#solvedHere.value = new Set(this.#solvedHere.peek()).add(name);
    try {
      this.#storage().setItem(PREFIX + name, JSON.stringify({ version: VERSION, solved: true }));
    } catch {
      // It stays solved until the page closes.
    }
  }
}

export const progress = new Progress();
