// The captions of a run: which one is on screen, and how long the clock waits for it to be read.

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Caption } from "../../engine/wire.ts";
import type { Viewer } from "../viewer.ts";

/** The time that it takes to notice a caption, and then to read each of its characters. */
const NOTICING_MS = 1000;
const CHARACTER_MS = 45;

/** It is always the same array, so that a run without captions renders nothing again for their sake. */
const NONE: readonly Caption[] = [];

export class Captions {
  readonly #viewer: Viewer;
  /** Tells apart captions that have the same moment. */
  readonly #chosen = signal<Caption | null>(null);
  #readForMs = 0;

  /** Whether the reader wants them. */
  readonly isOn = signal(true);
  /** Whether the files are those that the captions were written for. Of any others they might be untrue. */
  readonly fitFiles = signal(true);

  /** The captions that are true of the run on screen. */
  readonly all: ReadonlySignal<readonly Caption[]> = computed(() => {
    const captions = this.#viewer.run.value?.captions;
    return captions?.length && this.fitFiles.value && !this.#viewer.stale.value ? captions : NONE;
  });

  readonly shown: ReadonlySignal<readonly Caption[]> = computed(() => (this.isOn.value ? this.all.value : NONE));

  /** The caption of the present moment. Someone who has selected a box is reading its answer instead. */
  readonly current: ReadonlySignal<Caption | null> = computed(() => {
    if (this.shown.value.length === 0 || this.#viewer.selection.value) return null;
    const ofNow = this.shown.value.filter(({ atMs }) => atMs === this.#viewer.clock.time.value);
    return ofNow.find((caption) => caption === this.#chosen.value) ?? ofNow[0] ?? null;
  });

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
  }

  /** Stops the playing clock at a caption on its way to `wantedMs`, and says whether it has to wait there. */
  holdsBefore(wantedMs: number, realElapsedMs: number): boolean {
    if (this.shown.peek().length === 0 || this.#viewer.selection.peek()) return false;

    const current = this.current.peek();
    if (current) {
      this.#readForMs += realElapsedMs;
      if (this.#readForMs < NOTICING_MS + CHARACTER_MS * current.text.length) return true;
    }

    const now = this.#viewer.clock.time.peek();
    const next = current ? this.beside(current, 1) : this.shown.peek().find(({ atMs }) => atMs > now);
    if (next && next.atMs <= wantedMs) {
      this.goTo(next);
      return true;
    }

    // The first frame of playing takes no time, and leaves the clock at the caption that has been read.
    if (wantedMs > now) {
      this.#readForMs = 0;
      this.#chosen.value = null;
    }
    return false;
  }

  /** The caption before or after this one. */
  beside(caption: Caption, direction: 1 | -1): Caption | undefined {
    const shown = this.shown.peek();
    return shown[shown.indexOf(caption) + direction];
  }

  goTo(caption: Caption): void {
    const viewer = this.#viewer;
    this.#readForMs = 0;
    batch(() => {
      this.#chosen.value = caption;
      viewer.clock.seek(caption.atMs);
      // Variants that share one graph take turns in it.
      if (caption.variant && viewer.arrangement.isShared.peek()) viewer.activeVariant.value = caption.variant;
    });
  }

  /** Lets the playing clock go on without waiting any longer. */
  finishReading(): void {
    this.#readForMs = Number.POSITIVE_INFINITY;
  }
}
