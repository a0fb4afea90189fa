// Saves the changes to one scenario as a draft, but never a secret that the user has not agreed to store.

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { DraftSecret } from "../../engine";
import { type Files, LESSON_FILE, Workspace } from "../../workbench/workspace/workspace";
import { type CheckedFiles, contains, DraftContents, type Provenance } from "./draft-contents";
import { type Draft, type DraftStorage, newDraftId } from "./draft-storage";
import type { Reviewer } from "./review";

/** The check for secrets runs the scenario, so it waits for a pause in the changes. */
const SAVE_DELAY_MS = 300;

/** What a scenario is opened from. */
export interface ScenarioStart {
  files: Files;
  provenance: Provenance;
  /** The files before the user's edits, if `files` has some already. */
  original?: Files;
  /** The title to use if scenario.hcl has none. */
  title: string;
  /** The route of the example or lesson that it began as. */
  origin?: string;
  /** The draft that it was read from. Without one, the first change starts a draft. */
  draft?: Draft;
}

/** Why the latest changes were not stored. */
export type SaveObstacle =
  /** The draft would hold secrets, and the user has not agreed to that. */
  | "secrets"
  /** New text stands next to a syntax error, so it is not yet known whether it is a secret. */
  | "syntax"
  /** The engine could not check the files. */
  | "unchecked"
  /** The browser's storage is blocked or full. */
  | "storage";

/**
 * A workspace and its draft. Nothing is stored before the first change, and no version is stored before it has been
 * checked for secrets. It goes on while another scenario is open, so opening something else destroys nothing.
 */
export class Autosave {
  readonly workspace: Workspace;
  readonly provenance: Provenance;
  readonly origin: string;
  /** The files before the user's changes. A draft knows them only if it is a learner's work on a lesson. */
  readonly original: Files | undefined;
  /** Identifies the scenario in the page's address. Its draft gets the same id. */
  readonly id = signal("");
  /** The name that the user gave its draft. */
  readonly name = signal<string | undefined>(undefined);
  /** Whether it has been changed, or was read from a draft. */
  readonly isDraft = signal(false);
  readonly obstacle = signal<SaveObstacle | null>(null);
  /** The secrets that the user is asked about, or has answered for. */
  readonly secrets = signal<readonly DraftSecret[]>([]);
  /** Whether the draft may hold secrets. Undefined until the user has said. */
  readonly storesSecrets = signal<boolean | undefined>(undefined);
  /** Whether closing the page now would lose a change. */
  readonly isUnsaved: ReadonlySignal<boolean>;
  title: string;
  changedAt: number;

  readonly #drafts: DraftStorage;
  readonly #contents: DraftContents;
  /** The workspace's files when they were opened or last stored. */
  readonly #savedFiles = signal<Files | null>(null);
  /** What storage holds, as far as this tab knows. */
  #stored: Draft | undefined;
  /**
   * The draft as it was opened, and its last version without secrets. If the user declines to store secrets, storage
   * goes back to one of these.
   */
  readonly #fallbacks: { opened?: Draft; clean?: Draft };
  #timer: ReturnType<typeof setTimeout> | undefined;
  #saving: Promise<void> = Promise.resolve();

