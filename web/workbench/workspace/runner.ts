// Connects a workspace to the engine. It runs the files after every change, and turns controls into edits of their
// text.

import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import {
  type BlockName,
  type Diagnostic,
  type Edit,
  type Engine,
  type Progress,
  type Run,
  type Session,
  sharedEngine,
  type UpdateResult,
} from "../../engine";
import { Viewer } from "../../viewer";
import { type Files, SCENARIO_FILE, type Workspace } from "./workspace";

/** Half-typed text nearly always has errors, so they are shown only after a pause of this length. */
const ERROR_DELAY_MS = 400;

/** Diagnostics, together with the version of the files that their positions refer to. */
export interface Findings {
  files: Files;
  diagnostics: readonly Diagnostic[];
}

/**
 * One drag of a slider. Its edits are undone together, and each applies to the text as it was when the drag began. So
 * the values that the slider passes on its way, such as zero or "none", leave no trace.
 */
export interface Gesture {
  /** Edits that write the setting's inherited value into the file, so that the drag starts from that value. */
  preparation: Edit[];
  /** The text that each edit starts from, and the text that the last one left. The runner keeps these. */
  texts?: { start: string; latest: string };
}

/** An edit, an undo or a redo. They share one queue, so that an undo never overtakes the edit that it is meant for. */
interface Task {
  perform: () => void | Promise<void>;
  gesture?: Gesture;
  done?: (refusal: string | undefined) => void;
}

export class Runner {
  readonly session: Session;
  readonly viewer: Viewer;
  /** The latest run of files that had no errors. */
  readonly run: ReadonlySignal<Run | null>;
  readonly findings = signal<Findings>({ files: new Map(), diagnostics: [] });
  /** What the engine is doing, once it has taken a noticeable time. */
  readonly progress = signal<Progress | null>(null);
  /** Why the engine gave no answer for the present files: it crashed, or could not be loaded. */
  readonly failure = signal<string | null>(null);
  /** Why the engine refused the last edit that a control asked for. */
  readonly refusal = signal<string | null>(null);
  /** A block or a setting that a link has asked to be shown. */
  readonly wanted = signal<{ path: readonly BlockName[]; name?: string } | null>(null);
  /** Whether every edit has been made, and the engine has answered for the present files. */
  readonly settled: ReadonlySignal<boolean>;

