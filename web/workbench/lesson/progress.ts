// Remembers how far the user has got in each lesson.

import { signal } from "@preact/signals";
import { STEPS, type Step } from "./state";

/** Every later release must read what is stored, so either only add fields, or raise this version. */
const VERSION = 1;
const PREFIX = "planground.lesson.";

export interface LessonRecord {
  solved?: true;
  step?: Step;
  /** The index of the answer that the learner chose. */
  guess?: number;
  /** The id of the draft that holds the learner's own work. */
  attempt?: string;
}

/** Each lesson has a key in local storage. If that is blocked or full, its record lasts until the page closes. */
export class LessonProgress {
  readonly #storage: () => Storage;
  readonly #unstored = new Map<string, LessonRecord>();
  /** Counts the changes, so that whatever has read a record is shown again. */
  readonly #revision = signal(0);

  /** This takes a function, because even reading `localStorage` throws where storage is blocked. */
  constructor(storage: () => Storage = () => localStorage) {
    this.#storage = storage;
  }

  isSolved(name: string): boolean {
    return this.of(name).solved === true;
  }

  of(name: string): LessonRecord {
    void this.#revision.value;
    return this.#unstored.get(name) ?? this.#read(name);
  }

  /** A field that is set to undefined is forgotten. */
  update(name: string, changes: LessonRecord): void {
    const old = this.#unstored.get(name) ?? this.#read(name);
    if (Object.entries(changes).every(([field, value]) => old[field as keyof LessonRecord] === value)) return;

    const record = { ...old, ...changes };
    try {
      this.#storage().setItem(PREFIX + name, JSON.stringify({ version: VERSION, ...record }));
      this.#unstored.delete(name);
    } catch {
      this.#unstored.set(name, record);
    }
    this.#revision.value = this.#revision.peek() + 1;
  }

  #read(name: string): LessonRecord {
    try {
      const { solved, step, guess, attempt } = JSON.parse(this.#storage().getItem(PREFIX + name) ?? "{}");
      return {
        solved: solved === true || undefined,
        step: STEPS.find((known) => known === step),
        guess: Number.isInteger(guess) ? guess : undefined,
        attempt: typeof attempt === "string" ? attempt : undefined,
      };
    } catch {
      return {};
    }
  }
}
