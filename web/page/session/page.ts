import { batch, effect, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { type Engine, type Focus, sharedEngine } from "../../engine";
import type { Tone } from "../../workbench/ui/note";
import { messageOf, Runner } from "../../workbench/workspace/runner";
import type { Files } from "../../workbench/workspace/workspace";
import type { Collection, CollectionEntry, Extensions } from "../extension";
import type { Autosave, Beginning } from "./autosave";
import { Drafts } from "./drafts";
import { createReviewer } from "./review";
import { draftRoute, entryRoute, openedRoute, parseRoute } from "./route";
import { Shelf } from "./shelf";

/** In pixels: enough for two lanes with their timelines, and the details. */
const ROOMY_HEIGHT = 820;

/** The scenario on screen. */
export interface Opened {
  /** Differs from one opening to the next. */
  key: number;
  runner: Runner;
  autosave: Autosave;
  /** For a scenario that gives itself no title. */
  title: string;
  /** The example or lesson that it is, or began as. */
  source?: { collection: Collection; entry: CollectionEntry };
}

export interface Notice {
  tone: Tone;
  text: string;
}

const NOT_FOUND = {
  draft:
    "This address names a draft that is not in this browser. It may not have been saved. Drafts stay where they " +
    "were written: to pass one on, use Share there.",
  opened: "Files that you open are not stored until you change them, so they do not outlast the page. Open them again.",
};

/** The page's state: what is open, how it relates to the address and the drafts, and what is said about it. */
export class Page {
  readonly opened = signal<Opened | null>(null);
  readonly shelf: Shelf;
  readonly notice = signal<Notice | null>(null);
  /** The scenario that was open before this one, if its changes could not be saved. */
  readonly leftUnsaved = signal<Autosave | null>(null);
  readonly dialog = signal<ComponentChildren>(null);
  /** The id of the current tab under the lanes. */
  readonly resultTab = signal("");
  /** The editor and the settings have given their room to the lanes. */
  readonly sourceHidden = signal(false);
  /** While set, this text stands in place of the results. */
  readonly veil = signal<string | null>(null);
  /** On a short screen the tabs under the lanes stay folded until they have been asked something. */
  readonly detailsFolded = signal(innerHeight < ROOMY_HEIGHT);
  #stopFollowingDraft = (): void => {};
  /** The fragment of what is open. */
  #route = "";
  /** Rises with each navigation, so that a slow one can tell that it was overtaken. */
  #visit = 0;

  constructor(
    readonly extensions: Extensions,
    readonly engine: Engine = sharedEngine(),
    readonly drafts = new Drafts(),
  ) {
    this.shelf = new Shelf(drafts, createReviewer());
  }

  /** Opens what the address names, now and whenever it changes. */
  start(): void {
    const follow = (): void => void this.#follow(location.hash.slice(1) || (history.state?.route ?? ""));
    addEventListener("popstate", follow);
    document.addEventListener("visibilitychange", () => this.shelf.flush());
    addEventListener("beforeunload", (event) => {
      this.shelf.flush();
      const hasUnenteredText = document.querySelector("[data-unentered=true]") !== null;
      if (this.shelf.unsaved.peek().length > 0 || hasUnenteredText) event.preventDefault();
    });
    follow();
  }

  /** Goes to a draft, an example or a lesson. */
  go(route: string): void {
    this.#record(route, route === this.#route ? "replaceState" : "pushState");
    void this.#follow(route);
  }

  /** Opens files from the disk. Nothing is stored until they are changed. */
  openFiles(files: Files, title: string, focus?: Focus): void {
    this.#openNew(this.shelf.begin({ files, title, provenance: "disk" }), focus);
  }

  /** Opens the present files, edits included, as a scenario that no longer belongs to its example or lesson. */
  openApart(title: string): void {
    const { autosave: earlier, source } = this.opened.peek() ?? {};
    if (!earlier) return;

    const files = earlier.workspace.files.peek();
    const autosave = this.shelf.begin({ files, title, original: source?.entry.files, provenance: "browser" });
    autosave.storesSecrets.value = earlier.storesSecrets.peek();
    // The new scenario takes over the changes that could not be saved, and the question about them.
    if (earlier.obstacle.peek()) this.shelf.release(earlier);
    this.#openNew(autosave);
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

  async #follow(fragment: string): Promise<void> {
    const visit = ++this.#visit;
    const route = parseRoute(fragment);
    if (route.kind === "home") {
      this.#goHome();
      return;
    }
    try {
      const linked = route.kind === "link" ? await this.#decode(fragment) : undefined;
      if (visit !== this.#visit) return;
      const autosave = linked ? this.shelf.begin(linked) : this.#find(fragment);
      this.#route = fragment;
      this.#open(autosave, linked?.focus);
    } catch (error) {
      if (visit !== this.#visit) return;
      if (!this.opened.peek()) this.#goHome();
      this.notify(route.kind === "opened" ? "info" : "error", messageOf(error));
    }
  }

  /** The bare address shows the latest draft, or to a newcomer the first example. */
  #goHome(): void {
    const [latest] = this.drafts.list();
    const [{ id, entries }] = this.extensions.collections;
    this.#route = latest ? draftRoute(latest.id) : entryRoute(id, entries[0].name);
    // The address stays as it is, but Back to it finds the same thing again.
    this.#record(this.#route, "replaceState", location.href);
    this.#open(this.#find(this.#route));
  }

  #find(fragment: string): Autosave {
    const route = parseRoute(fragment);
    if (route.kind === "draft" || route.kind === "opened") {
      const autosave = this.shelf.find(route.id);
      if (autosave) return autosave;
      throw new Error(NOT_FOUND[route.kind]);
    }

    const entry = this.#sourceOf(fragment)?.entry;
    if (entry)
      return this.shelf.begin({ files: entry.files, title: entry.title, origin: fragment, provenance: "browser" });
    throw new Error(`There is nothing at #${fragment}. Choose a scenario from the menus above.`);
  }

  #sourceOf(origin: string): Opened["source"] {
    const route = parseRoute(origin);
    if (route.kind !== "entry") return undefined;
    const collection = this.extensions.collections.find(({ id }) => id === route.collection);
    const entry = collection?.entries.find(({ name }) => name === route.name);
    return collection && entry && { collection, entry };
  }

  async #decode(link: string): Promise<Beginning & { focus: Focus }> {
    const { files, focus } = await this.engine.decodeLink(link);
    return { files: new Map(Object.entries(files)), title: "Shared scenario", provenance: "address", focus };
  }

  #openNew(autosave: Autosave, focus?: Focus): void {
    this.#route = openedRoute(autosave.id.peek());
    this.#record(this.#route, "pushState");
    this.#open(autosave, focus);
    this.sourceHidden.value = false;
  }

  #open(autosave: Autosave, focus?: Focus): void {
    const left = this.opened.peek();
    this.#stopFollowingDraft();
    left?.runner.dispose();

    const source = this.#sourceOf(autosave.origin);
    const runner = new Runner(autosave.workspace, this.engine, (viewer) => {
      viewer.reset(focus);
      if (focus?.atMs == null && !source?.collection.Panel) viewer.clock.autoplay();
    });
    batch(() => {
      this.opened.value = { key: ++this.#visit, runner, autosave, title: autosave.title, source };
      this.notice.value = null;
      this.leftUnsaved.value = null;
      this.dialog.value = null;
    });
    this.#stopFollowingDraft = effect(() => this.#followDraft(autosave, runner));

    if (left && left.autosave !== autosave) void this.#leave(left.autosave);
  }

  /** Gives the draft the scenario's title, and the address the draft's name. */
  #followDraft(autosave: Autosave, runner: Runner): void {
    autosave.title = runner.run.value?.title ?? autosave.title;
    const route = draftRoute(autosave.id.value);
    if (!autosave.isDraft.value || route === this.#route) return;

    // Back from the first change finds the example or link as it was.
    const { kind } = parseRoute(this.#route);
    this.#record(route, kind === "entry" || kind === "link" ? "pushState" : "replaceState");
    this.#route = route;
  }

  /** Saves the scenario that was open, or says that it could not be saved. */
  async #leave(autosave: Autosave): Promise<void> {
    if (!autosave.isDraft.peek() && autosave.provenance !== "disk") this.shelf.release(autosave);

    await autosave.flush();
    if (autosave.isUnsaved.peek() && autosave !== this.opened.peek()?.autosave) this.leftUnsaved.value = autosave;
  }

  #record(route: string, method: "pushState" | "replaceState", address = `#${route}`): void {
    try {
      history[method]({ route }, "", address);
    } catch {
      // Safari caps history writes, and a sandboxed frame forbids them. Only Back is the worse for it.
    }
  }
}
