// Asks the worker for sweeps, advice and scripts.

import type { Connection, JobOptions, WorkerHandle } from "./connection.ts";
import type { Files } from "./protocol.ts";
import type { Advised, Axis, Scripted, Swept } from "./wire.ts";

/**
 * Sweeps, advice and the script of one variant. The work can be long, so give it an engine of its own, and close that
 * to cancel. Whatever is unfinished then resolves to null. A `refused` error says what is wrong with a request.
 */
export class Study {
  readonly #connection: Connection;
  readonly #files: Files;
  readonly #variant: string;
  /** The generation of the worker that has it open. A worker holds one study. */
  #generation = 0;

  constructor(connection: Connection, files: Files, variant: string) {
    this.#connection = connection;
    this.#files = files;
    this.#variant = variant;
  }

  /** Checks the axis, and answers with the given values. If there are none, it answers with a range that suits the axis. */
  values(axis: Axis, given: string[] = []): Promise<string[] | null> {
    return this.#ask((worker) => worker.call("sweepValues", axis, given));
  }

  point(axis: Axis, value: string, runs: number): Promise<Swept | null> {
    return this.#ask((worker) => worker.call("sweepPoint", axis, value, runs));
  }

  /** `onTried` is called with the number of combinations that have been tried so far. */
  advise(runs: number, onTried: (count: number) => void = () => {}): Promise<Advised | null> {
    // In the progress of a search, that number stands where an update has the name of a variant.
    return this.#ask((worker) => worker.call("advise", runs), {
      onProgress: ({ variant }) => onTried(Number(variant)),
    });
  }

  script(): Promise<Scripted | null> {
    return this.#ask((worker) => worker.call("writeScript"));
  }

  #ask<T>(question: (worker: WorkerHandle) => Promise<T>, options?: JobOptions): Promise<T | null> {
    return this.#connection.enqueue(async (worker) => {
      if (this.#generation !== worker.generation)
        await worker.call("openStudy", Object.entries(this.#files), this.#variant);
      this.#generation = worker.generation;
      return question(worker);
    }, options);
  }
}
