// The state of the page: which scenario is open, how it relates to the address and the drafts, and the notices and the
// dialog that are shown.

import { batch, effect, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { type Engine, type Focus, sharedEngine } from "../../engine";
import type { Tone } from "../../workbench/ui/note";
import { messageOf, Runner } from "../../workbench/workspace/runner";
import type { Files } from "../../workbench/workspace/workspace";
import type { Collection, CollectionEntry, Extensions } from "../extension";
import type { Autosave, ScenarioStart } from "./autosave";
import { DraftStorage } from "./draft-storage";
import { DraftRegistry } from "./registry";
import { createReviewer } from "./review";
import { draftRoute, entryRoute, openedRoute, parseRoute } from "./route";

/** A window that is this many pixels wide has room for the editor, the runs and the details beside them. */
const MIN_WIDTH_FOR_DETAILS = 1800;

/** The scenario on screen. */
export interface OpenScenario {
  /** A number that is different each time a scenario is opened, so that its components are mounted afresh. */
  key: number;
  runner: Runner;
  autosave: Autosave;
  /** The title to show if scenario.hcl has none. */
  title: string;
  /** The example or lesson that it is, or began as. */
  source?: { collection: Collection; entry: CollectionEntry };
}

export interface Notice {
  tone: Tone;
  text: string;
  /** Buttons beside the text. Pressing one dismisses the notice. */
  actions?: readonly { label: string; act: () => void | Promise<void> }[];
}

const NOT_FOUND = {
  draft:
    "This address names a draft that is not in this browser. A draft exists only in the browser that saved it. " +
    "To pass one on, open it there and use Share.",
  opened:
    "Files that you open are not stored until you change them, so these were lost when the page was closed or reloaded. Open them again.",
};

export class Page {
  readonly opened = signal<OpenScenario | null>(null);
  readonly registry: DraftRegistry;
  readonly notice = signal<Notice | null>(null);
  /** The scenario that was open before this one, if its changes could not be saved. */
  readonly unsavedPrevious = signal<Autosave | null>(null);
  readonly dialog = signal<ComponentChildren>(null);
  /** The id of the current tab of the details. */
  readonly resultTab = signal("");
  /** Whether the editor and the settings are hidden, to give the lanes more room. */
  readonly sourceHidden = signal(false);
  /** Whether the results are hidden, because a lesson is asking what they will be. */
  readonly resultsHidden = signal(false);
  /** On a laptop the details start closed, and open when something is selected. */
  readonly detailsCollapsed = signal(innerWidth < MIN_WIDTH_FOR_DETAILS);
  #stopSyncingDraft = (): void => {};
  /** The part of the address after the `#` that names what is open. */
  #route = "";
  /** Counts navigations, so that a slow one can tell that a later one has replaced it. */
  #navigation = 0;

  constructor(
    readonly extensions: Extensions,
    readonly engine: Engine = sharedEngine(),
    readonly drafts = new DraftStorage(),
  ) {
    this.registry = new DraftRegistry(drafts, createReviewer());
  }

  /** Opens what the address names, now and whenever it changes. */
  start(): void {
    const navigate = (): void => {
      const route = location.hash.slice(1) || (history.state?.route ?? "");
      // Back must find an entry as it was, so only an address that the page has not written itself resumes a draft.
      const resumed = history.state ? route : this.#resumed(route);
      if (resumed !== route) this.#writeHistory(resumed, "replaceState");
      void this.#navigate(resumed);
    };
    addEventListener("popstate", navigate);
    document.addEventListener("visibilitychange", () => this.registry.flush());

    addEventListener("beforeunload", (event) => {
      this.registry.flush();
      const hasUnenteredText = document.querySelector("[data-unentered=true]") !== null;
      if (this.registry.unsaved.peek().length > 0 || hasUnenteredText) event.preventDefault();
    });

    navigate();
  }

  /** Goes to a draft, an example or a lesson. A lesson resumes the learner's attempt, unless that is declined. */
  go(wanted: string, { resumes = true } = {}): void {
    const route = resumes ? this.#resumed(wanted) : wanted;
    this.#writeHistory(route, route === this.#route ? "replaceState" : "pushState");
    void this.#navigate(route);
  }

  /** Opens files from the disk. Nothing is stored until they are changed. */
  openFiles(files: Files, title: string, focus?: Focus): void {
    this.#openNew(this.registry.begin({ files, title, provenance: "disk" }), focus);
  }

  /** Opens the present files, with their edits, as a scenario that no longer belongs to its example or lesson. */
  openDetached(title: string): void {
    const { autosave: earlier, source } = this.opened.peek() ?? {};
    if (!earlier) return;

    const files = earlier.workspace.files.peek();
    const autosave = this.registry.begin({ files, title, original: source?.entry.files, provenance: "browser" });
    autosave.storesSecrets.value = earlier.storesSecrets.peek();

    // The new scenario takes over the changes that could not be saved, and the question about them.
    if (earlier.obstacle.peek()) this.registry.release(earlier);
    this.#openNew(autosave);
  }

  /** Opens other files as a scenario of their own, from the same place as the present one, which stays in its draft. */
  reopen(files: Files): void {
    const { autosave, title } = this.opened.peek() ?? {};
    if (autosave && title) this.#openNew(this.registry.begin({ files, title, provenance: autosave.provenance }));
  }

  /** Opens a link that came from a file, and not through the address. Rejects if it is damaged. */
  async openLink(link: string): Promise<void> {
    const { files, title, focus } = await this.#decode(link);
    this.openFiles(files, title, focus);
  }

  notify(tone: Tone, text: string): void {
    this.notice.value = { tone, text };
  }

  closeDialog = (): void => {
    this.dialog.value = null;
  };

  async #navigate(fragment: string): Promise<void> {
    const navigation = ++this.#navigation;
    const route = parseRoute(fragment);
    if (route.kind === "home") {
      this.#goHome();
      return;
    }

    try {
      const linked = route.kind === "link" ? await this.#decode(fragment) : undefined;
      if (navigation !== this.#navigation) return;
      const autosave = linked ? this.registry.begin(linked) : this.#find(fragment);
      this.#route = fragment;
      this.#open(autosave, linked?.focus);
    } catch (error) {
      if (navigation !== this.#navigation) return;
      if (!this.opened.peek()) this.#goHome();
      this.notify(route.kind === "opened" ? "info" : "error", messageOf(error));
    }
  }

  /** An address without a `#` opens the latest draft, or the first example if there is none. */
  #goHome(): void {
    const [latest] = this.drafts.list();
    const [{ id, entries }] = this.extensions.collections;
    this.#route = latest ? draftRoute(latest.id) : entryRoute(id, entries[0].name);
    // The address stays as it is, but its history entry remembers what was opened, so that Back finds it again.
    this.#writeHistory(this.#route, "replaceState", location.href);
    this.#open(this.#find(this.#route));
  }

  #find(fragment: string): Autosave {
    const route = parseRoute(fragment);
    if (route.kind === "draft" || route.kind === "opened") {
      const autosave = this.registry.find(route.id);
      if (autosave) return autosave;
      throw new Error(NOT_FOUND[route.kind]);
    }

    const entry = this.sourceOf(fragment)?.entry;
    if (entry) {
      return this.registry.begin({ files: entry.files, title: entry.title, origin: fragment, provenance: "browser" });
    }

    throw new Error(`There is nothing at #${fragment}. Choose a scenario from the menus above.`);
  }

  /** The route of the draft that takes the place of an entry, or else the same route. */
  #resumed(route: string): string {
    const source = this.sourceOf(route);
    const id = source?.collection.resumes?.(source.entry);
    return id && this.registry.find(id) ? draftRoute(id) : route;
  }

  /** The example or lesson at a route. */
  sourceOf(origin: string): OpenScenario["source"] {
    const route = parseRoute(origin);
    if (route.kind !== "entry") return undefined;
    const collection = this.extensions.collections.find(({ id }) => id === route.collection);
    const entry = collection?.entries.find(({ name }) => name === route.name);
    return collection && entry && { collection, entry };
  }

  async #decode(link: string): Promise<ScenarioStart & { focus: Focus }> {
    const { files, focus } = await this.engine.decodeLink(link);
    return { files: new Map(Object.entries(files)), title: "Shared scenario", provenance: "address", focus };
  }

  #openNew(autosave: Autosave, focus?: Focus): void {
    this.#route = openedRoute(autosave.id.peek());
    this.#writeHistory(this.#route, "pushState");
    this.#open(autosave, focus);
    this.sourceHidden.value = false;
  }

  #open(autosave: Autosave, focus?: Focus): void {
    const previous = this.opened.peek();
    this.#stopSyncingDraft();
    previous?.runner.dispose();

    const source = this.sourceOf(autosave.origin);
    const runner: Runner = new Runner(
      autosave.workspace,
      this.engine,
      (viewer) => {
        viewer.reset(focus);
        if (focus?.atMs == null && !runner.lesson.asksFirst.peek()) viewer.clock.autoplay();
      },
      focus,
      autosave.original ?? source?.entry.files ?? null,
    );

    batch(() => {
      this.opened.value = { key: ++this.#navigation, runner, autosave, title: autosave.title, source };
      this.notice.value = null;
      this.unsavedPrevious.value = null;
      this.dialog.value = null;
    });

    this.#stopSyncingDraft = effect(() => this.#syncDraft(autosave, runner));

    if (previous && previous.autosave !== autosave) void this.#leave(previous.autosave);
  }

  /** Keeps the draft's title the same as the scenario's, and puts the draft in the address once there is one. */
  #syncDraft(autosave: Autosave, runner: Runner): void {
    autosave.title = runner.run.value?.title ?? autosave.title;
    const route = draftRoute(autosave.id.value);
    if (!autosave.isDraft.value || route === this.#route) return;

    // The first change adds a history entry, so that Back finds the example or the link as it was.
    const { kind } = parseRoute(this.#route);
    this.#writeHistory(route, kind === "entry" || kind === "link" ? "pushState" : "replaceState");
    this.#route = route;
  }

  /** Saves the scenario that was open, or says that it could not be saved. */
  async #leave(autosave: Autosave): Promise<void> {
    if (!autosave.isDraft.peek() && autosave.provenance !== "disk") this.registry.release(autosave);

    await autosave.flush();
    if (autosave.isUnsaved.peek() && autosave !== this.opened.peek()?.autosave) this.unsavedPrevious.value = autosave;
  }

  #writeHistory(route: string, method: "pushState" | "replaceState", address = `#${route}`): void {
    try {
      history[method]({ route }, "", address);
    } catch {
      // Safari limits how often the history is written, and a sandboxed frame forbids it. That affects only Back.
    }
  }
}
