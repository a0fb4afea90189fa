// One worker and the queue of jobs in front of it. The queue is on the page's side, so that outdated work is never sent.

import { EngineError } from "./error.ts";
import type { Calls, Platform, Port, Reply, Request } from "./protocol.ts";
import type { Progress } from "./wire.ts";

/** The worker, for as long as one job has it to itself. */
export interface WorkerHandle {
  /** This number grows with every restart of the worker, which loses everything that the worker held. */
  readonly generation: number;
  call<Method extends keyof Calls>(
    method: Method,
    ...args: Parameters<Calls[Method]>
  ): Promise<ReturnType<Calls[Method]>>;
}

export interface JobOptions {
  /** A job takes the place of a waiting one with the same key, which then resolves to null. */
  key?: string;
  /** Other jobs go ahead of a long one. It is abandoned if it keeps a newer job with the same key waiting. */
  isLong?: boolean;
  onProgress?(progress: Progress): void;
  onAbandoned?(): void;
}

/** The two ways to settle a promise. */
interface Resolvers {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

interface Job extends JobOptions, Resolvers {
  run(worker: WorkerHandle): Promise<unknown>;
}

/** Progress is reported only once a job has taken this long, because for quicker work it would only flicker. */
const NOTICEABLE_MS = 200;

/** Rejects a call whose worker was stopped on purpose. Its job then resolves to null. */
const ABANDONED = Symbol("abandoned");

/** What a call gives if the worker cannot carry it out before it has the data of these providers. */
class MissingProviders {
  readonly names: string[];

  constructor(names: string[]) {
    this.names = names;
  }
}

export class Connection {
  readonly #platform: Platform;
  readonly #patienceMs: number;

  /** The compiled wasm, which outlives the workers. */
  #module: Promise<WebAssembly.Module> | undefined;
  /** The providers' data, which outlives them too. */
  readonly #providers = new Map<string, Uint8Array>();
  #port: Port | undefined;
  #hasStarted = false;
  #generation = 0;
  /** The call that the worker is working on. */
  #pendingCall: Resolvers | undefined;

  #queue: Job[] = [];
  #currentJob: Job | undefined;
  #latestProgress: Progress | undefined;
  #reportsProgress = false;
  #abandonTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(platform: Platform, patienceMs: number) {
    this.#platform = platform;
    this.#patienceMs = patienceMs;
  }

