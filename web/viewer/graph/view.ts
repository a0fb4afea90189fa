import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { isSameSet } from "../collections.ts";
import { contains } from "../layout/geometry.ts";
import type { Rect, Size } from "../layout/types.ts";
import { serviceMembers } from "../readings.ts";
import { cellOf } from "../selection.ts";
import { steady } from "../steady.ts";
import type { Viewer } from "../viewer.ts";
import { arrange } from "./arrange.ts";
import { type Camera, cameraOn, type Move, moveCamera, visibleRect } from "./camera.ts";
import { type Emphasis, emphasisOf } from "./emphasis.ts";
import { framesAround } from "./folding.ts";
import { canUnfold, operationGraph } from "./operations.ts";
import { resourceGraph } from "./resources.ts";
import { cellRect, lineage, type Scene, type Sketch } from "./scene.ts";

/** Below this scale, the names in boxes are hard to read. */
const READABLE_SCALE = 0.6;

/** With more operations than this in a lane, their graph starts enlarged. */
const FEW_OPERATIONS = 8;

/**
 * What the graphs show, and the camera that they share. Lanes share one layout of resources. Each has its own of
 * operations, since variants may order those in opposite ways.
 */
export class GraphView {
  readonly #viewer: Viewer;
  readonly #folds = signal<ReadonlyMap<string, boolean>>(new Map());
  /** The address of the resource or module whose lineage alone is shown. */
  readonly #prunedTo = signal<string | null>(null);
  /** Where the user has moved the camera. It holds until a layout changes. */
  readonly #moved = signal<{ camera: Camera; bounds: Size } | null>(null);
  readonly #viewport = signal<Size>({ width: 500, height: 260 });
  /** Changes when the layout is due to be made again. */
  readonly #shape = signal("");
  #madeFor: Size = { width: 0, height: 0 };
  #laidOut: { shape: string; scenes: Scene[] } | undefined;
  readonly #chosenEnlarged = signal<boolean | null>(null);

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
  }

  readonly #picture = computed(() => this.#viewer.run.value?.picture);

  readonly #kept = computed(() => {
    const [picture, address] = [this.#picture.value, this.#prunedTo.value];
    if (!picture || address === null) return null;
    const start = picture.boxes.flatMap((box, index) => (`${box.address}.`.startsWith(`${address}.`) ? [index] : []));
    return start.length > 0 ? lineage(start, picture.boxes.length, picture.edges) : null;
  });

  readonly unfolded: ReadonlySignal<boolean> = computed(
    () => this.#viewer.view.value === "operations" && canUnfold(this.#viewer.run.value?.lanes ?? []),
  );

  /** Whether the graphs take the room of the timelines. */
  readonly enlarged: ReadonlySignal<boolean> = computed(() => {
    const crowded = this.#viewer.run.value?.lanes.some(({ operations }) => operations.cell.length > FEW_OPERATIONS);
    return this.#chosenEnlarged.value ?? (this.unfolded.value && crowded === true);
  });

  readonly pruned: ReadonlySignal<boolean> = computed(() => this.#kept.value !== null);

  /** The boxes that hold members of a service. */
  readonly #serving = steady(() => {
    const run = this.#viewer.run.value;
    return new Set(run?.lanes.flatMap((lane) => [...serviceMembers(lane)].map((cell) => run.picture.cells.box[cell])));
  }, isSameSet);

  readonly #laneCount = computed(() => this.#viewer.run.value?.lanes.length ?? 0);

  /** One for all lanes, or one for each. */
  readonly #sketches = computed((): Sketch[] => {
    const [picture, kept] = [this.#picture.value, this.#kept.value];
    if (!picture) return [];
    if (this.unfolded.value)
      return this.#viewer.run.value?.lanes.map((lane) => operationGraph(picture, lane, kept)) ?? [];
    return [resourceGraph(picture, this.#folds.value, kept, this.#serving.value)];
  });

  /** One for each lane. */
  readonly scenes: ReadonlySignal<Scene[]> = computed(() => {
    const shape = this.#shape.value;
    const previous = this.#laidOut?.shape === shape ? this.#laidOut.scenes : [];
    const scenes: Scene[] = [];
    for (const [at, sketch] of this.#sketches.value.entries()) {
      scenes.push(arrange(sketch, this.#viewport.peek(), previous[at] ?? scenes.at(-1)));
    }
    this.#laidOut = { shape, scenes };
    return Array.from({ length: this.#laneCount.value }, (_, lane) => scenes[lane] ?? scenes[0]);
  });

  readonly #layouts = steady(
    () => new Set(this.scenes.value.map(({ layout }) => layout)),
    (old, fresh) => [...fresh].every((layout) => old.has(layout)),
  );

  /** The space that the camera moves in, with each layout at its middle. It is a new object only if one has changed. */
  readonly bounds: ReadonlySignal<Size> = computed(() => {
    const most = (side: keyof Size): number => Math.max(1, ...[...this.#layouts.value].map((layout) => layout[side]));
    return { width: most("width"), height: most("height") };
  });

  /** What the selection and the search bring out, in each lane. */
  readonly emphasis: ReadonlySignal<Emphasis[]> = computed(() => {
    const { run, subjects, search } = this.#viewer;
    return emphasisOf(this.scenes.value, run.value, subjects.value, search.value);
  });

  readonly #fit = computed(() => cameraOn({ ...this.bounds.value, x: 0, y: 0 }, this.#viewport.value));
  readonly #camera = computed(() => {
    const moved = this.#moved.value;
    return moved?.bounds === this.bounds.value ? moved.camera : this.#fit.value;
  });

  /** The camera, in the coordinates of one lane's scene. */
  cameraIn(lane: number): Camera {
    const [{ x, y, scale }, inset] = [this.#camera.value, this.#insetOf(lane)];
    return { x: x - inset.x, y: y - inset.y, scale };
  }

  resize(viewport: Size): void {
    if (viewport.width < 1 || viewport.height < 1) return;
    batch(() => {
      this.#viewport.value = viewport;
      // A setting that adds a slider or a chart takes some height, and that must not move the boxes.
      const change = (side: keyof Size): number => Math.abs(Math.log(viewport[side] / this.#madeFor[side]));
      if (change("width") > 0.2 || change("height") > 0.6) this.#madeFor = viewport;
      this.#shape.value = JSON.stringify([this.#madeFor, this.enlarged.peek(), this.unfolded.peek()]);
    });
  }

  move(move: Move): void {
    this.#look(moveCamera(this.#camera.peek(), move, this.bounds.peek(), this.#fit.peek().scale));
  }

  fit(): void {
    this.#moved.value = null;
  }

  reset(): void {
    batch(() => {
      this.#folds.value = new Map();
      this.#prunedTo.value = null;
      this.#chosenEnlarged.value = null;
      this.fit();
    });
  }

  toggleEnlarged(): void {
    this.#chosenEnlarged.value = !this.enlarged.peek();
  }

  setFolded(address: string, folded: boolean): void {
    this.#folds.value = new Map(this.#folds.peek()).set(address, folded);
  }

  /** The resource or module that the graph could be pruned to. */
  readonly pruneTarget: ReadonlySignal<string | null> = computed(() => {
    const selection = this.#viewer.selection.value;
    if (selection?.kind === "frame") return selection.address;
    return this.#picture.value?.boxes[this.#viewer.selectedBox.value ?? -1]?.address ?? null;
  });

  togglePruned(): void {
    this.#prunedTo.value = this.pruned.peek() ? null : this.pruneTarget.peek();
  }

  /** Unfolds the modules around the selection, and moves the camera if the selection is out of sight or tiny. */
  reveal(): void {
    const [run, box, lane] = [this.#viewer.run.peek(), this.#viewer.selectedBox.peek(), this.#viewer.activeLane.peek()];
    if (!run) return;
    if (box !== null) {
      if (this.#kept.peek()?.has(box) === false) this.#prunedTo.value = null;
      const around = framesAround(run.picture, run.picture.boxes[box].frame);
      const opened = around.map((frame) => [run.picture.frames[frame].address, false] as const);
      this.#folds.value = new Map([...this.#folds.peek(), ...opened]);
    }
    const { nodes, layout } = this.scenes.peek()[lane];
    const [node] = this.emphasis.peek()[lane].nodes;
    if (node === undefined) return;
    const nth = nodes[node].cells.indexOf(cellOf(this.#viewer.subject.peek(), run.lanes[lane]) ?? -1);
    const { grid } = nodes[node];
    const tiny = nth >= 0 && grid.size < 6;
    const [rect, inset] = [tiny ? cellRect(grid, layout.rects[node], nth) : layout.rects[node], this.#insetOf(lane)];
    this.#show({ ...rect, x: rect.x + inset.x, y: rect.y + inset.y }, tiny ? 8 / grid.size : READABLE_SCALE);
  }

  #insetOf(lane: number): { x: number; y: number } {
    const [bounds, { layout }] = [this.bounds.value, this.scenes.value[lane]];
    return { x: (bounds.width - layout.width) / 2, y: (bounds.height - layout.height) / 2 };
  }

  #show(rect: Rect, leastScale: number): void {
    const [camera, viewport] = [this.#camera.peek(), this.#viewport.peek()];
    const view = visibleRect(camera, viewport);
    const inSight = contains(view, rect.x, rect.y) && contains(view, rect.x + rect.width, rect.y + rect.height);
    if (inSight && camera.scale >= leastScale) return;
    this.#look(cameraOn(rect, viewport, Math.max(camera.scale, leastScale * 1.4)));
  }

  #look(camera: Camera): void {
    this.#moved.value = { camera, bounds: this.bounds.peek() };
  }
}
