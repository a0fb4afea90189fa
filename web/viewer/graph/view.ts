// The state of the graphs in all lanes: what they show, how they are laid out, and the camera that they share.

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { isSameSet } from "../collections.ts";
import { contains } from "../layout/geometry.ts";
import type { Rect, Size } from "../layout/types.ts";
import { serviceMembers } from "../readings.ts";
import { cellOf } from "../selection.ts";
import { stableComputed } from "../stable-computed.ts";
import type { Viewer } from "../viewer.ts";
import { arrange } from "./arrange.ts";
import { type Camera, cameraOn, type Move, moveCamera, visibleRect } from "./camera.ts";
import { framesAround } from "./collapsing.ts";
import { type Emphasis, emphasisOf } from "./emphasis.ts";
import { canShowOperations, operationGraph } from "./operations.ts";
import { resourceGraph } from "./resources.ts";
import { cellRect, lineage, type Scene, type Sketch } from "./scene.ts";

/** Below this scale, the names in boxes are hard to read. */
const READABLE_SCALE = 0.6;

/** With more operations than this in a lane, their graph starts enlarged. */
const FEW_OPERATIONS = 8;

/**
 * All lanes share one layout of resources. Each lane has its own layout of operations, because variants may order those
 * in opposite ways.
 */
export class GraphView {
  readonly #viewer: Viewer;
  /** The modules that the user has collapsed (true) or expanded (false), by address. */
  readonly #chosenCollapsed = signal<ReadonlyMap<string, boolean>>(new Map());
  /** While this is set, only this resource or module is shown, with its dependencies and its dependents. */
  readonly #filteredTo = signal<string | null>(null);
  /** Where the user has moved the camera. It applies until a layout changes, which gives new `bounds`. */
  readonly #userCamera = signal<{ camera: Camera; bounds: Size } | null>(null);
  readonly #viewport = signal<Size>({ width: 500, height: 260 });
  /** When this changes, the graphs are laid out afresh rather than keeping their positions. */
  readonly #layoutKey = signal("");
  /** The size of the lane that the present layout was made for. */
  #layoutViewport: Size = { width: 0, height: 0 };
  #laidOut: { layoutKey: string; scenes: Scene[] } | undefined;
  readonly #chosenEnlarged = signal<boolean | null>(null);

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
  }

  readonly #picture = computed(() => this.#viewer.run.value?.picture);

  /** The boxes that the filter lets through, or null if there is no filter. */
  readonly #keptBoxes = computed(() => {
    const picture = this.#picture.value;
    const address = this.#filteredTo.value;
    if (!picture || address === null) return null;
    const start = picture.boxes.flatMap((box, index) => (`${box.address}.`.startsWith(`${address}.`) ? [index] : []));
    return start.length > 0 ? lineage(start, picture.boxes.length, picture.edges) : null;
  });

  readonly showsOperations: ReadonlySignal<boolean> = computed(
    () => this.#viewer.view.value === "operations" && canShowOperations(this.#viewer.run.value?.lanes ?? []),
  );

  /** Whether the timelines are hidden to give the graphs more room. */
  readonly enlarged: ReadonlySignal<boolean> = computed(() => {
    const isCrowded = this.#viewer.run.value?.lanes.some(({ operations }) => operations.cell.length > FEW_OPERATIONS);
    return this.#chosenEnlarged.value ?? (this.showsOperations.value && isCrowded === true);
  });

  readonly filtered: ReadonlySignal<boolean> = computed(() => this.#keptBoxes.value !== null);

  /** The boxes that hold members of a service. */
  readonly #serviceBoxes = stableComputed(() => {
    const run = this.#viewer.run.value;
    return new Set(run?.lanes.flatMap((lane) => [...serviceMembers(lane)].map((cell) => run.picture.cells.box[cell])));
  }, isSameSet);

  readonly #laneCount = computed(() => this.#viewer.run.value?.lanes.length ?? 0);

  /** There is one sketch of resources for all lanes, or one sketch of operations for each. */
  readonly #sketches = computed((): Sketch[] => {
    const picture = this.#picture.value;
    const kept = this.#keptBoxes.value;
    if (!picture) return [];
    if (this.showsOperations.value) {
      return this.#viewer.run.value?.lanes.map((lane) => operationGraph(picture, lane, kept)) ?? [];
    }
    return [resourceGraph(picture, this.#chosenCollapsed.value, kept, this.#serviceBoxes.value)];
  });

  /** The scene of each lane. */
  readonly scenes: ReadonlySignal<Scene[]> = computed(() => {
    const layoutKey = this.#layoutKey.value;
    const previous = this.#laidOut?.layoutKey === layoutKey ? this.#laidOut.scenes : [];
    const scenes: Scene[] = [];
    for (const [at, sketch] of this.#sketches.value.entries()) {
      scenes.push(arrange(sketch, this.#viewport.peek(), previous[at] ?? scenes.at(-1)));
    }

    this.#laidOut = { layoutKey, scenes };
    return Array.from({ length: this.#laneCount.value }, (_, lane) => scenes[lane] ?? scenes[0]);
  });

  readonly #layouts = stableComputed(
    () => new Set(this.scenes.value.map(({ layout }) => layout)),
    (old, fresh) => [...fresh].every((layout) => old.has(layout)),
  );

  /**
   * The space that the camera moves in, with each layout centred in it. It becomes a new object only when a layout has
   * changed.
   */
  readonly bounds: ReadonlySignal<Size> = computed(() => {
    const largest = (side: keyof Size): number =>
      Math.max(1, ...[...this.#layouts.value].map((layout) => layout[side]));
    return { width: largest("width"), height: largest("height") };
  });

  /** What the selection highlights and the search fades, in each lane. */
  readonly emphasis: ReadonlySignal<Emphasis[]> = computed(() => {
    const { run, subjects, search } = this.#viewer;
    return emphasisOf(this.scenes.value, run.value, subjects.value, search.value);
  });

  readonly #fittedCamera = computed(() => cameraOn({ ...this.bounds.value, x: 0, y: 0 }, this.#viewport.value));
  readonly #camera = computed(() => {
    const moved = this.#userCamera.value;
    return moved?.bounds === this.bounds.value ? moved.camera : this.#fittedCamera.value;
  });

  /** The camera, in the coordinates of one lane's scene. */
  cameraIn(lane: number): Camera {
    const { x, y, scale } = this.#camera.value;
    const inset = this.#insetOf(lane);
    return { x: x - inset.x, y: y - inset.y, scale };
  }

  resize(viewport: Size): void {
    if (viewport.width < 1 || viewport.height < 1) return;
    batch(() => {
      this.#viewport.value = viewport;
      // Only a large change of size gives a new layout. A setting that adds a slider or a chart takes some height, and
      // that must not move the boxes.
      const change = (side: keyof Size): number => Math.abs(Math.log(viewport[side] / this.#layoutViewport[side]));
      if (change("width") > 0.2 || change("height") > 0.6) this.#layoutViewport = viewport;
      this.#layoutKey.value = JSON.stringify([this.#layoutViewport, this.enlarged.peek(), this.showsOperations.peek()]);
    });
  }

  move(move: Move): void {
    this.#setCamera(moveCamera(this.#camera.peek(), move, this.bounds.peek(), this.#fittedCamera.peek().scale));
  }

  fit(): void {
    this.#userCamera.value = null;
  }

  reset(): void {
    batch(() => {
      this.#chosenCollapsed.value = new Map();
      this.#filteredTo.value = null;
      this.#chosenEnlarged.value = null;
      this.fit();
    });
  }

  toggleEnlarged(): void {
    this.#chosenEnlarged.value = !this.enlarged.peek();
  }

  setCollapsed(address: string, isCollapsed: boolean): void {
    this.#chosenCollapsed.value = new Map(this.#chosenCollapsed.peek()).set(address, isCollapsed);
  }

  /** The selected resource or module, to which the graph could be filtered. */
  readonly filterTarget: ReadonlySignal<string | null> = computed(() => {
    const selection = this.#viewer.selection.value;
    if (selection?.kind === "frame") return selection.address;
    return this.#picture.value?.boxes[this.#viewer.selectedBox.value ?? -1]?.address ?? null;
  });

  toggleFiltered(): void {
    this.#filteredTo.value = this.filtered.peek() ? null : this.filterTarget.peek();
  }

  /**
   * Expands the modules around the selection, and moves the camera if the selection is out of sight or too small to
   * see.
   */
  reveal(): void {
    const run = this.#viewer.run.peek();
    const box = this.#viewer.selectedBox.peek();
    const lane = this.#viewer.activeLane.peek();
    if (!run) return;

    if (box !== null) {
      if (this.#keptBoxes.peek()?.has(box) === false) this.#filteredTo.value = null;
      const around = framesAround(run.picture, run.picture.boxes[box].frame);
      const opened = around.map((frame) => [run.picture.frames[frame].address, false] as const);
      this.#chosenCollapsed.value = new Map([...this.#chosenCollapsed.peek(), ...opened]);
    }

    const { nodes, layout } = this.scenes.peek()[lane];
    const [node] = this.emphasis.peek()[lane].nodes;
    if (node === undefined) return;

    // A cell of a very large grid is too small to see, so the camera zooms in on it and not on its box.
    const nth = nodes[node].cells.indexOf(cellOf(this.#viewer.subject.peek(), run.lanes[lane]) ?? -1);
    const { grid } = nodes[node];
    const isTiny = nth >= 0 && grid.size < 6;
    const rect = isTiny ? cellRect(grid, layout.rects[node], nth) : layout.rects[node];
    const inset = this.#insetOf(lane);
    this.#bringIntoView({ ...rect, x: rect.x + inset.x, y: rect.y + inset.y }, isTiny ? 8 / grid.size : READABLE_SCALE);
  }

  /** The offset that centres a lane's layout within `bounds`. */
  #insetOf(lane: number): { x: number; y: number } {
    const bounds = this.bounds.value;
    const { layout } = this.scenes.value[lane];
    return { x: (bounds.width - layout.width) / 2, y: (bounds.height - layout.height) / 2 };
  }

  #bringIntoView(rect: Rect, minScale: number): void {
    const camera = this.#camera.peek();
    const viewport = this.#viewport.peek();
    const view = visibleRect(camera, viewport);
    const isInSight = contains(view, rect.x, rect.y) && contains(view, rect.x + rect.width, rect.y + rect.height);
    if (isInSight && camera.scale >= minScale) return;
    this.#setCamera(cameraOn(rect, viewport, Math.max(camera.scale, minScale * 1.4)));
  }

  #setCamera(camera: Camera): void {
    this.#userCamera.value = { camera, bounds: this.bounds.peek() };
  }
}
