// The simulated clock, which every lane follows.

import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";

/** A run of any length plays in about this much real time, unless the user chooses a speed. */
const COMFORTABLE_PLAY_MS = 12_000;
/** A longer gap between two frames means a hidden tab or a stall. The clock does not jump ahead over it. */
const LONGEST_FRAME_MS = 250;

/** The speeds on offer, as simulated time over real time. */
export const SPEEDS: readonly number[] = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 20000];

/** It requests animation frames only while it is playing, so a paused page uses no processor time. */
export class Clock {
  readonly #position = signal(0);
  readonly #playing = signal(false);
  readonly #chosenSpeed = signal<number | null>(null);

  /** Simulated milliseconds, from 0 to `end`. */
  readonly time: ReadonlySignal<number> = computed(() => Math.min(this.#position.value, this.end.value));
  readonly playing: ReadonlySignal<boolean> = this.#playing;
  readonly speed: ReadonlySignal<number> = computed(() => this.#chosenSpeed.value ?? speedFor(this.end.value));
  /** While this is true, time stands still but `playing` keeps its value. An embed sets it while it is out of sight. */
  readonly suspended = signal(false);
  /** It is asked when playing reaches the end. If it says that another run follows, the clock goes on playing. */
  hasSequel: () => boolean = () => false;
  /** It is asked on every frame. If it says that it holds the clock, at this or a later moment, the clock waits there. */
  holdsBefore: (wantedMs: number, realElapsedMs: number) => boolean = () => false;
  readonly dispose: () => void;

  constructor(readonly end: ReadonlySignal<number>) {
    const ticking = computed(() => this.#playing.value && !this.suspended.value && this.end.value > 0);
    this.dispose = effect(() => (ticking.value ? this.#requestFrames() : undefined));
  }

  /** Plays from the current moment, or from the start if the run is over. */
  play(): void {
    batch(() => {
      if (this.#position.peek() >= this.end.peek() && this.end.peek() > 0) this.#position.value = 0;
      this.#playing.value = true;
    });
  }

  /** Plays, unless the user has asked for reduced motion: then it shows the finished run. */
  autoplay(): void {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.seek(Number.POSITIVE_INFINITY);
    else this.play();
  }

  pause(): void {
    this.#playing.value = false;
  }

  toggle(): void {
    if (this.#playing.peek()) this.pause();
    else this.play();
  }

  /**
   * This may be called before there is a run. Seeking to `Infinity` keeps the clock at the end of whatever run is
   * shown.
   */
  seek(milliseconds: number): void {
    if (!Number.isNaN(milliseconds)) this.#position.value = Math.max(0, milliseconds);
  }

  /** Passing null goes back to a speed that suits the length of the run. */
  setSpeed(speed: number | null): void {
    this.#chosenSpeed.value = speed;
  }

  /** Advances the clock on every animation frame, and returns a function that stops that. */
  #requestFrames(): () => void {
    let previous: number | undefined;

    const tick = (now: number): void => {
      request = requestAnimationFrame(tick);
      const elapsed = Math.min(now - (previous ?? now), LONGEST_FRAME_MS);
      previous = now;

      const next = this.time.peek() + elapsed * this.speed.peek();
      const finished = next >= this.end.peek();
      // Someone who has chosen a high speed is in a hurry, so any wait is shortened to match.
      const hurry = Math.max(1, this.speed.peek() / speedFor(this.end.peek()));
      batch(() => {
        if (this.holdsBefore(next, elapsed * hurry)) return;
        this.#position.value = finished ? Number.POSITIVE_INFINITY : next;
        if (finished && !this.hasSequel()) this.#playing.value = false;
      });
    };

    let request = requestAnimationFrame(tick);
    return () => cancelAnimationFrame(request);
  }
}

/** Picks the speed on offer that comes closest to playing the run in `COMFORTABLE_PLAY_MS`. */
function speedFor(duration: number): number {
  const wanted = Math.max(duration, 1) / COMFORTABLE_PLAY_MS;
  const distance = (speed: number): number => Math.abs(Math.log(speed / wanted));
  return SPEEDS.reduce((best, speed) => (distance(speed) < distance(best) ? speed : best));
}
