import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { contains } from "../layout/geometry.ts";
import type { Layout, Rect, Size } from "../layout/types.ts";
import { serviceMembers } from "../readings.ts";
import { cellOf } from "../selection.ts";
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

/** The scene and the camera that the graphs of all lanes share. */
export class GraphView {
  readonly #viewer: Viewer;
  readonly #folds = signal<ReadonlyMap<string, boolean>>(new Map());
  /** The address of the resource or module whose lineage alone is shown. */
  readonly #prunedTo = signal<string | null>(null);
  /** Where the user has moved the camera. It holds for one layout only. */
  readonly #moved = signal<{ camera: Camera; layout: Layout } | null>(null);
  readonly #viewport = signal<Size>({ width: 500, height: 260 });
  /** Changes when the layout is due to be made again. */
  readonly #shape = signal("");
  #madeFor: Size = { width: 0, height: 0 };
  #laidOut: { shape: string; scene: Scene } | undefined;
  /** The graphs have taken the room of the timelines. */
  readonly enlarged = signal(false);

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

  readonly pruned: ReadonlySignal<boolean> = computed(() => this.#kept.value !== null);

  /** The boxes that hold members of a service. As text, it is the same from one run to the next. */
  readonly #serving = computed(() => {
    const run = this.#viewer.run.value;
    const boxes = run?.lanes.flatMap((lane) => [...serviceMembers(lane)].map((cell) => run.picture.cells.box[cell]));
    return JSON.stringify([...new Set(boxes)]);
  });

  readonly #sketch = computed((): Sketch => {
    const picture = this.#picture.value;
    if (!picture) return { nodes: [], edges: [] };
    return this.unfolded.value
      ? operationGraph(picture, this.#viewer.run.value?.lanes ?? [], this.#kept.value)
      : resourceGraph(picture, this.#folds.value, this.#kept.value, new Set(JSON.parse(this.#serving.value)));
  });

  readonly scene: ReadonlySignal<Scene> = computed(() => {
    const shape = this.#shape.value;
    const previous = this.#laidOut?.shape === shape ? this.#laidOut.scene : undefined;
    this.#laidOut = { shape, scene: arrange(this.#sketch.value, this.#viewport.peek(), previous) };
    return this.#laidOut.scene;
  });

  /** What the selection and the search bring out, in each lane. */
  readonly emphasis: ReadonlySignal<Emphasis[]> = computed(() => {
    const { run, subjects, search } = this.#viewer;
    return emphasisOf(this.scene.value, run.value, subjects.value, search.value);
  });

  readonly #fit = computed(() => cameraOn({ ...this.scene.value.layout, x: 0, y: 0 }, this.#viewport.value));
  readonly fitted: ReadonlySignal<boolean> = computed(() => this.#moved.value?.layout !== this.scene.value.layout);
  readonly camera: ReadonlySignal<Camera> = computed(
    () => (this.fitted.value ? null : this.#moved.value?.camera) ?? this.#fit.value,
  );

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
    this.#look(moveCamera(this.camera.peek(), move, this.scene.peek().layout, this.#fit.peek().scale));
  }

  fit(): void {
    this.#moved.value = null;
  }

  reset(): void {
    batch(() => {
      this.#folds.value = new Map();
      this.#prunedTo.value = null;
      this.fit();
    });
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
    const { nodes, layout } = this.scene.peek();
    const [node] = this.emphasis.peek()[lane].nodes;
    if (node === undefined) return;
    const nth = nodes[node].cells.indexOf(cellOf(this.#viewer.subject.peek(), run.lanes[lane]) ?? -1);
    const { grid } = nodes[node];
    if (nth >= 0 && grid.size < 6) this.#show(cellRect(grid, layout.rects[node], nth), 8 / grid.size);
    else this.#show(layout.rects[node], READABLE_SCALE);
  }

  #show(rect: Rect, leastScale: number): void {
    const [camera, viewport] = [this.camera.peek(), this.#viewport.peek()];
    const view = visibleRect(camera, viewport);
    const inSight = contains(view, rect.x, rect.y) && contains(view, rect.x + rect.width, rect.y + rect.height);
    if (inSight && camera.scale >= leastScale) return;
    this.#look(cameraOn(rect, viewport, Math.max(camera.scale, leastScale * 1.4)));
  }

  #look(camera: Camera): void {
    this.#moved.value = { camera, layout: this.scene.peek().layout };
  }
}
