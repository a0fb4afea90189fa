import { computed, signal } from "@preact/signals";
import { Autosave, type Beginning } from "./autosave";
import type { Draft, DraftSummary, Drafts } from "./drafts";
import type { Reviewer } from "./review";

export interface ShelfEntry extends DraftSummary {
  /** It has changes that only this page holds. */
  isUnsaved: boolean;
}

/** A draft that was deleted during this visit: what storage held, and what the page held. */
export interface Deleted {
  title: string;
  stored: Draft | undefined;
  held: Autosave | undefined;
}

/**
 * All of the user's work: the stored drafts, and the scenarios of this visit. The page holds the latter until it
 * closes, with their undo histories, their unsaved changes and the files that no draft keeps.
 */
export class Shelf {
  readonly #drafts: Drafts;
  readonly #review: Reviewer;
  readonly #held = signal<readonly Autosave[]>([]);
  /** Oldest first. */
  readonly deleted = signal<readonly Deleted[]>([]);
  /** The scenarios that closing the page would lose changes to. */
  readonly unsaved = computed(() => this.#held.value.filter(({ isUnsaved }) => isUnsaved.value));

  constructor(drafts: Drafts, review: Reviewer) {
    this.#drafts = drafts;
    this.#review = review;
  }

  begin(beginning: Beginning): Autosave {
    const autosave = new Autosave(beginning, this.#drafts, this.#review);
    this.#held.value = [...this.#held.peek(), autosave];
    return autosave;
  }

  /** The scenario with this id, as this page left it, unless another tab has stored a later version. */
  find(id: string): Autosave | undefined {
    const held = this.#heldAs(id);
    if (held && (held.isUnsaved.peek() || !held.isOvertaken())) return held;

    const draft = this.#drafts.read(id);
    if (!draft) return undefined;
    this.release(held);
    const provenance = draft.storesSecrets ? "consented" : "browser";
    return this.begin({ files: draft.files, provenance, title: draft.title, origin: draft.origin, draft });
  }

  /** Lets go of a scenario that can be opened again from where it came. */
  release(autosave: Autosave | undefined): void {
    this.#held.value = this.#held.peek().filter((held) => held !== autosave);
  }

  /** Saves every change that is still waiting, as far as that is allowed. */
  flush(): void {
    for (const autosave of this.unsaved.peek()) void autosave.flush();
  }

  /** Every draft, stored or not, newest first. */
  list(): ShelfEntry[] {
    const entries = new Map(this.#drafts.list().map((draft) => [draft.id, { ...draft, isUnsaved: false }]));
    for (const { id, title, changedAt } of this.unsaved.value) {
      entries.set(id.value, { id: id.value, title, savedAt: changedAt, isUnsaved: true });
    }
    return [...entries.values()].sort((a, b) => b.savedAt - a.savedAt);
  }

  /** Deletes a draft from storage. It can be restored until the page closes. */
  async remove({ id, title }: DraftSummary): Promise<void> {
    const held = this.#heldAs(id);
    // A save that is under way would bring the draft back.
    await held?.flush();

    this.deleted.value = [...this.deleted.peek(), { title, stored: this.#drafts.read(id), held }];
    this.#drafts.remove(id);
    this.release(held);

    // This may have made room for a draft that storage refused.
    this.flush();
  }

  /** Returns false, and keeps offering the draft, if storage has no room for it. */
  restore(draft: Deleted): boolean {
    if (draft.stored && !this.#drafts.write(draft.stored)) return false;
    if (draft.held) this.#held.value = [...this.#held.peek(), draft.held];
    this.deleted.value = this.deleted.peek().filter((other) => other !== draft);
    return true;
  }

  #heldAs(id: string): Autosave | undefined {
    return this.#held.peek().find((held) => held.id.peek() === id);
  }
}