  enqueue<T>(run: (worker: WorkerHandle) => Promise<T>, options: JobOptions = {}): Promise<T | null> {
    return new Promise<T | null>((resolve, reject) => {
      const job: Job = { ...options, run, resolve: resolve as (value: unknown) => void, reject };

      const position = this.#queue.findIndex((other) => job.key !== undefined && other.key === job.key);
      if (position >= 0) {
        this.#queue[position].resolve(null);
        this.#queue[position] = job;
      } else {
        this.#queue.push(job);
      }

      this.#abandonSoonIfOutdated();
      if (!this.#currentJob) void this.#runQueue();
    });
  }

  /** Ends the worker. Unfinished jobs resolve to null, and a later job starts a new worker. */
  close(): void {
    for (const job of this.#queue.splice(0)) job.resolve(null);
    this.#stopWorker(ABANDONED);
  }

  async #runQueue(): Promise<void> {
    while (this.#queue.length > 0) {
      const firstQuick = this.#queue.findIndex((job) => !job.isLong);
      const [job] = this.#queue.splice(Math.max(firstQuick, 0), 1);
      this.#currentJob = job;

      const progressTimer = job.onProgress && setTimeout(() => this.#reportProgress(), NOTICEABLE_MS);
      try {
        job.resolve(await job.run(await this.#worker()));
      } catch (error) {
        if (error === ABANDONED) job.resolve(null);
        else job.reject(error);
      }

      clearTimeout(progressTimer);
      this.#reportsProgress = false;
      this.#latestProgress = undefined;
      clearTimeout(this.#abandonTimer);
      this.#abandonTimer = undefined;
    }
    this.#currentJob = undefined;
  }

  async #worker(): Promise<WorkerHandle> {
    if (!this.#port) await this.#startWorker();
    return {
      generation: this.#generation,
      call: (method, ...args) => {
        this.#abandonSoonIfOutdated();
        return this.#call({ type: "call", method, args }) as Promise<never>;
      },
    };
  }

  /** Sends a call, and first supplies the data of any providers that it turns out to need. */
  async #call(request: Request): Promise<unknown> {
    const answer = await this.#send(request);
    if (!(answer instanceof MissingProviders)) return answer;

    const generation = this.#generation;
    const loaded = await Promise.all(answer.names.map((name) => this.#loadProvider(name)));
    if (generation !== this.#generation) throw ABANDONED;

    for (const [index, name] of answer.names.entries()) {
      await this.#send({ type: "call", method: "supplyProvider", args: [name, loaded[index]] }).catch((error) => {
        throw error instanceof EngineError && error.kind === "refused" ? providerError(name, error) : error;
      });
      this.#providers.set(name, loaded[index]);
    }
    return this.#send(request);
  }

  async #loadProvider(name: string): Promise<Uint8Array> {
    try {
      return this.#providers.get(name) ?? (await this.#platform.loadProvider(name));
    } catch (error) {
      throw providerError(name, error);
    }
  }

  async #startWorker(): Promise<void> {
    const generation = ++this.#generation;
    const isCurrent = (): boolean => generation === this.#generation;

    try {
      // The worker's script loads while the wasm compiles. If the worker fails meanwhile, this stops the waiting.
      this.#module ??= this.#platform.load();
      const workerFailure = new Promise<never>((_, reject) => {
        this.#pendingCall = { resolve() {}, reject };
      });
      this.#port = this.#platform.spawn(
        (reply) => isCurrent() && this.#receive(reply),
        (reason) => isCurrent() && this.#stopWorker(this.#hasStarted ? crashError(reason) : loadError(reason)),
      );

      await this.#send({ type: "start", module: await Promise.race([this.#module, workerFailure]) });
      this.#hasStarted = true;
    } catch (error) {
      // The next attempt loads the wasm again, and nobody waits for this one any more.
      this.#module?.catch(() => {});
      this.#module = undefined;
      this.#pendingCall = undefined;
      this.#stopWorker(error);

      if (error === ABANDONED || error instanceof EngineError) throw error;
      throw loadError(error instanceof Error ? error.message : String(error));
    }
  }

  #stopWorker(reason: unknown): void {
    this.#generation++;
    this.#port?.terminate();
    this.#port = undefined;
    this.#hasStarted = false;

    this.#pendingCall?.reject(reason);
    this.#pendingCall = undefined;
  }

  #send(request: Request): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (!this.#port) return reject(ABANDONED);
      this.#pendingCall = { resolve, reject };
      this.#port.send(request);
    });
  }

  #receive(reply: Reply): void {
    if (reply.type === "progress") {
      this.#latestProgress = reply.progress;
      if (this.#reportsProgress) this.#reportProgress();
    } else if (reply.type === "result") {
      this.#pendingCall?.resolve(reply.value);
    } else if (reply.type === "needs") {
      this.#pendingCall?.resolve(new MissingProviders(reply.providers));
    } else if (reply.kind === "refused") {
      this.#pendingCall?.reject(new EngineError(reply.kind, reply.message));
    } else {
      // After a trap, the wasm's memory may be in any state.
      this.#stopWorker(new EngineError(reply.kind, reply.message));
    }
  }

  #reportProgress(): void {
    this.#reportsProgress = true;
    if (this.#latestProgress) this.#currentJob?.onProgress?.(this.#latestProgress);
  }

  /**
   * Only a restart can interrupt the worker, and that throws its cached plans away. So a long job whose successor is
   * waiting gets some time to end by itself.
   */
  #abandonSoonIfOutdated(): void {
    const job = this.#currentJob;
    if (!job?.isLong || !this.#hasStarted || this.#abandonTimer !== undefined) return;
    if (!this.#queue.some((waiting) => waiting.key === job.key)) return;

    this.#abandonTimer = setTimeout(() => {
      this.#stopWorker(ABANDONED);
      job.onAbandoned?.();
    }, this.#patienceMs);
  }
}

function crashError(reason: string): EngineError {
  return new EngineError("crashed", `The engine stopped unexpectedly and was restarted: ${reason}`);
}

function providerError(name: string, error: unknown): EngineError {
  const reason = (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");
  const advice = "Check the connection and try again. A copy of the site needs all the files in its assets folder.";
  return new EngineError("unavailable", `The data of the ${name} provider could not be loaded (${reason}). ${advice}`);
}

function loadError(reason: string): EngineError {
  const advice =
    "Check the connection, and that the page's content security policy allows workers and 'wasm-unsafe-eval'.";
  return new EngineError("unavailable", `The engine could not be loaded (${reason}). ${advice}`);
}
