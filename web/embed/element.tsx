import { effect, signal } from "@preact/signals";
import { render } from "preact";
import { sharedEngine } from "../engine/index.ts";
import type { LaneResult, PlanGroundElement as Promised } from "../package/element.js";
import type { Clock } from "../viewer/index.ts";
import viewerStyles from "../viewer/styles/viewer.css?inline";
import { messageOf, Runner } from "../workbench/workspace/runner.ts";
import { listenForUndo } from "../workbench/workspace/undo-keys.ts";
import { Workspace } from "../workbench/workspace/workspace.ts";
import embedStyles from "./embed.css?inline";
import { type Emit, emitEvents, laneResults } from "./events.ts";
import { OPTION_NAMES, readOptions } from "./options.ts";
import { Player, type Showing } from "./player.tsx";
import { load, sourceOf } from "./source.ts";
import { adoptStyles } from "./styles.ts";

/** How far from the viewport an embed starts to load, so that it is usually ready by the time it is seen. */
const LOADING_DISTANCE = "600px";

/** The folder that the playground is served from. */
let site = "";

/** Defines `<plan-ground>`, unless another copy of the script has. */
export function defineElement(playground: string): void {
  if (customElements.get("plan-ground")) return;
  site = playground;
  customElements.define("plan-ground", PlanGroundElement);
}

/** `<plan-ground>`: a scenario, run and shown in a shadow root. docs/embedding.md describes its interface. */
export class PlanGroundElement extends HTMLElement implements Omit<Promised, keyof HTMLElement> {
  static readonly observedAttributes = ["link", "src", ...OPTION_NAMES];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #options = signal(readOptions(() => null));
  readonly #showing = signal<Showing>({ kind: "waiting" });
  readonly #inView = signal(false);
  readonly #sight = new IntersectionObserver((entries) => {
    this.#inView.value = entries[entries.length - 1].isIntersecting;
  });
  readonly #approach = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#want(),
    { rootMargin: LOADING_DISTANCE },
  );
  readonly #children = new MutationObserver(() => this.#follow());
  /** Whether it has come near the viewport, or been asked for. Until then it downloads and computes nothing. */
  #wanted = false;
  /** The source that is open or being opened, and how to close it. */
  #current: { key: string; closers: (() => void)[] } | undefined;
  /** What was asked for before there was a run. */
  #asked: { playing?: boolean; timeMs?: number } = {};

  constructor() {
    super();
    // Outside the shadow root a text field cannot be seen, so a site would take typing for its own shortcuts.
    this.#root.addEventListener("keydown", (event) => {
      if ((event.target as Element).matches("input, [contenteditable]")) event.stopPropagation();
    });
  }

  /** The clock's time, in simulated milliseconds. */
  get timeMs(): number {
    return Math.round(this.#clock()?.time.peek() ?? this.#asked.timeMs ?? 0);
  }

  /** Where the clock ends: at the last ending or readiness in any lane. 0 until there is a run. */
  get durationMs(): number {
    return this.#clock()?.end.peek() ?? 0;
  }

  get playing(): boolean {
    return this.#clock()?.playing.peek() ?? this.#asked.playing ?? false;
  }

  get lanes(): LaneResult[] {
    return laneResults(this.#runner()?.run.peek());
  }

  play(): void {
    this.#ask({ playing: true }, (clock) => clock.play());
  }

  pause(): void {
    this.#ask({ playing: false }, (clock) => clock.pause());
  }

  seek(timeMs: number): void {
    if (typeof timeMs !== "number" || Number.isNaN(timeMs)) {
      throw new TypeError("seek takes a number: the simulated time in milliseconds.");
    }
    this.#ask({ timeMs }, (clock) => clock.seek(timeMs));
  }

  connectedCallback(): void {
    adoptStyles(this.#root, viewerStyles, embedStyles);
    render(<Player showing={this.#showing} options={this.#options} site={site} />, this.#root);
    this.#sight.observe(this);
    this.#approach.observe(this);
    this.#children.observe(this, { childList: true, characterData: true, subtree: true });
    this.#follow();
  }

  disconnectedCallback(): void {
    // An element that is only being moved keeps its run.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#sight.disconnect();
      this.#approach.disconnect();
      this.#children.disconnect();
      render(null, this.#root);
      this.#close();
      this.#wanted = false;
    });
  }

  attributeChangedCallback(): void {
    this.#options.value = readOptions((name) => this.getAttribute(name));
    this.#follow();
  }

  #runner(): Runner | undefined {
    const showing = this.#showing.peek();
    return showing.kind === "open" ? showing.runner : undefined;
  }

  #clock(): Clock | undefined {
    const runner = this.#runner();
    return runner?.run.peek() ? runner.viewer.clock : undefined;
  }

  #ask(wish: { playing?: boolean; timeMs?: number }, act: (clock: Clock) => void): void {
    const clock = this.#clock();
    if (clock) act(clock);
    else Object.assign(this.#asked, wish);
    this.#want();
  }

  #want(): void {
    if (this.#wanted) return;
    this.#wanted = true;
    this.#follow();
  }

  /** Opens the scenario that the element names now, unless that is open already. */
  #follow(): void {
    if (!this.#wanted || !this.isConnected) return;
    const source = sourceOf(this);
    const key = JSON.stringify(source);
    if (key === this.#current?.key) return;
    this.#close();
    const current = { key, closers: [] as (() => void)[] };
    this.#current = current;
    load(source, sharedEngine()).then(
      (loaded) => {
        if (this.#current !== current) return;
        const runner = new Runner(new Workspace(loaded.files), sharedEngine(), (viewer) => {
          viewer.reset(loaded.focus);
          this.#start(viewer.clock, loaded.focus?.atMs != null);
        });
        const rest = effect(() => {
          runner.viewer.clock.resting.value = !this.#inView.value;
        });
        current.closers.push(rest, emitEvents(runner, this.#emit), listenForUndo(this.#root, runner), () =>
          runner.dispose(),
        );
        this.#showing.value = { kind: "open", runner, loaded };
      },
      (error: unknown) => {
        if (this.#current !== current) return;
        const retry = (): void => {
          this.#close();
          this.#follow();
        };
        this.#showing.value = { kind: "failed", message: messageOf(error), retry };
        this.#emit("error", { message: messageOf(error) });
      },
    );
  }

  /** A link that points at a moment stays on it. */
  #start(clock: Clock, pointsAtMoment: boolean): void {
    const { playing, timeMs } = this.#asked;
    this.#asked = {};
    if (timeMs !== undefined) clock.seek(timeMs);
    if (playing) clock.play();
    else if (playing === undefined && timeMs === undefined && !pointsAtMoment && this.#options.peek().autoplay) {
      clock.autoplay();
    }
  }

  #close(): void {
    for (const close of this.#current?.closers ?? []) close();
    this.#current = undefined;
    this.#showing.value = { kind: "waiting" };
  }

  /** A moment later, so that a listener finds the lanes rendered and may call back into the element. */
  readonly #emit: Emit = (name, detail) => {
    setTimeout(() => this.dispatchEvent(new CustomEvent(name, { detail })));
  };
}
