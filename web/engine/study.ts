import type { Connection, JobOptions, Line } from "./connection.ts";
import type { Advised, Files, Scripted, Swept } from "./protocol.ts";
import type { Axis } from "./wire.ts";

/**
 * Sweeps, advice and the script of one variant. The work can be long, so give it an engine of its own, and close that
 * to cancel. Whatever is unfinished then resolves to null. A `refused` error says what is wrong with a request.
 */
export class Study {
  readonly #connection: Connection;
  readonly #files: Files;
  readonly #variant: string;
  /** The generation of the worker that has it open. A worker holds one study. */
  #openIn = 0;

  constructor(connection: Connection, files: Files, variant: string) {
    this.#connection = connection;
    this.#files = files;
    this.#variant = variant;
  }

  /** Checks the axis, and answers with the given values, or without any a range that suits it. */
  values(axis: Axis, given: string[] = []): Promise<string[] | null> {
    return this.#ask((line) => line.call("sweepValues", axis, given));
  }

  point(axis: Axis, value: string, runs: number): Promise<Swept | null> {
    return this.#ask((line) => line.call("sweepPoint", axis, value, runs));
  }

  /** `onTried` hears how many combinations have been tried. */
  advise(runs: number, onTried: (count: number) => void = () => {}): Promise<Advised | null> {
    return this.#ask((line) => line.call("advise", runs), { onProgress: ({ variant }) => onTried(Number(variant)) });
  }

  script(): Promise<Scripted | null> {
    return this.#ask((line) => line.call("writeScript"));
  }

  #ask<T>(question: (line: Line) => Promise<T>, options?: JobOptions): Promise<T | null> {
    return this.#connection.enqueue(async (line) => {
      if (this.#openIn !== line.generation) await line.call("openStudy", Object.entries(this.#files), this.#variant);
      this.#openIn = line.generation;
      return question(line);
    }, options);
  }
}
