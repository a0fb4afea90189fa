// Works out which parts of a graph the selection highlights, and which the search fades.

import type { Run } from "../../engine/session.ts";
import type { Picture, Subject } from "../../engine/wire.ts";
import { isSameSet } from "../collections.ts";
import { boxOf, cellOf } from "../selection.ts";
import type { Scene, SceneEdge, SceneNode } from "./scene.ts";

/** What stands out in one lane's graph, as indices into the scene. */
export interface Emphasis {
  /** The nodes that are selected, or that contain what is selected. */
  nodes: ReadonlySet<number>;
  cell: number | null;
  /** The selected edge, or the edges of the selected nodes. */
  edges: ReadonlySet<number>;
  /** The nodes that do not match the search. */
  faded: ReadonlySet<number>;
}

export const NO_EMPHASIS: Emphasis = { nodes: new Set(), cell: null, edges: new Set(), faded: new Set() };

export function isSameEmphasis(a: Emphasis | undefined, b: Emphasis | undefined): boolean {
  if (!a || !b) return false;
  return a.cell === b.cell && (["nodes", "edges", "faded"] as const).every((part) => isSameSet(a[part], b[part]));
}

/** Makes a test of whether an address contains the search text, ignoring case. */
export function matcher(search: string): (address: string) => boolean {
  const wanted = search.trim().toLowerCase();
  return (address) => wanted === "" || address.toLowerCase().includes(wanted);
}

/** Gives the emphasis of each lane. `scenes` and `subjects` have one entry for each lane. */
export function emphasisOf(
  scenes: readonly Scene[],
  run: Run | null,
  subjects: (Subject | null)[],
  search: string,
): Emphasis[] {
  if (!run) return [];

  // Lanes usually share one scene, which need not be searched more than once.
  const fadedByScene = new Map(
    [...new Set(scenes)].map((scene) => [scene, nodesNotMatching(scene, run.picture, search)]),
  );

  return run.lanes.map((lane, laneIndex) => {
    const scene = scenes[laneIndex];
    const subject = subjects[laneIndex];
    const faded = fadedByScene.get(scene) ?? NO_EMPHASIS.faded;
    if (!subject) return { ...NO_EMPHASIS, faded };

    const isSubject = ({ subject: own }: SceneNode | SceneEdge): boolean =>
      own?.kind === subject.kind && own.index === subject.index;
    const cell = cellOf(subject, lane);
    const box = boxOf(subject, run.picture, lane);
    const holdsSubject = ({ cells }: SceneNode): boolean =>
      cell === null ? cells.some((other) => run.picture.cells.box[other] === box) : cells.includes(cell);
    let nodes = indicesWhere(scene.nodes, isSubject);
    if (nodes.size === 0 && box !== null) nodes = indicesWhere(scene.nodes, holdsSubject);

    const touches = (edge: SceneEdge): boolean => isSubject(edge) || nodes.has(edge.from) || nodes.has(edge.to);
    return { nodes, cell, edges: indicesWhere(scene.edges, touches), faded };
  });
}

function nodesNotMatching({ nodes }: Scene, { cells }: Picture, search: string): Set<number> {
  const matches = matcher(search);
  const isMatch = (node: SceneNode): boolean =>
    node.frame || matches(node.address) || node.cells.some((cell) => matches(cells.address[cell]));
  return indicesWhere(nodes, (node) => !isMatch(node));
}

function indicesWhere<Item>(items: readonly Item[], test: (item: Item) => boolean): Set<number> {
  const indices = new Set<number>();
  items.forEach((item, index) => {
    if (test(item)) indices.add(index);
  });
  return indices;
}
