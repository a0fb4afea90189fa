import { effect, untracked } from "@preact/signals";
import type { Runner } from "../workspace/runner";
import { type Draft, type Drafts, newDraftId } from "./drafts";

const SAVE_DELAY_MS = 500;

interface AutosaveOptions {
  /** The route of the example or lesson that the scenario began as, or "". */
  origin: string;
  /** The draft that it was read from. Without one, the first change starts a new draft. */
  draft?: Draft;
  /** For a scenario that gives itself no title. */
  title: string;
  onNewDraft: (id: string) => void;
}

/** Keeps the open scenario in a draft of its own, so that opening something else destroys nothing. */
export class Autosave {
  readonly #drafts: Drafts;
  readonly #runner: Runner;
  readonly #options: AutosaveOptions;
  readonly #stop: () => void;
  #saved: Pick<Draft, "id" | "savedAt"> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(drafts: Drafts, runner: Runner, options: AutosaveOptions) {
    this.#drafts = drafts;
    this.#runner = runner;
    this.#options = options;
    this.#saved = options.draft;
    let seen = runner.workspace.files.peek();
    this.#stop = effect(() => {
      if (runner.workspace.files.value === seen) return;
      seen = runner.workspace.files.value;
      // The first change is saved at once, so that a reload finds the draft's address and not the example's.
      if (this.#saved) this.#timer ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
      else untracked(() => this.save());
    });
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { workspace, run } = this.#runner;
    const stored = this.#saved && this.#drafts.read(this.#saved.id);
    // If another tab has written to the draft since, both versions are kept.
    const ours = this.#saved && (!stored || stored.savedAt === this.#saved.savedAt) ? this.#saved.id : undefined;
    this.#saved = { id: ours ?? newDraftId(), savedAt: Date.now() };
    this.#drafts.write({
      ...this.#saved,
      title: run.peek()?.title ?? this.#options.title,
      origin: this.#options.origin,
      openPath: workspace.openPath.peek(),
      files: workspace.files.peek(),
    });
    if (!ours) this.#options.onNewDraft(this.#saved.id);
  }

  /** Saves a change that is still waiting. */
  flush(): void {
    if (this.#timer !== undefined) this.save();
  }

  dispose(): void {
    this.flush();
    this.#stop();
  }
}
