// Connects a workspace to the engine. It runs the files after every change, and turns controls into edits of their
// text.

import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import {
  type BlockName,
  type ChapterName,
  type Diagnostic,
  type Edit,
  type Engine,
  type Focus,
  type PastEdit,
  type Progress,
  type RootInputs,
  type Run,
  type Session,
  sharedEngine,
  type UpdateResult,
} from "../../engine";
import { Viewer } from "../../viewer";
import { LessonState } from "../lesson/state";
import { isFrozen, sequelOf } from "../story/chapters";
import { type Files, SCENARIO_FILE, type Workspace } from "./workspace";

/** Half-typed text nearly always has errors, so they are shown only after a pause of this length. */
const ERROR_DELAY_MS = 400;

/** Diagnostics, together with the version of the files that their positions refer to. */
export interface Findings {
  files: Files;
  diagnostics: readonly Diagnostic[];
  /** Null if errors keep the configuration from being read. */
  inputs: RootInputs | null;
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

/** The apply that the lanes are to show, and what to do once they do. With no name, the engine chooses. */
interface ChapterRequest {
  name: ChapterName | null;
  onShown?: (viewer: Viewer) => void;
}

export class Runner {
  readonly session: Session;
  readonly viewer: Viewer;
  readonly lesson: LessonState;
  /** The latest run of files that had no errors. */
  readonly run: ReadonlySignal<Run | null>;
  readonly findings = signal<Findings>({ files: new Map(), diagnostics: [], inputs: null });
  /** The variables of the latest files that could be read, and what those files lack. */
  readonly inputs = signal<RootInputs | null>(null);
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
  readonly #chapter = signal<ChapterRequest>({ name: null });
  readonly #answeredChapter = signal<ChapterRequest | null>(null);
  readonly #isEditing = signal(false);
  readonly #tasks: Task[] = [];
  readonly #stops: (() => void)[];
  readonly #onFirstRun: (viewer: Viewer) => void;
  #errorTimer: ReturnType<typeof setTimeout> | undefined;

  /** `original` has the files before the user's changes, from which a lesson starts, or is null if they are not known. */
  constructor(
    readonly workspace: Workspace,
    engine: Engine = sharedEngine(),
    onFirstRun: (viewer: Viewer) => void = ({ clock }) => clock.autoplay(),
    { apply, variant = null }: Partial<Focus> = {},
    original: Files | null = workspace.files.peek(),
  ) {
    if (apply) this.#chapter.value = { name: { variant, apply } };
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

    this.lesson = new LessonState(workspace, this.session, original);

    this.run = this.viewer.run;
    this.settled = computed(
      () =>
        !this.#isEditing.value &&
        this.#answeredFiles.value === workspace.files.value &&
        this.#answeredChapter.value === this.#chapter.value,
    );
    this.viewer.clock.hasSequel = () => this.#playOn();

    this.#stops = [
      effect(() => void this.#update(workspace.files.value, this.#chapter.value)),
      effect(() => {
        this.viewer.captions.fitFiles.value = this.lesson.isAtStart.value;
      }),
      // No edit changes a frozen apply, so the lanes turn to where the edit shows.
      workspace.files.subscribe(() => {
        const run = this.run.peek();
        if (run && isFrozen(run)) this.showChapter(null);
      }),
    ];
  }

  /** Turns to an apply of the story, or with null to the first that is not frozen. By default it shows its end. */
  showChapter(name: ChapterName | null, onShown: (viewer: Viewer) => void = showEnd): void {
    this.#chapter.value = { name, onShown };
  }

  /** Takes a step of the loop, such as keeping a result. `label` completes "Undo …". A refusal becomes a notice. */
  editPast(edit: PastEdit, label: string): Promise<void> {
    const perform = async (): Promise<void> => {
      const files = this.workspace.files.peek();
      const changes = await this.session.editPast(Object.fromEntries(files), edit);
      if (files !== this.workspace.files.peek()) return perform();
      if (!changes) return;

      batch(() => {
        this.workspace.changeAll(label, changes);
        this.showChapter(null);
      });
    };

    return new Promise((resolve) => {
      const done = (refusal: string | undefined): void => {
        this.refusal.value = refusal ?? null;
        resolve();
      };
      this.#enqueue({ perform, done });
    });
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
    void this.#update(this.workspace.files.peek(), this.#chapter.peek());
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
    for (const stop of this.#stops) stop();
    clearTimeout(this.#errorTimer);
    this.viewer.dispose();
    this.session.close();
  }

  /** Asks for the next chapter when one has played to its end, and says whether there is one. */
  #playOn(): boolean {
    if (this.#answeredChapter.peek() !== this.#chapter.peek()) return true;
    const run = this.run.peek();
    const sequel = run && !this.viewer.stale.peek() ? sequelOf(run) : null;
    if (sequel) this.showChapter(sequel, ({ clock }) => clock.seek(0));
    return sequel !== null;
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

  async #update(files: Files, chapter: ChapterRequest): Promise<void> {
    clearTimeout(this.#errorTimer);
    // This asks the engine first, so that the lesson is known by the time the run arrives.
    this.lesson.read();
    try {
      const outcome = await this.session.update(Object.fromEntries(files), chapter.name);
      if (!outcome) return;

      this.progress.value = null;
      // A good run is shown at once, and so are the errors of files that have just been opened.
      if (!outcome.stale || this.#answeredFiles.peek() === null) this.#show(files, chapter, outcome);
      else if (files === this.workspace.files.peek()) {
        this.#errorTimer = setTimeout(() => this.#show(files, chapter, outcome), ERROR_DELAY_MS);
      }
    } catch (error) {
      batch(() => {
        this.#show(files, chapter, { diagnostics: [], run: this.run.peek(), stale: true, inputs: null, timings: [] });
        this.progress.value = null;
        this.failure.value = messageOf(error);
      });
    }
  }

  #show(files: Files, chapter: ChapterRequest, { diagnostics, run, stale, inputs }: UpdateResult): void {
    batch(() => {
      const isFirstRun = run !== null && this.run.peek() === null;
      this.viewer.run.value = run;
      if (isFirstRun) this.#onFirstRun(this.viewer);
      if (chapter !== this.#answeredChapter.peek()) chapter.onShown?.(this.viewer);
      this.#answeredChapter.value = chapter;
      this.viewer.stale.value = stale;
      this.findings.value = { files, diagnostics, inputs };
      if (inputs) this.inputs.value = inputs;
      this.failure.value = null;
      this.#answeredFiles.value = files;
    });
  }
}

function showEnd({ clock }: Viewer): void {
  clock.pause();
  clock.seek(Number.POSITIVE_INFINITY);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
