import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { DraftSecret } from "../../engine";
import { type Files, Workspace } from "../../workbench/workspace/workspace";
import { type Contents, contains, DraftContents, type Provenance } from "./draft-contents";
import { type Draft, type Drafts, newDraftId } from "./drafts";
import type { Reviewer } from "./review";

/** The check for secrets runs the scenario, so it waits for a pause in the changes. */
const SAVE_DELAY_MS = 300;

/** A scenario as it is opened. */
export interface Beginning {
  files: Files;
  provenance: Provenance;
  /** The files before the user's edits, if `files` has some already. */
  original?: Files;
  /** For a scenario that gives itself no title. */
  title: string;
  /** The route of the example or lesson that it began as. */
  origin?: string;
  /** The draft that it was read from. Without one, the first change starts a draft. */
  draft?: Draft;
}

/** Why the latest changes were not stored. */
export type Obstacle =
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
  /** Names the scenario in the address, and its draft once it has one. */
  readonly id = signal("");
  /** Whether it has been changed, or was read from a draft. */
  readonly isDraft = signal(false);
  readonly obstacle = signal<Obstacle | null>(null);
  /** The secrets that the user is asked about, or has answered for. */
  readonly secrets = signal<readonly DraftSecret[]>([]);
  /** Whether the draft may hold secrets. Undefined until the user has said. */
  readonly storesSecrets = signal<boolean | undefined>(undefined);
  /** Whether closing the page now would lose a change. */
  readonly isUnsaved: ReadonlySignal<boolean>;
  title: string;
  changedAt: number;

  readonly #drafts: Drafts;
  readonly #contents: DraftContents;
  /** The workspace's files when they were opened or last stored. */
  readonly #safe = signal<Files | null>(null);
  /** What storage holds, as far as this tab knows. */
  #stored: Draft | undefined;
  /** The draft as it was opened, and its last version without secrets. Declining goes back to one of these. */
  readonly #fallbacks: { opened?: Draft; clean?: Draft };
  #timer: ReturnType<typeof setTimeout> | undefined;
  #saving: Promise<void> = Promise.resolve();

  constructor(beginning: Beginning, drafts: Drafts, review: Reviewer) {
    const { files, provenance, original = files, title, origin = "", draft } = beginning;
    this.workspace = new Workspace(files, draft?.openPath);
    this.provenance = provenance;
    this.origin = origin;
    this.title = title;
    this.changedAt = draft?.savedAt ?? 0;
    this.id.value = draft?.id ?? newDraftId();
    this.isDraft.value = draft !== undefined;
    this.storesSecrets.value = draft?.storesSecrets;
    this.isUnsaved = computed(() => this.workspace.files.value !== this.#safe.value);

    this.#drafts = drafts;
    this.#contents = new DraftContents(original, provenance, review);
    this.#safe.value = files;
    this.#stored = draft;
    this.#fallbacks = { opened: draft?.storesSecrets ? undefined : draft };

    this.workspace.files.subscribe((present) => present !== files && this.#schedule());
  }

  /** Whether another tab has written to the draft since this one did. */
  isOvertaken(): boolean {
    const present = this.#drafts.read(this.id.peek());
    return present !== undefined && present.savedAt !== this.#stored?.savedAt;
  }

  /** Saves without waiting for a pause. Resolves once it is known whether the changes were stored. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#saving = this.#saving.then(() => this.#save());
    return this.#saving;
  }

  /** Records the user's answer, which can be changed at any time. Declining takes stored secrets out again. */
  decide(storesSecrets: boolean): Promise<void> {
    this.storesSecrets.value = storesSecrets;
    if (!storesSecrets) this.#withdraw();
    return this.flush();
  }

  /** Lists the secrets of a draft that was opened with them, and has not been checked since. */
  async findSecrets(): Promise<void> {
    const files = this.workspace.files.peek();
    const checked = await this.#contents.of(files, this.#stored?.files ?? new Map()).catch(() => undefined);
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

    // What is stored is this version, which was checked, even if the user has typed more in the meantime.
    const checked = await this.#contents.of(files, stored).catch(() => undefined);
    const kept = checked?.files ?? (await this.#contents.unchecked(files, stored));
    const doubt = doubtAbout(checked);

    batch(() => {
      if (checked) this.secrets.value = checked.secrets;
      if (doubt && !this.storesSecrets.peek()) {
        this.obstacle.value = doubt;
        if (this.storesSecrets.peek() === false) this.#withdraw();
      } else if (this.#store(kept, doubt === null)) {
        this.obstacle.value = null;
        this.#safe.value = files;
      } else {
        this.obstacle.value = "storage";
      }
    });
  }

  #store(files: Files, isClean: boolean): boolean {
    // If another tab has written to the draft since, both versions are kept.
    if (this.isOvertaken()) this.id.value = newDraftId();

    const draft: Draft = {
      id: this.id.peek(),
      title: this.title,
      origin: this.origin,
      savedAt: Date.now(),
      openPath: this.workspace.openPath.peek(),
      files,
      ...(this.storesSecrets.peek() && { storesSecrets: true }),
    };
    if (!this.#drafts.write(draft)) return false;

    this.#stored = draft;
    if (isClean) this.#fallbacks.clean = draft;
    return true;
  }

  /**
   * Puts the last version without secrets in place of the stored one, or else removes the draft. A version that passed
   * the check may hold a value that was only later marked as sensitive.
   */
  #withdraw(): void {
    const secrets = this.secrets.peek().filter(({ certainty }) => certainty !== "unparsed");
    const { clean, opened } = this.#fallbacks;
    const isClean = clean && !secrets.some(({ text }) => contains(clean.files, text));
    const fallback = isClean ? clean : opened;
    if (!this.#stored || this.isOvertaken() || (fallback === this.#stored && !fallback.storesSecrets)) return;

    const id = this.id.peek();
    const draft = fallback && { ...fallback, id, storesSecrets: undefined };
    this.#stored = draft && this.#drafts.write(draft) ? draft : undefined;
    if (!this.#stored) this.#drafts.remove(id);
    this.#fallbacks.clean = this.#stored;
    this.#safe.value = null;
  }
}

/** What stands in the way of storing these contents without the user's consent. */
function doubtAbout(contents: Contents | undefined): Obstacle | null {
  if (!contents) return "unchecked";
  if (contents.secrets.length === 0) return null;
  return contents.secrets.every(({ certainty }) => certainty === "unparsed") ? "syntax" : "secrets";
}
