import { computed, signal } from "@preact/signals";
import { Clock } from "./clock";
import type { Selection } from "./selection";

/** What the lanes, the transport and the Why panel share. Make one for each page or embed. */
export class Viewer {
  /** The engine's last good result. */
  readonly result = signal<unknown>(null);
  /** True while the text has moved on from `result`. */
  readonly stale = signal(false);
  readonly selection = signal<Selection | null>(null);
  /** The variant that the selection is explained in; null means the first. */
  readonly activeVariant = signal<string | null>(null);
  readonly clock = new Clock(computed(() => 0));
}
