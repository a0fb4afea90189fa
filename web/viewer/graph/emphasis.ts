import type { Run } from "../../engine/session.ts";
import type { Picture, Subject } from "../../engine/wire.ts";
import { isSameSet } from "../collections.ts";
import { boxOf, cellOf } from "../selection.ts";
import type { Scene, SceneEdge, SceneNode } from "./scene.ts";

/** What stands out in one lane's graph, as indices into the scene. */
export interface Emphasis {
  /** What is selected, or holds what is. */
  nodes: ReadonlySet<number>;
  cell: number | null;
  /** The selected edge, or those of the selected nodes. */
  edges: ReadonlySet<number>;
  /** Nodes that the search passes over. */
  faded: ReadonlySet<number>;
}

export const NO_EMPHASIS: Emphasis = { nodes: new Set(), cell: null, edges: new Set(), faded: new Set() };

export function isSameEmphasis(a: Emphasis | undefined, b: Emphasis | undefined): boolean {
  if (!a || !b) return false;
  return a.cell === b.cell && (["nodes", "edges", "faded"] as const).every((part) => isSameSet(a[part], b[part]));
}

/** Whether an address holds the text searched for, in any case. */
export function matcher(search: string): (address: string) => boolean {
  const wanted = search.trim().toLowerCase();
  return (address) => wanted === "" || address.toLowerCase().includes(wanted);
}

export function emphasisOf(
  scenes: readonly Scene[],
  run: Run | null,
  subjects: (Subject | null)[],
  search: string,
): Emphasis[] {
  if (!run) return [];
  const fadedIn = new Map([...new Set(scenes)].map((scene) => [scene, passedOver(scene, run.picture, search)]));
  return run.lanes.map((lane, laneIndex) => {
    const [scene, subject] = [scenes[laneIndex], subjects[laneIndex]];
    const faded = fadedIn.get(scene) ?? NO_EMPHASIS.faded;
    if (!subject) return { ...NO_EMPHASIS, faded };
    const isSubject = ({ subject: own }: SceneNode | SceneEdge): boolean =>
      own?.kind === subject.kind && own.index === subject.index;
    const [cell, box] = [cellOf(subject, lane), boxOf(subject, run.picture, lane)];
    const holdsSubject = ({ cells }: SceneNode): boolean =>
      cell === null ? cells.some((other) => run.picture.cells.box[other] === box) : cells.includes(cell);
    let nodes = indicesWhere(scene.nodes, isSubject);
    if (nodes.size === 0 && box !== null) nodes = indicesWhere(scene.nodes, holdsSubject);
    const touches = (edge: SceneEdge): boolean => isSubject(edge) || nodes.has(edge.from) || nodes.has(edge.to);
    return { nodes, cell, edges: indicesWhere(scene.edges, touches), faded };
  });
}

function passedOver({ nodes }: Scene, { cells }: Picture, search: string): Set<number> {
  const matches = matcher(search);
  const found = (node: SceneNode): boolean =>
    node.frame || matches(node.address) || node.cells.some((cell) => matches(cells.address[cell]));
  return indicesWhere(nodes, (node) => !found(node));
}

function indicesWhere<Item>(items: readonly Item[], test: (item: Item) => boolean): Set<number> {
  const indices = new Set<number>();
  items.forEach((item, index) => {
    if (test(item)) indices.add(index);
  });
  return indices;
}
