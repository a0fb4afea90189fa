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

interface PendingEdit {
  edits: Edit[];
  gesture: object | undefined;
  done: (refusal: string | undefined) => void;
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
  readonly #edits: PendingEdit[] = [];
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
  edit(edits: Edit[], gesture?: object): Promise<string | undefined> {
    return new Promise((done) => {
      if (gesture && this.#edits.at(-1)?.gesture === gesture) this.#edits.pop()?.done(undefined);
      this.#edits.push({ edits, gesture, done });
      if (!this.#editing.peek()) void this.#makeEdits();
    });
  }

  /** As `edit`, for a control that has no place of its own to show a refusal. */
  async change(edits: Edit[], gesture?: object): Promise<boolean> {
    const refusal = await this.edit(edits, gesture);
    this.refusal.value = refusal ?? null;
    return refusal === undefined;
  }

  dispose(): void {
    this.#stop();
    clearTimeout(this.#errorTimer);
    this.viewer.dispose();
    this.session.close();
  }

  async #makeEdits(): Promise<void> {
    this.#editing.value = true;
    for (let next = this.#edits.shift(); next; next = this.#edits.shift()) {
      next.done(await this.#makeEdit(next).catch(messageOf));
    }
    this.#editing.value = false;
  }

  async #makeEdit(pending: PendingEdit): Promise<undefined> {
    const text = this.workspace.text(SCENARIO_FILE);
    const edited = await this.session.edit(text, pending.edits);
    // Typing in the meantime has moved the positions.
    if (this.workspace.text(SCENARIO_FILE) !== text) return this.#makeEdit(pending);
    if (edited) this.workspace.splice(SCENARIO_FILE, edited.changes, pending.gesture);
    return undefined;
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
