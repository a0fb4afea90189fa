import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Run, Session } from "../engine/session.ts";
import type { Focus, Link, Place, Subject } from "../engine/wire.ts";
import { Clock } from "./clock.ts";
import { countUpTo } from "./collections.ts";
import { GraphView } from "./graph/view.ts";
import { boxOf, nameOf, type Selection, selectionAt, selectionByAddress, subjectOf } from "./selection.ts";
import type { Palette } from "./surface/palette.ts";

/** What stands in each lane: the graph of resources, that of operations, or a table in place of all drawings. */
export type View = "resources" | "operations" | "table";

/** What a row of the timeline stands for. */
export type Rows = "instances" | "slots";

/** A link out of the viewer: to source text, or to a setting. */
export type OutwardLink = Extract<Link, { kind: "source" | "setting" }>;

/** What the lanes, the transport and the Why panel share. Make one for each page or embed. */
export class Viewer {
  /** The engine's last good run. */
  readonly run = signal<Run | null>(null);
  /** True while the text has moved on from `run`. */
  readonly stale = signal(false);
  readonly selection = signal<Selection | null>(null);
  /** The variant that the selection is explained in; null means the first. */
  readonly activeVariant = signal<string | null>(null);
  readonly view = signal<View>("resources");
  /** Null leaves the choice to the size of the plan. */
  readonly rows = signal<Rows | null>(null);
  /** Only addresses that hold this text stand out. */
  readonly search = signal("");
  /** The theme in force where the lanes are mounted. */
  readonly palette = signal<Palette | null>(null);
  readonly clock = new Clock(computed(() => this.run.value?.endMs ?? 0));

  /** The index of the active variant's lane. */
  readonly activeLane: ReadonlySignal<number> = computed(() =>
    Math.max(0, this.run.value?.lanes.findIndex(({ name }) => name === this.activeVariant.value) ?? 0),
  );

  /** The selection, in each lane. */
  readonly subjects: ReadonlySignal<(Subject | null)[]> = computed(() => {
    const [run, selection] = [this.run.value, this.selection.value];
    return run?.lanes.map((lane) => selection && subjectOf(selection, run.picture, lane)) ?? [];
  });

  /** The selection, in the active lane. */
  readonly subject: ReadonlySignal<Subject | null> = computed(() => this.subjects.value[this.activeLane.value] ?? null);

  /** The index of the resource that is selected, or whose instance or operation is. */
  readonly selectedBox: ReadonlySignal<number | null> = computed(() => {
    const run = this.run.value;
    return run && boxOf(this.subject.value, run.picture, run.lanes[this.activeLane.value]);
  });

  /** Where the selected module call or resource is written. */
  readonly selectedPlace: ReadonlySignal<Place | null> = computed(() => {
    const [places, subject] = [this.run.value?.places, this.subject.value];
    if (subject?.kind === "frame") return places?.frames[subject.index] ?? null;
    return places?.boxes[this.selectedBox.value ?? -1] ?? null;
  });

  readonly graph: GraphView = new GraphView(this);

  /** `onLink` receives the links to source text and settings. Without it they are shown as plain text. */
  constructor(
    readonly session: Pick<Session, "explain">,
    readonly onLink?: (link: OutwardLink) => void,
  ) {}

  /** Selects a subject of the current run, and makes its lane the active one. */
  select(subject: Subject | null, lane = this.activeLane.peek()): void {
    const run = this.run.peek();
    if (!run?.lanes[lane]) return;
    batch(() => {
      this.activeVariant.value = run.lanes[lane].name;
      this.selection.value = subject && nameOf(subject, run.picture, run.lanes[lane]);
    });
  }

  /** Selects the block around an offset of a file, unless the selection lies in that block already. */
  selectAt(file: string, offset: number): void {
    const [run, place] = [this.run.peek(), this.selectedPlace.peek()];
    if (!run || (place?.file === file && place.from <= offset && offset <= place.to)) return;
    const selection = selectionAt(file, offset, run);
    if (selection) this.selection.value = selection;
  }

  /** The moment, variant and selection, as a link holds them. */
  focus(): Focus {
    const selection = this.selection.peek();
    return {
      atMs: Math.round(this.clock.time.peek()),
      variant: this.activeVariant.peek(),
      selection: selection && "address" in selection ? selection.address : null,
    };
  }

  /** Starts afresh on the current run: at what a link points at, else from the start. It does not play. */
  reset({ atMs, variant, selection }: Partial<Focus> = {}): void {
    const picture = this.run.peek()?.picture;
    batch(() => {
      this.clock.pause();
      this.clock.seek(atMs ?? 0);
      this.clock.setSpeed(null);
      this.activeVariant.value = variant ?? null;
      this.selection.value = selection && picture ? selectionByAddress(selection, picture) : null;
      this.search.value = "";
      this.graph.reset();
    });
  }

  /** Pauses at the next moment, or the previous one, at which anything changes in any lane. */
  step(direction: 1 | -1): void {
    const now = this.clock.time.peek();
    const candidates = (this.run.peek()?.lanes ?? []).map(({ eventTimes }) => {
      const passed = countUpTo(eventTimes, now);
      if (direction > 0) return eventTimes[passed] ?? this.clock.end.peek();
      return eventTimes[eventTimes[passed - 1] === now ? passed - 2 : passed - 1] ?? 0;
    });
    if (candidates.length === 0) return;
    this.clock.pause();
    this.clock.seek(direction > 0 ? Math.min(...candidates) : Math.max(...candidates));
  }

  /** Follows a link in an explanation. */
  follow(link: Link): void {
    if (link.kind === "subject") {
      this.select(link.subject);
      this.graph.reveal();
    } else if (link.kind === "moment") {
      this.clock.pause();
      this.clock.seek(link.ms);
    } else {
      this.onLink?.(link);
    }
  }

  dispose(): void {
    this.clock.dispose();
  }
}

/** What the parts of one lane are given. */
export interface LaneProps {
  viewer: Viewer;
  index: number;
}
