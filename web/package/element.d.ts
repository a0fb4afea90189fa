// The interface of `planground/element`. Later releases may add to it, but never rename or remove anything.

/** One variant's result. */
export interface LaneResult {
  name: string;
  status: "succeeded" | "failed" | "refused";
  durationMs: number;
  /** The outcome in a few words, as in the lane's heading. */
  verdict: string;
}

/** The events of `<plan-ground>`, each with its `detail`. */
export interface EventDetails {
  ready: { lanes: LaneResult[]; durationMs: number };
  error: { message: string };
  play: { timeMs: number };
  pause: { timeMs: number };
  ended: { timeMs: number };
  timeupdate: { timeMs: number };
  select: { address: string | null; variant: string };
}

type Listening<Options> = <Name extends keyof EventDetails>(
  name: Name,
  listener: (event: CustomEvent<EventDetails[Name]>) => void,
  options?: boolean | Options,
) => void;

/** `<plan-ground>`, which importing this module defines. Times are simulated milliseconds. */
export class PlanGroundElement extends HTMLElement {
  readonly timeMs: number;
  /**
   * The time at which the last operation ends or the last object becomes healthy, in any lane. It is 0 until there is a
   * run.
   */
  readonly durationMs: number;
  readonly playing: boolean;
  readonly lanes: LaneResult[];
  play(): void;
  pause(): void;
  seek(timeMs: number): void;
  addEventListener: Listening<AddEventListenerOptions> & HTMLElement["addEventListener"];
  removeEventListener: Listening<EventListenerOptions> & HTMLElement["removeEventListener"];
}

declare global {
  interface HTMLElementTagNameMap {
    "plan-ground": PlanGroundElement;
  }
}
