import type { Picture, Subject } from "../../engine/wire.ts";
import { listAt } from "../collections.ts";
import { countOf } from "../format.ts";
import { ROOT } from "../layout/types.ts";
import { textWidth } from "../surface/text.ts";
import { foldedFrames, framesAround } from "./folding.ts";
import { MOST_CAPTIONED, measureBox, TITLE } from "./measure.ts";
import type { SceneEdge, SceneGraph, SceneNode } from "./scene.ts";

/** Past this many boxes, siblings of one type share a box: nobody could read them, and layout would stall the page. */
const MOST_BOXES = 1500;
/** Between these sizes, resources with no instance are left out. Public modules are full of them. */
const HIDE_EMPTY = { from: 30, to: 2000 };

/** One node to be: a resource, a folded module, or a group of either. */
interface Unit {
  parent: number | null;
  folded: number | null;
  boxes: number[];
  /** Set for a group: what its members have in common. */
  label?: string;
}

export function hidesEmptyBoxes({ boxes, cells }: Picture): boolean {
  return boxes.length > HIDE_EMPTY.from && boxes.length <= HIDE_EMPTY.to && cells.address.length > 0;
}

/** The graph of resources and modules. `kept` prunes it to some boxes. */
export function resourceGraph(
  picture: Picture,
  chosenFolds: ReadonlyMap<string, boolean>,
  kept: ReadonlySet<number> | null,
): SceneGraph {
  const hidden = (box: number): boolean => hidesEmptyBoxes(picture) && picture.boxes[box].cellCount === 0;
  const shown = picture.boxes.map((_, box) => box).filter((box) => !hidden(box) && (kept?.has(box) ?? true));
  let units = foldInto(picture, shown, foldedFrames(picture, shown, chosenFolds));
  if (units.length > MOST_BOXES) {
    units = merge(units, (unit) => (unit.folded === null ? picture.boxes[unit.boxes[0]].resourceType : "modules"));
  }
  if (units.length > MOST_BOXES) units = merge(units, () => "resources");

  const nodes: SceneNode[] = [];
  const frameNodes = new Map<number, number>();
  const nodeOfBox = new Int32Array(picture.boxes.length).fill(-1);
  for (const unit of units) {
    let parent = ROOT;
    for (const frame of framesAround(picture, unit.parent)) {
      parent = frameNodes.get(frame) ?? nodes.push(frameNode(picture, frame, parent)) - 1;
      frameNodes.set(frame, parent);
    }
    const node = nodes.push(unitNode(picture, unit, parent)) - 1;
    for (const box of unit.boxes) nodeOfBox[box] = node;
  }
  return { nodes, edges: joinNodes(picture, nodeOfBox, hidden) };
}

function foldInto(picture: Picture, shown: readonly number[], folded: readonly boolean[]): Unit[] {
  const outermost: (number | null)[] = [];
  picture.frames.forEach(({ parent }, frame) => {
    outermost.push((parent === null ? null : outermost[parent]) ?? (folded[frame] ? frame : null));
  });
  const units = new Map<number, Unit>();
  for (const box of shown) {
    const { frame } = picture.boxes[box];
    const fold = frame === null ? null : outermost[frame];
    const key = fold === null ? box : -1 - fold;
    const unit = units.get(key) ?? {
      parent: fold === null ? frame : picture.frames[fold].parent,
      folded: fold,
      boxes: [],
    };
    unit.boxes.push(box);
    units.set(key, unit);
  }
  return [...units.values()];
}

function merge(units: readonly Unit[], labelOf: (unit: Unit) => string): Unit[] {
  const groups = new Map<string, Unit[]>();
  for (const unit of units) listAt(groups, `${unit.parent} ${labelOf(unit)}`).push(unit);
  return [...groups.values()].map((members) => {
    const [first] = members;
    if (members.length === 1) return first;
    return { parent: first.parent, folded: null, boxes: members.flatMap(({ boxes }) => boxes), label: labelOf(first) };
  });
}

function frameNode(picture: Picture, index: number, parent: number): SceneNode {
  const { address, name } = picture.frames[index];
  const title = `module.${name}`;
  return {
    ...measureBox(title, "", 0),
    width: Math.min(260, textWidth(title, TITLE) + 36),
    kind: "frame",
    frame: true,
    parent,
    address,
    title,
    subtitle: "",
    cells: [],
    subjectIn: () => ({ kind: "frame", index }),
  };
}

function unitNode(picture: Picture, { folded, boxes, label }: Unit, parent: number): SceneNode {
  const cells: number[] = [];
  for (const box of boxes) {
    const { firstCell, cellCount } = picture.boxes[box];
    for (let nth = 0; nth < cellCount; nth++) cells.push(firstCell + nth);
  }
  const node = (
    names: Pick<SceneNode, "kind" | "address" | "title" | "subtitle">,
    subject: Subject | null,
    keys?: string[],
  ): SceneNode => {
    const size = measureBox(names.title, names.subtitle, cells.length, keys);
    return { ...names, ...size, frame: false, parent, cells, subjectIn: () => subject };
  };
  const resources = countOf(boxes.length, "resource");
  if (label) return node({ kind: "group", address: label, title: label, subtitle: resources }, null);
  if (folded !== null) {
    const { address, name } = picture.frames[folded];
    const names = { address, title: `module.${name}`, subtitle: resources };
    return node({ kind: "folded", ...names }, { kind: "frame", index: folded });
  }
  const { address, name, resourceType, isData } = picture.boxes[boxes[0]];
  const names = { address, title: name, subtitle: isData ? `data.${resourceType}` : resourceType };
  const keys = cells.length <= MOST_CAPTIONED ? cells.map((cell) => keysOf(picture.cells.address[cell])) : undefined;
  return node({ kind: "resource", ...names }, { kind: "box", index: boxes[0] }, keys);
}

/** The keys in an address, which tell an instance from its siblings: `[0]`, `eu`, `eu[1]`. */
function keysOf(address: string): string {
  const keys = [...address.matchAll(/\[(?:\d+|"((?:[^"\\]|\\.)*)")\]/g)].map(([whole, text]) => text ?? whole);
  return keys.join(" ");
}

/** The picture's edges between nodes, each pair once. An edge into a hidden box goes on to what lies beyond it. */
function joinNodes(picture: Picture, nodeOfBox: Int32Array, hidden: (box: number) => boolean): SceneEdge[] {
  const onward = new Map<number, number[]>();
  for (const { from, to } of picture.edges) if (hidden(from)) listAt(onward, from).push(to);
  const edges = new Map<number, SceneEdge>();
  picture.edges.forEach((edge, index) => {
    const from = nodeOfBox[edge.from];
    if (from < 0) return;
    const targets = new Set([edge.to]);
    for (const target of targets) {
      for (const next of onward.get(target) ?? []) targets.add(next);
      const to = nodeOfBox[target];
      const key = from * 2 ** 24 + to;
      if (to < 0 || to === from || (edges.has(key) && target !== edge.to)) continue;
      edges.set(key, { from, to, kind: edge.kind, subjectIn: () => ({ kind: "edge", index }) });
    }
  });
  return [...edges.values()];
}