  constructor(start: ScenarioStart, drafts: DraftStorage, review: Reviewer) {
    const { files, provenance, original = files, title, origin = "", draft } = start;
    this.workspace = new Workspace(files, draft?.openPath);
    this.provenance = provenance;
    this.origin = origin;
    this.original = draft ? draft.lessonStart : original;
    this.title = title;
    this.changedAt = draft?.savedAt ?? 0;
    this.id.value = draft?.id ?? newDraftId();
    this.name.value = draft?.name;
    this.isDraft.value = draft !== undefined;
    this.storesSecrets.value = draft?.storesSecrets;
    this.isUnsaved = computed(() => this.workspace.files.value !== this.#savedFiles.value);

    this.#drafts = drafts;
    this.#contents = new DraftContents(original, provenance, review);
    this.#savedFiles.value = files;
    this.#stored = draft;
    this.#fallbacks = { opened: draft?.storesSecrets ? undefined : draft };

    this.workspace.files.subscribe((present) => present !== files && this.#schedule());
  }

  /** Whether another tab has written to the draft since this one did. */
  wasChangedInAnotherTab(): boolean {
    const present = this.#drafts.read(this.id.peek());
    return present !== undefined && present.savedAt !== this.#stored?.savedAt;
  }

  /** Saves without waiting for a pause. Resolves once it is known whether the changes were stored. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#saving = this.#saving.then(() => this.#save());
    return this.#saving;
  }

  /**
   * Records the user's answer, which can be changed at any time. Declining also removes secrets that were stored
   * earlier.
   */
  setStoresSecrets(storesSecrets: boolean): Promise<void> {
    this.storesSecrets.value = storesSecrets;
    if (!storesSecrets) this.#removeStoredSecrets();
    return this.flush();
  }

  /** Lists the secrets of a draft that was opened with them, and has not been checked since. */
  async findSecrets(): Promise<void> {
    const files = this.workspace.files.peek();
    const checked = await this.#contents.check(files, this.#stored?.files ?? new Map()).catch(() => undefined);
    if (checked && files === this.workspace.files.peek()) this.secrets.value = checked.secrets;
  }

  #schedule(): void {
    this.changedAt = Date.now();
    this.isDraft.value = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), SAVE_DELAY_MS);
  }

  async #save(): Promise<void> {
    if (!this.isUnsaved.peek()) return;

    const files = this.workspace.files.peek();
    const stored = this.#stored?.files ?? new Map();

    // The check takes time. What gets stored is the version that was checked, even if the user has typed more since.
    const checked = await this.#contents.check(files, stored).catch(() => undefined);
    const filesToStore = checked?.files ?? (await this.#contents.unchecked(files, stored));
    const obstacle = obstacleTo(checked);
    const lessonStart = await this.#lessonStart(files, checked);

    batch(() => {
      if (checked) this.secrets.value = checked.secrets;
      if (obstacle && !this.storesSecrets.peek()) {
        this.obstacle.value = obstacle;
        if (this.storesSecrets.peek() === false) this.#removeStoredSecrets();
      } else if (this.#store(filesToStore, lessonStart, obstacle === null)) {
        this.obstacle.value = null;
        this.#savedFiles.value = files;
      } else {
        this.obstacle.value = "storage";
      }
    });
  }

  /** What a learner's draft keeps of the lesson's start. The start may hold a secret that the files no longer do. */
  async #lessonStart(files: Files, checked: CheckedFiles | undefined): Promise<Files | undefined> {
    const text = files.get(LESSON_FILE);
    if (!this.original || text === undefined || text !== this.original.get(LESSON_FILE)) return undefined;

    const start = this.provenance === "disk" ? await this.#contents.usedOriginalWithoutSecrets() : this.original;
    return start && checked?.secrets.every(({ text }) => !contains(start, text)) ? start : undefined;
  }

  #store(files: Files, lessonStart: Files | undefined, isClean: boolean): boolean {
    // If another tab has written to the draft since, both versions are kept. If it has only renamed it, that holds.
    const present = this.#drafts.read(this.id.peek());
    if (this.wasChangedInAnotherTab()) this.id.value = newDraftId();
    else if (present) this.name.value = present.name;

    const draft: Draft = {
      id: this.id.peek(),
      title: this.title,
      name: this.name.peek(),
      origin: this.origin,
      savedAt: Date.now(),
      openPath: this.workspace.openPath.peek(),
      files,
      ...(lessonStart && { lessonStart }),
      ...(this.storesSecrets.peek() && { storesSecrets: true }),
    };
    if (!this.#drafts.write(draft)) return false;

    this.#stored = draft;
    if (isClean) this.#fallbacks.clean = draft;
    return true;
  }

  /**
   * Replaces the stored draft with its last version without secrets, or removes it if there is none. Even a version
   * that passed the check is searched again, because one of its values may have been marked as sensitive since.
   */
  #removeStoredSecrets(): void {
    const secrets = this.secrets.peek().filter(({ certainty }) => certainty !== "unparsed");
    const { clean, opened } = this.#fallbacks;
    const holds = ({ files, lessonStart = files }: Draft, text: string): boolean =>
      contains(files, text) || contains(lessonStart, text);
    const isClean = clean && !secrets.some(({ text }) => holds(clean, text));
    const fallback = isClean ? clean : opened;

    if (!this.#stored || this.wasChangedInAnotherTab()) return;
    // If the stored draft is the fallback itself, there is nothing to remove.
    if (fallback === this.#stored && !fallback.storesSecrets) return;

    const id = this.id.peek();
    const draft = fallback && { ...fallback, id, name: this.name.peek(), storesSecrets: undefined };
    this.#stored = draft && this.#drafts.write(draft) ? draft : undefined;
    if (!this.#stored) this.#drafts.remove(id);
    this.#fallbacks.clean = this.#stored;
    this.#savedFiles.value = null;
  }
}

/** Tells why these files may not be stored without the user's consent, if they may not. */
function obstacleTo(contents: CheckedFiles | undefined): SaveObstacle | null {
  if (!contents) return "unchecked";
  if (contents.secrets.length === 0) return null;
  return contents.secrets.every(({ certainty }) => certainty === "unparsed") ? "syntax" : "secrets";
}
