// The state that the lanes, the playback controls and the Why? panel share: the run, the clock and the selection.

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Run, Session } from "../engine/session.ts";
import type { Focus, Link, Place, Subject } from "../engine/wire.ts";
import { Captions } from "./captions/state.ts";
import { Clock } from "./clock.ts";
import { countUpTo } from "./collections.ts";
import { GraphView } from "./graph/view.ts";
import { Arrangement } from "./lanes/arrangement.ts";
import {
  boxOf,
  type Selection,
  selectionAt,
  selectionByAddress,
  selectionOf,
  storedSelection,
  subjectOf,
} from "./selection.ts";
import type { Palette } from "./surface/palette.ts";
import type { Rows } from "./time/rows.ts";

/** What each lane shows: the graph of resources, the graph of operations, or a table in place of all drawings. */
export type View = (typeof VIEWS)[number];
const VIEWS = ["resources", "operations", "table"] as const;

/** A link out of the viewer: to source text, or to a setting. */
export type OutwardLink = Extract<Link, { kind: "source" | "setting" }>;

/** Each open scenario has one viewer, in the page and in an embed alike. */
export class Viewer {
  /** The latest run of files that had no errors. */
  readonly run = signal<Run | null>(null);
  /** Whether the files now have errors, so that `run` is that of an earlier version. */
  readonly stale = signal(false);
  readonly selection = signal<Selection | null>(null);
  /** The variant that the selection is explained in; null means the first. */
  readonly activeVariant = signal<string | null>(null);
  readonly view = signal<View>("resources");
  /** The user's choice of rows for the timeline. While it is null, the size of the plan decides. */
  readonly rows = signal<Rows | null>(null);
  /** The text in the Find field. Boxes whose addresses do not contain it are faded. */
  readonly search = signal("");
  /** The colours of the theme that applies where the lanes are shown. */
  readonly palette = signal<Palette | null>(null);
  readonly clock = new Clock(computed(() => this.run.value?.endMs ?? 0));

  /** The index of the active variant's lane. */
  readonly activeLane: ReadonlySignal<number> = computed(() =>
    Math.max(0, this.run.value?.lanes.findIndex(({ name }) => name === this.activeVariant.value) ?? 0),
  );

  /** What the selection refers to in each lane. */
  readonly subjects: ReadonlySignal<(Subject | null)[]> = computed(() => {
    const run = this.run.value;
    const selection = this.selection.value;
    return run?.lanes.map((lane) => selection && subjectOf(selection, run.picture, lane)) ?? [];
  });

  /** What the selection refers to in the active lane. */
  readonly subject: ReadonlySignal<Subject | null> = computed(() => this.subjects.value[this.activeLane.value] ?? null);

  /** The index of the resource that is selected, or whose instance or operation is. */
  readonly selectedBox: ReadonlySignal<number | null> = computed(() => {
    const run = this.run.value;
    return run && boxOf(this.subject.value, run.picture, run.lanes[this.activeLane.value]);
  });

  /** Where the selected module call or resource is written. */
  readonly selectedPlace: ReadonlySignal<Place | null> = computed(() => {
    const places = this.run.value?.blockPlaces;
    const subject = this.subject.value;
    if (subject?.kind === "frame") return places?.frames[subject.index] ?? null;
    return places?.boxes[this.selectedBox.value ?? -1] ?? null;
  });

  readonly arrangement: Arrangement = new Arrangement(this);
  readonly graph: GraphView = new GraphView(this);
  readonly captions: Captions = new Captions(this);

  /** `onLink` receives the links to source text and settings. Without it they are shown as plain text. */
  constructor(
    readonly session: Pick<Session, "explain">,
    readonly onLink?: (link: OutwardLink) => void,
  ) {
    this.clock.holdsBefore = (wantedMs, realElapsedMs) => this.captions.holdsBefore(wantedMs, realElapsedMs);
  }

  /** Turns to the view that a link or a lesson names, if it names one that exists. */
  showView(name: string | null | undefined): void {
    this.view.value = VIEWS.find((known) => known === name) ?? this.view.peek();
  }

  /** Selects a subject of the current run, and makes its lane the active one. */
  select(subject: Subject | null, lane = this.activeLane.peek()): void {
    const run = this.run.peek();
    if (!run?.lanes[lane]) return;
    batch(() => {
      this.activeVariant.value = run.lanes[lane].name;
      this.selection.value = subject && selectionOf(subject, run.picture, run.lanes[lane]);
    });
  }

  /** Selects the block around an offset of a file, unless the selection lies in that block already. */
  selectAt(file: string, offset: number): void {
    const run = this.run.peek();
    const place = this.selectedPlace.peek();
    if (!run || (place?.file === file && place.from <= offset && offset <= place.to)) return;
    const selection = selectionAt(file, offset, run);
    if (selection) this.selection.value = selection;
  }

  /** Gives the present moment, apply, variant, view and selection, in the form that a shared link stores. */
  focus(): Focus {
    const story = this.run.peek()?.story;

    // A variant whose story has ended cannot name the chapter, so another one has to.
    const stories = (story?.variants ?? []).filter(
      ({ chapters }) => chapters.length > Math.max(1, story?.position ?? 0),
    );
    const named = stories.find(({ variant }) => variant === this.activeVariant.peek()) ?? stories[0];
    return {
      atMs: Math.round(this.clock.time.peek()),
      apply: named?.chapters[story?.position ?? 0].name ?? null,
      variant: this.activeVariant.peek(),
      view: this.view.peek() === "resources" ? null : this.view.peek(),
      ...storedSelection(this.selection.peek()),
    };
  }

  /** Pauses and goes to what a shared link points at, or without one to the start with nothing selected. */
  reset({ atMs, variant, selection, view, operation }: Partial<Focus> = {}): void {
    const picture = this.run.peek()?.picture;
    batch(() => {
      this.clock.pause();
      this.clock.seek(atMs ?? 0);
      this.clock.setSpeed(null);
      this.activeVariant.value = variant ?? null;
      this.selection.value = selection && picture ? selectionByAddress(selection, picture, operation) : null;
      this.showView(view);
      this.search.value = "";
      this.graph.reset();
    });
  }

  /** Pauses at the next moment, or the previous one, that has a caption or a change in any lane. */
  step(direction: 1 | -1): void {
    const now = this.clock.time.peek();
    const ofLanes = (this.run.peek()?.lanes ?? []).map(({ eventTimes }) => eventTimes);
    const ofCaptions = Float64Array.from(new Set(this.captions.shown.peek().map(({ atMs }) => atMs)));
    const candidates = [...ofLanes, ofCaptions].map((eventTimes) => {
      const passedCount = countUpTo(eventTimes, now);
      if (direction > 0) return eventTimes[passedCount] ?? this.clock.end.peek();
      return eventTimes[eventTimes[passedCount - 1] === now ? passedCount - 2 : passedCount - 1] ?? 0;
    });
    if (ofLanes.length === 0) return;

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

/** The props of a component that shows a part of one lane. `index` says which lane. */
export interface LaneProps {
  viewer: Viewer;
  index: number;
}
