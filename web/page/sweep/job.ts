// Runs a sweep, a search for advice or the writing of a script in the background.

import { batch, signal } from "@preact/signals";
import { createEngine, type Engine, type Study } from "../../engine";
import { messageOf } from "../../workbench/workspace/runner";
import type { Files } from "../../workbench/workspace/workspace";

/** The files and the variant that a result was worked out from. */
export interface Basis {
  files: Files;
  variant: string;
}

export interface JobProgress {
  text: string;
  /** How much of the work is done, from 0 to 1, if that is known. */
  share?: number;
}

/** A job does one piece of work at a time. It has a worker of its own, so that the lanes never have to wait for it. */
export class Job<Result> {
  readonly result = signal<Result | null>(null);
  readonly basis = signal<Basis | null>(null);
  /** This is null while the job is not running. */
  readonly progress = signal<JobProgress | null>(null);
  readonly error = signal<string | null>(null);
  #engine: Engine | undefined;

  /**
   * Starts work, after cancelling any that is running. `work` sets `result` as it goes. It must return when the study
   * answers null, which means that it was cancelled.
   */
  async start(basis: Basis, work: (study: Study) => Promise<void>): Promise<void> {
    this.cancel();
    const engine = createEngine();
    this.#engine = engine;

    batch(() => {
      this.basis.value = basis;
      this.result.value = null;
      this.error.value = null;
      this.progress.value = { text: "Planning" };
    });

    try {
      await work(engine.study(Object.fromEntries(basis.files), basis.variant));
    } catch (error) {
      if (this.#engine === engine) this.error.value = messageOf(error);
    }

    if (this.#engine === engine) this.cancel();
  }

  /** Stops the work, and keeps the results so far. */
  cancel = (): void => {
    this.#engine?.close();
    this.#engine = undefined;
    this.progress.value = null;
  };
}
