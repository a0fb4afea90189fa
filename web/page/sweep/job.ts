import { batch, signal } from "@preact/signals";
import { createEngine, type Engine, type Study } from "../../engine";
import { messageOf } from "../../workbench/workspace/runner";
import type { Files } from "../../workbench/workspace/workspace";

/** What a result was worked out from. */
export interface Basis {
  files: Files;
  variant: string;
}

export interface Progress {
  text: string;
  /** From 0 to 1, where the end is known. */
  share?: number;
}

/** One piece of long work at a time, in a worker of its own so that the lanes never wait for it. */
export class Job<Result> {
  readonly result = signal<Result | null>(null);
  readonly basis = signal<Basis | null>(null);
  /** Null while nothing runs. */
  readonly progress = signal<Progress | null>(null);
  readonly error = signal<string | null>(null);
  #engine: Engine | undefined;

  /** Cancels what runs. `work` sets `result` as it goes, and must end when the study answers null. */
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

  /** What has been found so far stays. */
  cancel = (): void => {
    this.#engine?.close();
    this.#engine = undefined;
    this.progress.value = null;
  };
}
