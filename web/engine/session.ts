// One open scenario: runs its files as they change, and asks the worker about the latest run.

import type { Connection, WorkerHandle } from "./connection.ts";
import type { FileEntries, Files, UpdateAnswer } from "./protocol.ts";
import type {
  AftermathPart,
  BlockPlaces,
  Caption,
  ChapterName,
  Completions,
  Controls,
  Diagnostic,
  Edit,
  Edited,
  EditMark,
  Explanation,
  ExportFormat,
  FileChanges,
  FileDiff,
  Fix,
  GoalVerdict,
  Lane,
  Lesson,
  LessonReport,
  Log,
  Moment,
  PastEdit,
  PhaseTiming,
  Picture,
  PlanText,
  Progress,
  ReplacementMark,
  RootInputs,
  SettingsBlock,
  Story,
  Subject,
} from "./wire.ts";

/** The runs of all the variants of a scenario, in one chapter of its story. */
export interface Run {
  title: string | null;
  /** The same object for as long as the picture is the same, so compare with `===` before laying out. */
  picture: Picture;
  blockPlaces: BlockPlaces;
  lanes: Lane[];
  endMs: number;
  controls: Controls;
  story: Story;
  captions: Caption[];
}

export interface UpdateResult {
  /** The errors and warnings of the files that were just given. */
  diagnostics: Diagnostic[];
  /** The run of the last files that could be run, if there have been any. */
  run: Run | null;
  /** Whether the files have errors, so that `run` is of earlier ones. It can still be explained. */
  stale: boolean;
  /** The variables of the files that were just given, and what they lack. Null if they cannot be read. */
  inputs: RootInputs | null;
  timings: PhaseTiming[];
}

export interface SessionListener {
  /** This is called only once an update has taken a noticeable time. */
  onProgress?(progress: Progress): void;
  /** A long update was given up for a newer one, by restarting the worker. */
  onAbandoned?(): void;
}

/** The last run that the engine gave. */
interface LatestRun {
  files: Files;
  chapter: ChapterName | null;
  run: Run;
  /** The generation of the worker that holds the run. */
  generation: number;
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
  /** The files that the worker of this generation holds. */
  #sent: { generation: number; files: Files } = { generation: 0, files: {} };
  #latest: LatestRun | undefined;

  constructor(connection: Connection, id: number, listener: SessionListener) {
    this.#connection = connection;
    this.#id = id;
    this.#listener = listener;
  }

