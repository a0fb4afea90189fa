// The `<plan-ground>` element, which runs a scenario and shows it in a shadow root. docs/embedding.md describes its
// attributes, methods and events.

import { effect, signal } from "@preact/signals";
import { render } from "preact";
import { sharedEngine } from "../engine/index.ts";
import type { LaneResult, PlanGroundElement as PublicInterface } from "../package/element.js";
import type { Clock } from "../viewer/index.ts";
import viewerStyles from "../viewer/styles/viewer.css?inline";
import storyStyles from "../workbench/story/story.css?inline";
import { messageOf, Runner } from "../workbench/workspace/runner.ts";
import { listenForUndo } from "../workbench/workspace/undo-keys.ts";
import { Workspace } from "../workbench/workspace/workspace.ts";
import embedStyles from "./embed.css?inline";
import { type Emit, emitEvents, laneResults } from "./events.ts";
import { GUESSED_FOLDER_ADVICE } from "./guessed-folder.tsx";
import { OPTION_NAMES, readOptions } from "./options.ts";
import { Player, type PlayerState } from "./player.tsx";
import { type LoadedScenario, load, sourceOf } from "./source.ts";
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

export class PlanGroundElement extends HTMLElement implements Omit<PublicInterface, keyof HTMLElement> {
  static readonly observedAttributes = ["link", "src", ...OPTION_NAMES];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #options = signal(readOptions(() => null));
  readonly #state = signal<PlayerState>({ kind: "waiting" });
  readonly #inView = signal(false);
  readonly #visibilityObserver = new IntersectionObserver((entries) => {
    this.#inView.value = entries[entries.length - 1].isIntersecting;
  });
  readonly #proximityObserver = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#startLoading(),
    { rootMargin: LOADING_DISTANCE },
  );
  readonly #contentObserver = new MutationObserver(() => this.#openSource());
  /** Whether the element has come near the viewport, or a script has called it. Until then it downloads nothing. */
  #shouldLoad = false;
  /** The source that is open or being opened, and the functions that close it. */
  #current: { key: string; cleanups: (() => void)[] } | undefined;
  /** What a script asked for before there was a run. It is carried out when the run arrives. */
  #earlyRequests: { playing?: boolean; timeMs?: number } = {};

  constructor() {
    super();
    // The host page cannot see that the focus is in a text field, so it would take typing for its own shortcuts.
    this.#root.addEventListener("keydown", (event) => {
      if ((event.target as Element).matches("input, [contenteditable]")) event.stopPropagation();
    });
  }

  /** The clock's time, in simulated milliseconds. */
  get timeMs(): number {
    return Math.round(this.#clock()?.time.peek() ?? this.#earlyRequests.timeMs ?? 0);
  }

  /**
   * The time at which the last operation ends or the last object becomes healthy, in any lane. It is 0 until there is a
   * run.
   */
  get durationMs(): number {
    return this.#clock()?.end.peek() ?? 0;
  }

  get playing(): boolean {
    return this.#clock()?.playing.peek() ?? this.#earlyRequests.playing ?? false;
  }

  get lanes(): LaneResult[] {
    return laneResults(this.#runner()?.run.peek());
  }

  play(): void {
    this.#control({ playing: true }, (clock) => clock.play());
  }

  pause(): void {
    this.#control({ playing: false }, (clock) => clock.pause());
  }

  seek(timeMs: number): void {
    if (typeof timeMs !== "number" || Number.isNaN(timeMs)) {
      throw new TypeError("seek takes a number: the simulated time in milliseconds.");
    }
    this.#control({ timeMs }, (clock) => clock.seek(timeMs));
  }

  connectedCallback(): void {
    adoptStyles(this.#root, viewerStyles, storyStyles, embedStyles);
    render(<Player state={this.#state} options={this.#options} site={site} />, this.#root);
    this.#visibilityObserver.observe(this);
    this.#proximityObserver.observe(this);
    this.#contentObserver.observe(this, { childList: true, characterData: true, subtree: true });
    this.#openSource();
  }

  disconnectedCallback(): void {
    // Moving an element disconnects it and connects it again at once. It should keep its run, so this waits to see.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#visibilityObserver.disconnect();
      this.#proximityObserver.disconnect();
      this.#contentObserver.disconnect();
      render(null, this.#root);
      this.#close();
      this.#shouldLoad = false;
    });
  }

  attributeChangedCallback(): void {
    this.#options.value = readOptions((name) => this.getAttribute(name));
    this.#openSource();
  }

  #runner(): Runner | undefined {
    const state = this.#state.peek();
    return state.kind === "open" ? state.runner : undefined;
  }

  #clock(): Clock | undefined {
    const runner = this.#runner();
    return runner?.run.peek() ? runner.viewer.clock : undefined;
  }

  /** Acts on the clock if there is a run, and otherwise remembers the request. */
  #control(request: { playing?: boolean; timeMs?: number }, act: (clock: Clock) => void): void {
    const clock = this.#clock();
    if (clock) act(clock);
    else Object.assign(this.#earlyRequests, request);
    this.#startLoading();
  }

  #startLoading(): void {
    if (this.#shouldLoad) return;
    this.#shouldLoad = true;
    this.#openSource();
  }

  /** Opens the scenario that the element names now, unless that is open already. */
  #openSource(): void {
    if (!this.#shouldLoad || !this.isConnected) return;

    const source = sourceOf(this);
    const key = JSON.stringify(source);
    if (key === this.#current?.key) return;

    this.#close();
    const current = { key, cleanups: [] as (() => void)[] };
    this.#current = current;

    // The source can change again while this one is loading, and its result is then dropped.
    load(source, sharedEngine()).then(
      (loaded) => this.#current === current && current.cleanups.push(...this.#run(loaded)),
      (error: unknown) => this.#current === current && this.#showFailure(messageOf(error)),
    );
  }

  /** Runs and shows a scenario. Returns the functions that stop it. */
  #run(loaded: LoadedScenario): (() => void)[] {
    const runner: Runner = new Runner(
      new Workspace(loaded.files),
      sharedEngine(),
      (viewer) => {
        viewer.reset(loaded.focus);
        this.#startClock(runner, loaded);
      },
      loaded.focus,
    );

    const stopSuspending = effect(() => {
      runner.viewer.clock.suspended.value = !this.#inView.value;
    });

    const stopCaptioning = effect(() => {
      runner.viewer.captions.isOn.value = this.#options.value.panels.includes("captions");
    });

    const stopEmitting = emitEvents(runner, this.#emit, loaded.isGuessed ? GUESSED_FOLDER_ADVICE : undefined);
    const stopListening = listenForUndo(this.#root, runner);

    this.#state.value = { kind: "open", runner, loaded };
    return [stopSuspending, stopCaptioning, stopEmitting, stopListening, () => runner.dispose()];
  }

  #showFailure(message: string): void {
    const retry = (): void => {
      this.#close();
      this.#openSource();
    };
    this.#state.value = { kind: "failed", message, retry };
    this.#emit("error", { message });
  }

  /** Carries out a script's early requests. `autoplay` applies only if neither they nor the link chose a moment. */
  #startClock({ viewer: { clock }, lesson }: Runner, { focus }: LoadedScenario): void {
    const { autoplay, panels } = this.#options.peek();
    const waitsForGuess = lesson.asksFirst.peek() && panels.includes("lesson");
    const { playing, timeMs } = this.#earlyRequests;
    this.#earlyRequests = {};
    if (timeMs !== undefined) clock.seek(timeMs);

    const isUndecided = playing === undefined && timeMs === undefined && focus?.atMs == null;
    if (playing) clock.play();
    else if (isUndecided && autoplay && !waitsForGuess) clock.autoplay();
  }

  #close(): void {
    for (const close of this.#current?.cleanups ?? []) close();
    this.#current = undefined;
    this.#state.value = { kind: "waiting" };
  }

  /**
   * Events are sent in a later task, so that a listener finds the lanes rendered and may call back into the element.
   */
  readonly #emit: Emit = (name, detail) => {
    setTimeout(() => this.dispatchEvent(new CustomEvent(name, { detail })));
  };
}
