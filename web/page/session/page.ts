import { batch, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { type Engine, type Focus, sharedEngine } from "../../engine";
import type { Collection, CollectionEntry, Extensions } from "../extension";
import type { Tone } from "../ui/note";
import { messageOf, Runner } from "../workspace/runner";
import { type Files, Workspace } from "../workspace/workspace";
import { Autosave } from "./autosave";
import { type Draft, Drafts } from "./drafts";
import { draftRoute, entryRoute, parseRoute } from "./route";

/** In pixels: enough for two lanes with their timelines, and the details. */
const ROOMY_HEIGHT = 820;

/** The scenario on screen. */
export interface Opened {
  /** Differs from one opening to the next. */
  key: number;
  runner: Runner;
  /** For a scenario that gives itself no title. */
  title: string;
  /** The example or lesson that it is, or began as. */
  source?: { collection: Collection; entry: CollectionEntry };
}

export interface Notice {
  tone: Tone;
  text: string;
}

interface Opening {
  files: Files;
  title: string;
  origin?: string;
  draft?: Draft;
  focus?: Focus;
}

/** The page's state: what is open, how it relates to the address and the drafts, and what is said about it. */
export class Page {
  readonly opened = signal<Opened | null>(null);
  /** The draft that the open scenario is kept in, once it has been changed. */
  readonly draftId = signal<string | null>(null);
  readonly notice = signal<Notice | null>(null);
  readonly dialog = signal<ComponentChildren>(null);
  /** The id of the current tab under the lanes. */
  readonly resultTab = signal("");
  /** The editor and the settings have given their room to the lanes. */
  readonly sourceHidden = signal(false);
  /** While set, this text stands in place of the results. */
  readonly veil = signal<string | null>(null);
  /** On a short screen the tabs under the lanes stay folded until they have been asked something. */
  readonly detailsFolded = signal(innerHeight < ROOMY_HEIGHT);
  #autosave: Autosave | undefined;
  /** The fragment of what is open. */
  #route = "";
  /** Rises with each navigation, so that a slow one can tell that it was overtaken. */
  #visit = 0;

  constructor(
    readonly extensions: Extensions,
    readonly engine: Engine = sharedEngine(),
    readonly drafts = new Drafts(),
  ) {}

  /** Opens what the address names, now and whenever it changes. */
  start(): void {
    const follow = (): void => void this.#follow(location.hash.slice(1) || (history.state?.route ?? ""));
    addEventListener("popstate", follow);
    addEventListener("pagehide", () => this.#autosave?.flush());
    document.addEventListener("visibilitychange", () => this.#autosave?.flush());
    addEventListener("beforeunload", (event) => {
      this.#autosave?.flush();
      if (this.drafts.atRisk.peek()) event.preventDefault();
    });
    follow();
  }

  /** Goes to a draft, an example or a lesson. */
  go(route: string): void {
    this.#autosave?.flush();
    this.#record(route, route === this.#route ? "replaceState" : "pushState");
    void this.#follow(route);
  }

  /** Opens files as a new draft. */
  openFiles(files: Files, title: string, focus?: Focus): void {
    this.#open({ files, title, focus });
    this.sourceHidden.value = false;
    this.#autosave?.save();
  }

  /** Opens a link that came some other way than through the address, as a new draft. Rejects if it is damaged. */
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
    this.#autosave?.flush();
    const route = parseRoute(fragment);
    if (route.kind === "home") {
      this.#goHome();
      return;
    }
    try {
      const opening = route.kind === "link" ? await this.#decode(fragment) : this.#find(fragment);
      if (visit !== this.#visit) return;
      this.#route = fragment;
      this.#open(opening);
    } catch (error) {
      if (visit !== this.#visit) return;
      if (!this.opened.peek()) this.#goHome();
      this.notify("error", messageOf(error));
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

  #find(fragment: string): Opening {
    const route = parseRoute(fragment);
    if (route.kind === "draft") {
      const draft = this.drafts.read(route.id);
      if (draft) return { files: draft.files, title: draft.title, origin: draft.origin, draft };
      throw new Error(
        "This address names a draft that is not in this browser. Drafts stay where they were written: " +
          "to pass one on, use Share there.",
      );
    }
    const entry = this.#sourceOf(fragment)?.entry;
    if (entry) return { files: entry.files, title: entry.title, origin: fragment };
    throw new Error(`There is nothing at #${fragment}. Choose a scenario from the menus above.`);
  }

  #sourceOf(origin: string): Opened["source"] {
    const route = parseRoute(origin);
    if (route.kind !== "entry") return undefined;
    const collection = this.extensions.collections.find(({ id }) => id === route.collection);
    const entry = collection?.entries.find(({ name }) => name === route.name);
    return collection && entry && { collection, entry };
  }

  async #decode(link: string): Promise<Opening> {
    const { files, focus } = await this.engine.decodeLink(link);
    return { files: new Map(Object.entries(files)), title: "Shared scenario", focus };
  }

  #open({ files, title, origin = "", draft, focus }: Opening): void {
    this.#autosave?.dispose();
    this.opened.peek()?.runner.dispose();
    const source = this.#sourceOf(origin);
    const runner = new Runner(new Workspace(files, draft?.openPath), this.engine, (viewer) => {
      viewer.reset(focus);
      if (focus?.atMs == null && !source?.collection.Panel) viewer.clock.autoplay();
    });
    const onNewDraft = (id: string): void => {
      // Back from the first change finds the example or link as it was.
      this.#record(draftRoute(id), this.draftId.peek() === null ? "pushState" : "replaceState");
      this.#route = draftRoute(id);
      this.draftId.value = id;
    };
    this.#autosave = new Autosave(this.drafts, runner, { origin, draft, title, onNewDraft });
    batch(() => {
      this.opened.value = { key: ++this.#visit, runner, title, source };
      this.draftId.value = draft?.id ?? null;
      this.notice.value = null;
      this.dialog.value = null;
    });
  }

  #record(route: string, method: "pushState" | "replaceState", address = `#${route}`): void {
    try {
      history[method]({ route }, "", address);
    } catch {
      // Safari caps history writes, and a sandboxed frame forbids them. Only Back is the worse for it.
    }
  }
}
