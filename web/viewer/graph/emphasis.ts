// Works out which parts of a graph the selection highlights, and which the search fades.

import type { Run } from "../../engine/session.ts";
import type { Lane, Picture, Subject } from "../../engine/wire.ts";
import { isSameSet } from "../collections.ts";
import { boxOf, cellOf, selectionByAddress, subjectOf } from "../selection.ts";
import { edgesIn, reach, type Scene, type SceneNode } from "./scene.ts";

/** What stands out in one lane's graph, as indices into the scene. */
export interface Emphasis {
  /** The nodes that are selected, or that contain what is selected. */
  nodes: ReadonlySet<number>;
  cell: number | null;
  /** The selected edge, or the edges that lead to and from the selected nodes, however indirectly. */
  edges: ReadonlySet<number>;
  /** The boxes that neither wait for the selection nor are waited for by it. */
  unrelated: ReadonlySet<number>;
  /** The boxes that do not match the search. */
  faded: ReadonlySet<number>;
}

const NOTHING: ReadonlySet<number> = new Set();

export const NO_EMPHASIS: Emphasis = { nodes: NOTHING, cell: null, edges: NOTHING, unrelated: NOTHING, faded: NOTHING };

export function isSameEmphasis(a: Emphasis | undefined, b: Emphasis | undefined): boolean {
  if (!a || !b) return false;
  const parts = ["nodes", "edges", "unrelated", "faded"] as const;
  return a.cell === b.cell && parts.every((part) => isSameSet(a[part], b[part]));
}

/** Makes a test of whether an address contains the search text, ignoring case. */
export function matcher(search: string): (address: string) => boolean {
  const wanted = search.trim().toLowerCase();
  return (address) => wanted === "" || address.toLowerCase().includes(wanted);
}

export function emphasisOf(
  scene: Scene,
  run: Run,
  laneIndex: number,
  subject: Subject | null,
  search: string,
): Emphasis {
  const faded = search.trim() === "" ? NOTHING : nodesNotMatching(scene, run.picture, search);
  if (!subject) return { ...NO_EMPHASIS, faded };

  const lane = run.lanes[laneIndex];
  const nodes = nodesHolding(scene, subject, run.picture, lane);
  const own = edgesIn(scene, laneIndex);
  const selectedEdges = own.filter((edge) => isSame(scene.edges[edge].subject, subject));
  const boxes = [...nodes].filter((node) => !scene.nodes[node].frame);
  if (boxes.length === 0) return { ...NO_EMPHASIS, nodes, edges: new Set(selectedEdges), faded };

  const ownEdges = own.map((edge) => scene.edges[edge]);
  const [before, after] = [reach(boxes, ownEdges, true), reach(boxes, ownEdges)];
  return {
    nodes,
    cell: cellOf(subject, lane),
    edges: new Set(own.filter((edge) => before.has(scene.edges[edge].to) || after.has(scene.edges[edge].from))),
    unrelated: indicesWhere(scene.nodes, ({ frame }, node) => !frame && !before.has(node) && !after.has(node)),
    faded,
  };
}

/** What would stand out if this module, resource or instance were selected. */
export function emphasisOfAddress(scene: Scene, run: Run, laneIndex: number, address: string): Emphasis {
  const selection = selectionByAddress(address, run.picture);
  return emphasisOf(scene, run, laneIndex, selection && subjectOf(selection, run.picture, run.lanes[laneIndex]), "");
}

function isSame(a: Subject | null, b: Subject): boolean {
  return a?.kind === b.kind && a.index === b.index;
}

/** The nodes that are a subject, or else those that have it or its instances inside. */
function nodesHolding({ nodes }: Scene, subject: Subject, picture: Picture, lane: Lane): Set<number> {
  const exact = indicesWhere(
    nodes,
    (node) => isSame(node.subject, subject) || node.leaves.some((leaf) => isSame(leaf.subject, subject)),
  );
  const [cell, box] = [cellOf(subject, lane), boxOf(subject, picture, lane)];
  if (exact.size > 0 || box === null) return exact;
  return indicesWhere(nodes, ({ cells }) =>
    cell === null ? cells.some((other) => picture.cells.box[other] === box) : cells.includes(cell),
  );
}

function nodesNotMatching({ nodes }: Scene, { cells }: Picture, search: string): Set<number> {
  const matches = matcher(search);
  const isMatch = (node: SceneNode): boolean =>
    node.frame || matches(node.address) || node.cells.some((cell) => matches(cells.address[cell]));
  return indicesWhere(nodes, (node) => !isMatch(node));
}

function indicesWhere<Item>(items: readonly Item[], test: (item: Item, index: number) => boolean): Set<number> {
  return new Set([...items.keys()].filter((index) => test(items[index], index)));
}
