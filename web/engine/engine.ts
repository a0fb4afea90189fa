// The typed client of the engine. It opens sessions and studies, and has the requests that need neither.

import { Connection, type WorkerHandle } from "./connection.ts";
import { EngineError } from "./error.ts";
import type { Files, Flags, Imported, Platform, ReviewedChange, Shared, WantedPaths } from "./protocol.ts";
import { Session, type SessionListener } from "./session.ts";
import { Study } from "./study.ts";
import type {
  ChangeReviewRequest,
  DraftReview,
  Focus,
  FolderReading,
  ImportRequest,
  ImportSelection,
  Packed,
  Report,
  ShareChoices,
} from "./wire.ts";

const NO_FOCUS: Focus = { atMs: null, variant: null, selection: null, view: null, operation: null, apply: null };

/** With these choices, every secret is replaced with a stand-in. */
export const NO_CHOICES: ShareChoices = { includeAll: false, included: [], leftOut: [], allowDifferentRun: false };

export interface EngineOptions {
  /** How long an outdated update may keep a newer one waiting before the worker is restarted. */
  patienceMs?: number;
}

/** The engine in its worker. Nothing is downloaded until the first request. */
export class Engine {
  readonly #connection: Connection;
  #sessionCount = 0;

  constructor(platform: Platform, { patienceMs = 2500 }: EngineOptions = {}) {
    this.#connection = new Connection(platform, patienceMs);
  }

  open(listener: SessionListener = {}): Session {
    return new Session(this.#connection, ++this.#sessionCount, listener);
  }

  /** An engine holds one study at a time. */
  study(files: Files, variant: string): Study {
    return new Study(this.#connection, files, variant);
  }

  /** Makes a link of the files that the scenario uses, and says what became of each secret in them. */
  packLink(files: Files, focus: Partial<Focus> = {}, choices: Partial<ShareChoices> = {}): Promise<Packed> {
    const request = [Object.entries(files), { ...NO_FOCUS, ...focus }, { ...NO_CHOICES, ...choices }] as const;
    return this.#request((worker) => worker.call("packLink", ...request));
  }

  /** Lists the files that the scenario uses and those in `alsoKept`, and finds the secrets in them. */
  review(files: Files, alsoKept: readonly string[] = []): Promise<DraftReview> {
    return this.#request((worker) => worker.call("review", Object.entries(files), alsoKept));
  }

  /** The text that goes after a link's `#`, with all the files. Rejects if a secret decides the run. */
  encodeLink(files: Files, focus: Partial<Focus> = {}, choices: Partial<ShareChoices> = {}): Promise<string> {
    const request = [Object.entries(files), { ...NO_FOCUS, ...focus }, { ...NO_CHOICES, ...choices }] as const;
    return this.#request((worker) => worker.call("encodeLink", ...request));
  }

  /** Takes a whole URL or its fragment. Rejects with a `refused` error that says what is wrong with it. */
  async decodeLink(link: string): Promise<Shared> {
    const { files, focus } = await this.#request((worker) => worker.call("decodeLink", link));
    return { files: Object.fromEntries(files), focus };
  }

  /** Runs a scenario of which only some files are at hand, to find out which others it refers to. */
  wantedPaths(files: Files): Promise<WantedPaths> {
    return this.#request((worker) => worker.call("wantedPaths", Object.entries(files)));
  }

  /** The text of a source file in any encoding that the engine reads. Other files, and invalid text, give nothing. */
  decodeSource(path: string, bytes: Uint8Array): Promise<string | undefined> {
    return this.#request((worker) => worker.call("decodeSource", path, bytes));
  }

  /** The same JSON as `planground plan --json`. */
  planReport(files: Files, variant?: string): Promise<Report> {
    const entries = Object.entries(files);
    return this.#request((worker) => worker.call("planReport", entries, variant));
  }

  /** The same JSON as `planground compare --json`. */
  compareReport(files: Files, seed?: number): Promise<Report> {
    const entries = Object.entries(files);
    return this.#request((worker) => worker.call("compareReport", entries, seed));
  }

  /** The text of a `scenario.hcl` that has the effect of the flags in it, as a JSON string. */
  withFlags(files: Files, flags: Flags): Promise<Report> {
    return this.#request((worker) => worker.call("withFlags", Object.entries(files), flags));
  }

  /** Finds a folder's selected workspace and its local state. Rejects a folder that is meant for Terragrunt. */
  readFolder(files: Files): Promise<FolderReading> {
    return this.#request((worker) => worker.call("readFolder", Object.entries(files)));
  }

  /** Finds a real plan, an apply log and a configuration among files, by their contents. */
  selectImport(files: Files): Promise<ImportSelection> {
    return this.#request((worker) => worker.call("selectImport", Object.entries(files)));
  }

  /** Makes a scenario from a real plan, a log or both. Rejects with a `refused` error that says how to make the right file. */
  async importPlan(files: Files, request: Partial<ImportRequest>): Promise<Imported> {
    const whole = { plan: null, log: null, unit: null, folder: null, anonymize: false, keep: [], ...request };
    const imported = await this.#request((worker) => worker.call("importPlan", Object.entries(files), whole));
    return { files: Object.fromEntries(imported.files), notes: imported.notes };
  }

  /** Reviews the change between two folders among the files. Rejects with a `refused` error if one cannot be planned. */
  async reviewChange(files: Files, request: ChangeReviewRequest): Promise<ReviewedChange> {
    const reviewed = await this.#request((worker) => worker.call("reviewChange", Object.entries(files), request));
    return { ...reviewed.review, files: Object.fromEntries(reviewed.files) };
  }

  /** Ends the worker. A later request starts a new one. */
  close(): void {
    this.#connection.close();
  }

  /** Runs a job that no other can take the place of, so that only closing the engine leaves it without an answer. */
  async #request<T>(job: (worker: WorkerHandle) => Promise<T>): Promise<T> {
    const answer = await this.#connection.enqueue(job);
    if (answer === null) throw new EngineError("unavailable", "The engine was closed.");
    return answer;
  }
}