  readonly #answeredFiles = signal<Files | null>(null);
  readonly #isEditing = signal(false);
  readonly #tasks: Task[] = [];
  readonly #stop: () => void;
  readonly #onFirstRun: (viewer: Viewer) => void;
  #errorTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly workspace: Workspace,
    engine: Engine = sharedEngine(),
    onFirstRun: (viewer: Viewer) => void = ({ clock }) => clock.autoplay(),
  ) {
    this.#onFirstRun = onFirstRun;
    this.session = engine.open({
      onProgress: (progress) => {
        this.progress.value = progress;
      },
    });

    this.viewer = new Viewer(this.session, (link) => {
      if (link.kind === "setting") this.wanted.value = link;
      if (link.place) workspace.reveal(link.place);
    });

    this.run = this.viewer.run;
    this.settled = computed(() => !this.#isEditing.value && this.#answeredFiles.value === workspace.files.value);
    this.#stop = effect(() => void this.#update(workspace.files.value));
  }

  async whenSettled(): Promise<void> {
    let stop = (): void => {};
    await new Promise<void>((resolve) => {
      stop = this.settled.subscribe((settled) => settled && resolve());
    });
    stop();
  }

  /** Runs the same files again, after a failure. */
  retry(): void {
    this.failure.value = null;
    void this.#update(this.workspace.files.peek());
  }

  /**
   * Changes `scenario.hcl`. If the engine refuses, this resolves to the reason. Edits with the same `gesture` are
   * undone together, and a later one replaces an earlier one that is still waiting.
   */
  edit(edits: Edit[], gesture?: Gesture): Promise<string | undefined> {
    return new Promise((done) => {
      if (gesture && this.#tasks.at(-1)?.gesture === gesture) this.#tasks.pop()?.done?.(undefined);
      this.#enqueue({ perform: () => this.#makeEdit(edits, gesture), gesture, done });
    });
  }

  /**
   * Does the same as `edit`, for a control that has no room to show a refusal. The page shows it as a notice instead.
   */
  async change(edits: Edit[], gesture?: Gesture): Promise<boolean> {
    const refusal = await this.edit(edits, gesture);
    this.refusal.value = refusal ?? null;
    return refusal === undefined;
  }

  undo(): void {
    this.#afterEdits(() => this.workspace.undo());
  }

  redo(): void {
    this.#afterEdits(() => this.workspace.redo());
  }

  dispose(): void {
    this.#stop();
    clearTimeout(this.#errorTimer);
    this.viewer.dispose();
    this.session.close();
  }

  #afterEdits(perform: () => void): void {
    this.refusal.value = null;
    if (this.#isEditing.peek()) this.#enqueue({ perform });
    else perform();
  }

  #enqueue(task: Task): void {
    this.#tasks.push(task);
    if (!this.#isEditing.peek()) void this.#performTasks();
  }

  async #performTasks(): Promise<void> {
    this.#isEditing.value = true;
    for (let task = this.#tasks.shift(); task; task = this.#tasks.shift()) {
      try {
        await task.perform();
        task.done?.(undefined);
      } catch (error) {
        task.done?.(messageOf(error));
      }
    }

    this.#isEditing.value = false;
  }

  async #makeEdit(edits: Edit[], gesture: Gesture | undefined): Promise<void> {
    const text = this.workspace.text(SCENARIO_FILE);
    const start = gesture ? await this.#startOf(gesture, text) : text;
    const edited = await this.session.edit(start, edits);

    // If the user has typed in the meantime, the edit's positions are wrong, so it is made again.
    if (this.workspace.text(SCENARIO_FILE) !== text) return this.#makeEdit(edits, gesture);
    if (!edited) return;

    if (gesture) gesture.texts = { start, latest: edited.text };
    if (start === text) this.workspace.splice(SCENARIO_FILE, edited.changes, gesture);
    else this.workspace.rewrite(SCENARIO_FILE, edited.text, gesture);
  }

  /** The text that a drag's next edit applies to. The drag starts afresh if something else has changed the file. */
  async #startOf({ texts, preparation }: Gesture, text: string): Promise<string> {
    if (texts?.latest === text) return texts.start;
    if (preparation.length === 0) return text;
    return (await this.session.edit(text, preparation))?.text ?? text;
  }

  async #update(files: Files): Promise<void> {
    clearTimeout(this.#errorTimer);
    try {
      const outcome = await this.session.update(Object.fromEntries(files));
      if (!outcome) return;

      this.progress.value = null;
      // A good run is shown at once, and so are the errors of files that have just been opened.
      if (!outcome.stale || this.#answeredFiles.peek() === null) this.#show(files, outcome);
      else if (files === this.workspace.files.peek()) {
        this.#errorTimer = setTimeout(() => this.#show(files, outcome), ERROR_DELAY_MS);
      }
    } catch (error) {
      batch(() => {
        this.#show(files, { diagnostics: [], run: this.run.peek(), stale: true, timings: [] });
        this.progress.value = null;
        this.failure.value = messageOf(error);
      });
    }
  }

  #show(files: Files, { diagnostics, run, stale }: UpdateResult): void {
    batch(() => {
      const isFirstRun = run !== null && this.run.peek() === null;
      this.viewer.run.value = run;
      if (isFirstRun) this.#onFirstRun(this.viewer);
      this.viewer.stale.value = stale;
      this.findings.value = { files, diagnostics };
      this.failure.value = null;
      this.#answeredFiles.value = files;
    });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
