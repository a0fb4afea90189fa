// The undo history of a workspace.

import { signal } from "@preact/signals";
import type { Content } from "./workspace";

/** The contents of some files, by path. The content is undefined for a file that does not exist. */
export type Versions = ReadonlyMap<string, Content | undefined>;

/** The files that a step changes, and the file to show, either before or after that step. */
export interface Snapshot {
  versions: Versions;
  openPath: string;
}

/** What one press of Undo takes back. */
export interface Step {
  /** Completes "Undo …", as in "deleting main.tf". */
  label: string;
  before: Snapshot;
  after: Snapshot;
}

/** Steps hold whole versions of files, so the oldest are dropped once they add up to this many characters or bytes. */
const MAX_TOTAL_SIZE = 100_000_000;
/** This many steps stay however large their files are. */
const MIN_STEPS_KEPT = 20;

/** There is one history for all files. Typing, controls, new files, renames and deletions are all steps in it. */
export class History {
  /** The step that Undo would take back. */
  readonly undoable = signal<Step | undefined>(undefined);
  /** The step that Redo would make again. */
  readonly redoable = signal<Step | undefined>(undefined);
  readonly #done: Step[] = [];
  #undone: Step[] = [];
  /** The gesture that made the last step, for as long as it may add to that step. */
  #gesture: object | undefined;

  /** Adds a step. Successive steps of one gesture, such as a drag or a burst of typing, become one. */
  record(step: Step, gesture?: object): void {
    const earlier = gesture !== undefined && gesture === this.#gesture ? this.#done.pop() : undefined;
    const combined = earlier ? combine(earlier, step) : step;

    // A drag that ends where it began leaves nothing to undo.
    const hasEffect = [...combined.after.versions].some(
      ([path, content]) => combined.before.versions.get(path) !== content,
    );

    if (hasEffect) this.#done.push(combined);
    this.#gesture = hasEffect ? gesture : undefined;
    this.#undone = [];

    let totalSize = this.#done.reduce((sum, done) => sum + sizeOf(done), 0);
    while (totalSize > MAX_TOTAL_SIZE && this.#done.length > MIN_STEPS_KEPT) {
      totalSize -= sizeOf(this.#done.splice(0, 1)[0]);
    }
    this.#updateSignals();
  }

  /** Moves one step back, and returns that step for the workspace to reverse. */
  back(): Step | undefined {
    return this.#move(this.#done, this.#undone);
  }

  forward(): Step | undefined {
    return this.#move(this.#undone, this.#done);
  }

  #move(from: Step[], to: Step[]): Step | undefined {
    const step = from.pop();
    if (step) to.push(step);
    this.#gesture = undefined;
    this.#updateSignals();
    return step;
  }

  #updateSignals(): void {
    this.undoable.value = this.#done.at(-1);
    this.redoable.value = this.#undone.at(-1);
  }
}

function combine(earlier: Step, later: Step): Step {
  return {
    label: earlier.label,
    before: { ...earlier.before, versions: new Map([...later.before.versions, ...earlier.before.versions]) },
    after: { ...later.after, versions: new Map([...earlier.after.versions, ...later.after.versions]) },
  };
}

/** One step's `after` is the next one's `before`, or the present file, so only `before` takes up memory. */
function sizeOf({ before }: Step): number {
  let size = 0;
  for (const content of before.versions.values()) size += content?.length ?? 0;
  return size;
}
