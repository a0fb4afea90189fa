import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import {
  type BlockName,
  type Diagnostic,
  type Edit,
  type Engine,
  type Outcome,
  type Progress,
  type Run,
  type Session,
  sharedEngine,
} from "../../engine";
import { Viewer } from "../../viewer";
import { type Files, SCENARIO_FILE, type Workspace } from "./workspace";

/** Half-typed text is nearly always wrong, so its errors wait for a pause. */
const ERROR_DELAY_MS = 400;

/** Diagnostics, with the files that their places refer to. */
export interface Findings {
  files: Files;
  diagnostics: readonly Diagnostic[];
}

/**
 * One drag of a slider. Its edits undo together, and each applies to the text as the drag found it. So the values that
 * the thumb passes on its way, such as zero or "none", leave no trace.
 */
export interface Gesture {
  /** Writes out what the setting inherits, before the drag hides it. */
  preparation: Edit[];
  /** The text that each edit starts from, and the text that the last one left. The runner keeps these. */
  texts?: { start: string; latest: string };
}

/** An edit, an undo or a redo. They wait in one line, so that Undo never overtakes the edit that it is meant for. */
interface Task {
  perform: () => void | Promise<void>;
  gesture?: Gesture;
  done?: (refusal: string | undefined) => void;
}

/** Keeps a viewer showing the run of a workspace's files, and turns controls into changes of their text. */
export class Runner {
  readonly session: Session;
  readonly viewer: Viewer;
  /** The last good run. */
  readonly run: ReadonlySignal<Run | null>;
  readonly findings = signal<Findings>({ files: new Map(), diagnostics: [] });
  /** What the engine is doing, once it has taken a noticeable time. */
  readonly progress = signal<Progress | null>(null);
  /** Why the engine gave no answer for the present files: it crashed, or could not be loaded. */
  readonly failure = signal<string | null>(null);
  /** Why the last control did nothing. */
  readonly refusal = signal<string | null>(null);
  /** A block or setting to bring into view, as a link in an explanation asks. */
  readonly wanted = signal<{ path: readonly BlockName[]; name?: string } | null>(null);
  /** Whether every edit has been made and answered. */
  readonly settled: ReadonlySignal<boolean>;

  readonly #answered = signal<Files | null>(null);
  readonly #editing = signal(false);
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
    this.settled = computed(() => !this.#editing.value && this.#answered.value === workspace.files.value);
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
   * Changes `scenario.hcl`. Resolves to the reason if the engine refuses. Edits with one `gesture`, such as a drag,
   * undo together, and a later one takes the place of one that still waits.
   */
  edit(edits: Edit[], gesture?: Gesture): Promise<string | undefined> {
    return new Promise((done) => {
      if (gesture && this.#tasks.at(-1)?.gesture === gesture) this.#tasks.pop()?.done?.(undefined);
      this.#enqueue({ perform: () => this.#makeEdit(edits, gesture), gesture, done });
    });
  }

  /** As `edit`, for a control that has no place of its own to show a refusal. */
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
    if (this.#editing.peek()) this.#enqueue({ perform });
    else perform();
  }

  #enqueue(task: Task): void {
    this.#tasks.push(task);
    if (!this.#editing.peek()) void this.#performTasks();
  }

  async #performTasks(): Promise<void> {
    this.#editing.value = true;
    for (let task = this.#tasks.shift(); task; task = this.#tasks.shift()) {
      try {
        await task.perform();
        task.done?.(undefined);
      } catch (error) {
        task.done?.(messageOf(error));
      }
    }
    this.#editing.value = false;
  }

  async #makeEdit(edits: Edit[], gesture: Gesture | undefined): Promise<void> {
    const text = this.workspace.text(SCENARIO_FILE);
    const start = gesture ? await this.#startOf(gesture, text) : text;
    const edited = await this.session.edit(start, edits);

    // Typing in the meantime has moved the positions.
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
      if (!outcome.stale || this.#answered.peek() === null) this.#show(files, outcome);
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

  #show(files: Files, { diagnostics, run, stale }: Outcome): void {
    batch(() => {
      const first = run !== null && this.run.peek() === null;
      this.viewer.run.value = run;
      if (first) this.#onFirstRun(this.viewer);
      this.viewer.stale.value = stale;
      this.findings.value = { files, diagnostics };
      this.failure.value = null;
      this.#answered.value = files;
    });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