  /**
   * Runs the scenario. Pass all the files each time, and only those that differ are sent. It can be called as often as a
   * slider moves: results arrive in order, and a call that a later one overtakes resolves to null. It rejects with an
   * `EngineError`.
   */
  update(files: Files, chapter: ChapterName | null = null): Promise<UpdateResult | null> {
    const snapshot = { ...files };
    return this.#connection.enqueue((worker) => this.#update(worker, snapshot, chapter), {
      key: this.#key("update"),
      isLong: true,
      onProgress: (progress) => this.#listener.onProgress?.(progress),
      onAbandoned: () => this.#listener.onAbandoned?.(),
    });
  }

  /** Answers "Why?". While the clock plays, ask again only once it leaves the answer's `valid…Ms` range. */
  explain(run: Run, lane: number, subject: Subject, atMs: number): Promise<Explanation | null> {
    return this.#ask(run, `explain ${lane}`, (worker) => worker.call("explain", this.#id, lane, subject, atMs));
  }

  /** The lesson that starts from these files, which need not be the session's. They must have a lesson.md. */
  readLesson(start: Files): Promise<Lesson | null> {
    const ask = (worker: WorkerHandle) => worker.call("readLesson", Object.entries(start));
    return this.#connection.enqueue(ask, { key: this.#key("read lesson") });
  }

  /** Checks that lesson as `planground check` does. It runs each experiment and answer, so it can take a while. */
  checkLesson(start: Files): Promise<LessonReport | null> {
    const ask = (worker: WorkerHandle) => worker.call("checkLesson", Object.entries(start));
    return this.#connection.enqueue(ask, { key: this.#key("check lesson") });
  }

  /** How close the run is to the goal of the lesson that starts from these files. */
  judge(run: Run, start: Files): Promise<GoalVerdict | null> {
    return this.#ask(run, "judge", (worker) => worker.call("judge", this.#id, Object.entries(start)));
  }

  /** Finds the moment that a lesson's link points at. Rejects with a `refused` error if the run has none. */
  locate(run: Run, pointer: string): Promise<Moment | null> {
    return this.#ask(run, "locate", (worker) => worker.call("locate", this.#id, pointer));
  }

  planText(run: Run, lane: number): Promise<PlanText | null> {
    return this.#ask(run, `plan ${lane}`, (worker) => worker.call("planText", this.#id, lane));
  }

  log(run: Run, lane: number): Promise<Log | null> {
    return this.#ask(run, `log ${lane}`, (worker) => worker.call("log", this.#id, lane));
  }

  /** What a lane's failed apply has left, and what the next one will do. */
  aftermath(run: Run, lane: number): Promise<AftermathPart[] | null> {
    return this.#ask(run, "aftermath", (worker) => worker.call("aftermath", this.#id, lane));
  }

  /** The edits that end a lane's failure. Each has been simulated, so the answer can take a few seconds. */
  fixes(run: Run, lane: number): Promise<Fix[] | null> {
    return this.#ask(run, "fixes", (worker) => worker.call("fixes", this.#id, lane));
  }

  /** How a lane's files differ from those applied before it. Rejects with a `refused` error if none were. */
  diff(run: Run, lane: number): Promise<FileDiff[] | null> {
    return this.#ask(run, "diff", (worker) => worker.call("diff", this.#id, lane));
  }

  /** Where this text of a file differs from what was applied. The text need not parse. */
  editMarks(run: Run, lane: number, file: string, text: string): Promise<EditMark[] | null> {
    return this.#ask(run, "edit marks", (worker) => worker.call("editMarks", this.#id, lane, file, text));
  }

  /** Works out how a step of the loop changes these files. Rejects with a `refused` error that says why it cannot. */
  editPast(files: Files, edit: PastEdit): Promise<FileChanges | null> {
    return this.#connection.enqueue((worker) => worker.call("editPast", Object.entries(files), edit));
  }

  /** A lane's graph, or for `markdown` the comparison of all lanes with the link below it. */
  exportText(run: Run, format: ExportFormat, lane: number, link = ""): Promise<string | null> {
    return this.#ask(run, undefined, (worker) => worker.call("exportText", this.#id, format, lane, link));
  }

  /** The `simulate` settings in force for any selector, as in `Controls.cloud`. */
  cloud(run: Run, selector: string): Promise<SettingsBlock | null> {
    return this.#ask(run, `cloud ${selector}`, (worker) => worker.call("cloud", this.#id, selector));
  }

  /**
   * Works out how the edits, made in turn, change the text of `scenario.hcl` (empty if there is no such file).
   * It goes ahead of waiting updates. Rejects with a `refused` error when the text is broken or an edit is invalid.
   */
  edit(text: string, edits: Edit[]): Promise<Edited | null> {
    return this.#connection.enqueue(async (worker) => {
      await this.#restore(worker);
      return worker.call("edit", this.#id, text, edits);
    });
  }

  /** What could be typed at a UTF-16 offset of a file. The text need not parse, nor have been run. */
  complete(file: string, text: string, offset: number): Promise<Completions | null> {
    const ask = (worker: WorkerHandle) => worker.call("complete", this.#id, file, text, offset);
    return this.#connection.enqueue(ask, { key: this.#key("complete") });
  }

  /** The arguments in a file whose change may replace their resource. The text need not parse. */
  replacementMarks(file: string, text: string): Promise<ReplacementMark[] | null> {
    const ask = (worker: WorkerHandle) => worker.call("replacementMarks", file, text);
    return this.#connection.enqueue(ask, { key: this.#key("marks") });
  }

  /** Frees what the worker holds for this scenario. */
  close(): void {
    const close = async (worker: WorkerHandle): Promise<void> => {
      this.#latest = undefined;
      this.#sent = { generation: 0, files: {} };
      await worker.call("close", this.#id);
    };

    // This job takes the place of a waiting update. If the worker fails instead, the memory is free anyway.
    this.#connection.enqueue(close, { key: this.#key("update"), isLong: true }).catch(() => {});
  }

  #key(purpose: string): string {
    return `${this.#id} ${purpose}`;
  }

  async #update(worker: WorkerHandle, files: Files, chapter: ChapterName | null): Promise<UpdateResult> {
    const { update, timings } = await this.#send(worker, files, chapter);

    if (update.run) {
      // The engine leaves out the parts that are the same as in the last run.
      const picture = update.run.picture ?? this.#latest?.run.picture;
      const blockPlaces = update.run.blockPlaces ?? this.#latest?.run.blockPlaces;
      if (!picture || !blockPlaces) throw new Error("the engine's first run came without a picture");

      const run = { ...update.run, picture, blockPlaces };
      this.#latest = { files, chapter, run, generation: worker.generation };
    }
    return {
      diagnostics: update.diagnostics,
      run: this.#latest?.run ?? null,
      stale: !update.run,
      inputs: update.inputs,
      timings,
    };
  }

  /** Sends the difference between these files and those that the worker holds, and has it run them. */
  async #send(worker: WorkerHandle, files: Files, chapter: ChapterName | null): Promise<UpdateAnswer> {
    const held = this.#sent.generation === worker.generation ? this.#sent.files : {};
    const changed: FileEntries = Object.entries(files).filter(([name, content]) => held[name] !== content);
    const removed = Object.keys(held).filter((name) => !Object.hasOwn(files, name));

    const answer = await worker.call("update", this.#id, changed, removed, chapter);
    this.#sent = { generation: worker.generation, files };
    return answer;
  }

  /** After a restart, this has the new worker repeat the latest run. Runs are deterministic, so its indices hold. */
  async #restore(worker: WorkerHandle): Promise<void> {
    const latest = this.#latest;
    if (!latest || latest.generation === worker.generation) return;

    await this.#send(worker, latest.files, latest.chapter);
    latest.generation = worker.generation;
  }

  /** Asks a question about a run. It takes the place of a waiting question that has the same purpose. */
  #ask<T>(run: Run, purpose: string | undefined, question: (worker: WorkerHandle) => Promise<T>): Promise<T | null> {
    const ask = async (worker: WorkerHandle): Promise<T | null> => {
      if (run !== this.#latest?.run) return null;
      await this.#restore(worker);
      return question(worker);
    };
    return this.#connection.enqueue(ask, { key: purpose && this.#key(purpose) });
  }
}
