import { signal } from "@preact/signals";
import type { Content } from "./workspace";

/** The contents of some files, by path. A file that does not exist has none. */
export type Versions = ReadonlyMap<string, Content | undefined>;

/** The files that a step touches, and the file to show, at one end of that step. */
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

/** Steps hold whole versions of files, so the oldest go once they come to this many characters or bytes. */
const MOST_HELD = 100_000_000;
/** This many steps stay however large their files are. */
const FEWEST_STEPS = 20;

/** The one history of a workspace. Typing, controls, new files, renames and deletions are all steps in it. */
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
    const whole = earlier ? joined(earlier, step) : step;

    // A drag that ends where it began leaves nothing to undo.
    const hasEffect = [...whole.after.versions].some(([path, content]) => whole.before.versions.get(path) !== content);
    if (hasEffect) this.#done.push(whole);
    this.#gesture = hasEffect ? gesture : undefined;
    this.#undone = [];

    let held = this.#done.reduce((sum, done) => sum + sizeOf(done), 0);
    while (held > MOST_HELD && this.#done.length > FEWEST_STEPS) held -= sizeOf(this.#done.splice(0, 1)[0]);
    this.#publish();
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
    this.#publish();
    return step;
  }

  #publish(): void {
    this.undoable.value = this.#done.at(-1);
    this.redoable.value = this.#undone.at(-1);
  }
}

function joined(earlier: Step, later: Step): Step {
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
