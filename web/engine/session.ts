import type { Connection, Line } from "./connection.ts";
import type { FileEntries, Files, PhaseTiming, Progress } from "./protocol.ts";
import type {
  Completions,
  Controls,
  Diagnostic,
  Edit,
  Edited,
  Explanation,
  ExportFormat,
  Lane,
  Log,
  Picture,
  PicturePlaces,
  PlanText,
  SettingsBlock,
  Subject,
} from "./wire.ts";

/** Every variant of a scenario, run. */
export interface Run {
  title: string | null;
  /** The same object for as long as the picture is the same, so compare with `===` before laying out. */
  picture: Picture;
  places: PicturePlaces;
  lanes: Lane[];
  endMs: number;
  controls: Controls;
}

export interface Outcome {
  /** Of the files just given. */
  diagnostics: Diagnostic[];
  /** The last good run, if there has been one. */
  run: Run | null;
  /** The files have errors, so `run` is of earlier ones. It can still be explained. */
  stale: boolean;
  timings: PhaseTiming[];
}

export interface SessionListener {
  /** Called only once an update has taken a noticeable time. */
  onProgress?(progress: Progress): void;
  /** A long update was given up for a newer one, by restarting the worker. */
  onAbandoned?(): void;
}

/**
 * One open scenario, with its own caches in the worker.
 *
 * Questions about a run take the `Run` that their indices belong to. They resolve to null when that run is no longer
 * the latest, or when a newer question of the same kind came before they were answered.
 */
export class Session {
  readonly #connection: Connection;
  readonly #id: number;
  readonly #listener: SessionListener;
  /** What the worker of this generation holds. */
  #sent: { generation: number; files: Files } = { generation: 0, files: {} };
  #good: { files: Files; run: Run } | undefined;
  /** The generation of the worker that holds the good run. */
  #goodIn = 0;

  constructor(connection: Connection, id: number, listener: SessionListener) {
    this.#connection = connection;
    this.#id = id;
    this.#listener = listener;
  }

  /**
   * Runs the scenario. Pass all files each time; only those that differ are sent. Call it as often as a slider moves:
   * results arrive in order, and calls that a later one overtook resolve to null. Rejects with an `EngineError`.
   */
  update(files: Files): Promise<Outcome | null> {
    const snapshot = { ...files };
    return this.#connection.enqueue((line) => this.#update(line, snapshot), {
      key: this.#key("update"),
      long: true,
      onProgress: (progress) => this.#listener.onProgress?.(progress),
      onAbandoned: () => this.#listener.onAbandoned?.(),
    });
  }

  /** Answers "Why?". While the clock plays, ask again only once it leaves the answer's `valid…Ms` range. */
  explain(run: Run, lane: number, subject: Subject, atMs: number): Promise<Explanation | null> {
    return this.#ask(run, `explain ${lane}`, (line) => line.call("explain", this.#id, lane, subject, atMs));
  }

  planText(run: Run, lane: number): Promise<PlanText | null> {
    return this.#ask(run, `plan ${lane}`, (line) => line.call("planText", this.#id, lane));
  }

  log(run: Run, lane: number): Promise<Log | null> {
    return this.#ask(run, `log ${lane}`, (line) => line.call("log", this.#id, lane));
  }

  /** A lane's graph, or for `markdown` the comparison of all lanes with the link below it. */
  exportText(run: Run, format: ExportFormat, lane: number, link = ""): Promise<string | null> {
    return this.#ask(run, undefined, (line) => line.call("exportText", this.#id, format, lane, link));
  }

  /** The `simulate` settings in force for any selector, as in `Controls.cloud`. */
  cloud(run: Run, selector: string): Promise<SettingsBlock | null> {
    return this.#ask(run, `cloud ${selector}`, (line) => line.call("cloud", this.#id, selector));
  }

  /**
   * Works out how the edits, made in turn, change the text of `scenario.hcl` (empty if there is no such file).
   * It goes ahead of waiting updates. Rejects with a `refused` error when the text is broken or an edit is invalid.
   */
  edit(text: string, edits: Edit[]): Promise<Edited | null> {
    return this.#connection.enqueue(async (line) => {
      await this.#restore(line);
      return line.call("edit", this.#id, text, edits);
    });
  }

  /** What could be typed at a UTF-16 offset of a file. The text need not parse, nor have been run. */
  complete(file: string, text: string, offset: number): Promise<Completions | null> {
    const ask = (line: Line) => line.call("complete", this.#id, file, text, offset);
    return this.#connection.enqueue(ask, { key: this.#key("complete") });
  }

  /** Frees what the worker holds for this scenario. */
  close(): void {
    const close = async (line: Line) => {
      this.#good = undefined;
      this.#sent = { generation: 0, files: {} };
      await line.call("close", this.#id);
    };
    // It takes the place of a waiting update. If the worker fails instead, the memory is free anyway.
    this.#connection.enqueue(close, { key: this.#key("update"), long: true }).catch(() => {});
  }

  #key(purpose: string): string {
    return `${this.#id} ${purpose}`;
  }

  async #update(line: Line, files: Files): Promise<Outcome> {
    const { update, timings } = await this.#send(line, files);
    if (update.run) {
      const previous = this.#good?.run;
      const picture = update.run.picture ?? previous?.picture;
      const places = update.run.places ?? previous?.places;
      if (!picture || !places) throw new Error("the engine's first run came without a picture");
      this.#good = { files, run: { ...update.run, picture, places } };
      this.#goodIn = line.generation;
    }
    return { diagnostics: update.diagnostics, run: this.#good?.run ?? null, stale: !update.run, timings };
  }

  async #send(line: Line, files: Files) {
    const held = this.#sent.generation === line.generation ? this.#sent.files : {};
    const changed: FileEntries = Object.entries(files).filter(([name, content]) => held[name] !== content);
    const removed = Object.keys(held).filter((name) => !Object.hasOwn(files, name));
    const answer = await line.call("update", this.#id, changed, removed);
    this.#sent = { generation: line.generation, files };
    return answer;
  }

  /** After a restart, has the new worker repeat the last good run. Runs are deterministic, so its indices hold. */
  async #restore(line: Line): Promise<void> {
    if (!this.#good || this.#goodIn === line.generation) return;
    await this.#send(line, this.#good.files);
    this.#goodIn = line.generation;
  }

  #ask<T>(run: Run, purpose: string | undefined, question: (line: Line) => Promise<T>): Promise<T | null> {
    const ask = async (line: Line) => {
      if (run !== this.#good?.run) return null;
      await this.#restore(line);
      return question(line);
    };
    return this.#connection.enqueue(ask, { key: purpose && this.#key(purpose) });
  }
}
