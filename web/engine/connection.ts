/** One worker and the queue in front of it. The queue is on this side, so that outdated work is never sent. */

import { EngineError } from "./error.ts";
import type { Calls, Platform, Port, Progress, Reply, Request } from "./protocol.ts";

/** The worker, for as long as a job has it to itself. */
export interface Line {
  /** Grows with every restart, which loses all that the worker knew. */
  readonly generation: number;
  call<M extends keyof Calls>(method: M, ...args: Parameters<Calls[M]>): Promise<ReturnType<Calls[M]>>;
}

export interface JobOptions {
  /** A job takes the place of a waiting one with the same key, which resolves to null. */
  key?: string;
  /** Long work: quick jobs go ahead of it, and it is abandoned if it keeps its successor waiting. */
  long?: boolean;
  onProgress?(progress: Progress): void;
  onAbandoned?(): void;
}

interface Job extends JobOptions {
  run(line: Line): Promise<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** Progress of quicker work would only flicker. */
const NOTICEABLE_MS = 200;

const ABANDONED = Symbol("abandoned");

export class Connection {
  readonly #platform: Platform;
  readonly #patienceMs: number;
  #module: Promise<WebAssembly.Module> | undefined;
  #port: Port | undefined;
  #started = false;
  #generation = 0;
  #queue: Job[] = [];
  #current: Job | undefined;
  #pending: { resolve(value: unknown): void; reject(error: unknown): void } | undefined;
  #progress: { reporting: boolean; latest?: Progress } = { reporting: false };
  #impatience: ReturnType<typeof setTimeout> | undefined;

  constructor(platform: Platform, patienceMs: number) {
    this.#platform = platform;
    this.#patienceMs = patienceMs;
  }

  enqueue<T>(run: (line: Line) => Promise<T>, options: JobOptions = {}): Promise<T | null> {
    return new Promise<T | null>((resolve, reject) => {
      const job: Job = { ...options, run, resolve: resolve as (value: unknown) => void, reject };
      const outdated = this.#queue.findIndex((other) => job.key !== undefined && other.key === job.key);
      if (outdated >= 0) this.#queue.splice(outdated, 1, job)[0].resolve(null);
      else this.#queue.push(job);
      this.#watchForImpatience();
      if (!this.#current) void this.#drain();
    });
  }

  /** Ends the worker. Unfinished jobs resolve to null, and a later job starts a new worker. */
  close(): void {
    for (const job of this.#queue.splice(0)) job.resolve(null);
    this.#stop(ABANDONED);
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0) {
      const quick = this.#queue.findIndex((job) => !job.long);
      const [job] = this.#queue.splice(Math.max(quick, 0), 1);
      this.#current = job;
      const quiet = job.onProgress && setTimeout(() => this.#reportProgress(), NOTICEABLE_MS);
      try {
        job.resolve(await job.run(await this.#line()));
      } catch (error) {
        if (error === ABANDONED) job.resolve(null);
        else job.reject(error);
      }
      clearTimeout(quiet);
      this.#progress = { reporting: false };
      clearTimeout(this.#impatience);
      this.#impatience = undefined;
    }
    this.#current = undefined;
  }

  async #line(): Promise<Line> {
    if (!this.#port) await this.#start();
    return {
      generation: this.#generation,
      call: (method, ...args) => {
        this.#watchForImpatience();
        return this.#send({ type: "call", method, args }) as Promise<never>;
      },
    };
  }

  async #start(): Promise<void> {
    const generation = ++this.#generation;
    try {
      // The worker's script and the wasm load side by side, and a restart compiles nothing again.
      this.#module ??= this.#platform.load();
      const failure = new Promise<never>((_, reject) => {
        this.#pending = { resolve() {}, reject };
      });
      this.#port = this.#platform.spawn(
        (reply) => generation === this.#generation && this.#receive(reply),
        (message) => generation === this.#generation && this.#stop(lost(this.#started, message)),
      );
      await this.#send({ type: "start", module: await Promise.race([this.#module, failure]) });
      this.#started = true;
    } catch (error) {
      this.#module?.catch(() => {});
      this.#module = undefined;
      this.#pending = undefined;
      this.#stop(error);
      if (error === ABANDONED || error instanceof EngineError) throw error;
      throw lost(false, error instanceof Error ? error.message : String(error));
    }
  }

  #send(request: Request): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (!this.#port) return reject(ABANDONED);
      this.#pending = { resolve, reject };
      this.#port.send(request);
    });
  }

  #receive(reply: Reply): void {
    if (reply.type === "progress") {
      this.#progress.latest = { phase: reply.phase, variant: reply.variant };
      if (this.#progress.reporting) this.#reportProgress();
    } else if (reply.type === "result") {
      this.#pending?.resolve(reply.value);
    } else if (reply.kind === "refused") {
      this.#pending?.reject(new EngineError(reply.kind, reply.message));
    } else {
      // After a trap the wasm's memory may be in any state.
      this.#stop(new EngineError(reply.kind, reply.message));
    }
  }

  #reportProgress(): void {
    this.#progress.reporting = true;
    if (this.#progress.latest) this.#current?.onProgress?.(this.#progress.latest);
  }

  #stop(reason: unknown): void {
    this.#generation++;
    this.#port?.terminate();
    this.#port = undefined;
    this.#started = false;
    this.#pending?.reject(reason);
    this.#pending = undefined;
  }

  /** A restart throws the cached plans away, so outdated work gets some time to end by itself. */
  #watchForImpatience(): void {
    const job = this.#current;
    if (!job?.long || !this.#started || this.#impatience !== undefined) return;
    if (!this.#queue.some((next) => next.key === job.key)) return;
    this.#impatience = setTimeout(() => {
      this.#stop(ABANDONED);
      job.onAbandoned?.();
    }, this.#patienceMs);
  }
}

function lost(started: boolean, reason: string): EngineError {
  return started
    ? new EngineError("crashed", `The engine stopped unexpectedly and was restarted: ${reason}`)
    : new EngineError(
        "unavailable",
        `The engine could not be loaded (${reason}). Check the connection, and that the page's content security ` +
          "policy allows workers and 'wasm-unsafe-eval'.",
      );
}
