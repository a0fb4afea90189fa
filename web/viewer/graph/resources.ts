import type { Picture } from "../../engine/wire.ts";
import { listAt } from "../collections.ts";
import { countOf } from "../format.ts";
import { ROOT } from "../layout/types.ts";
import { keysOf, shortType } from "../names.ts";
import { foldedFrames, framesAround } from "./folding.ts";
import { MOST_IN_A_ROW } from "./measure.ts";
import type { SceneEdge, Sketch, SketchNode } from "./scene.ts";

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

/** The graph of resources and modules. `kept` prunes it to some boxes; `serving` are those in a service. */
export function resourceGraph(
  picture: Picture,
  chosenFolds: ReadonlyMap<string, boolean>,
  kept: ReadonlySet<number> | null,
  serving: ReadonlySet<number>,
): Sketch {
  const hidden = (box: number): boolean => hidesEmptyBoxes(picture) && picture.boxes[box].cellCount === 0;
  const shown = picture.boxes.map((_, box) => box).filter((box) => !hidden(box) && (kept?.has(box) ?? true));
  let units = foldInto(picture, shown, foldedFrames(picture, shown, chosenFolds));
  if (units.length > MOST_BOXES) {
    units = merge(units, (unit) => (unit.folded === null ? picture.boxes[unit.boxes[0]].resourceType : "modules"));
  }
  if (units.length > MOST_BOXES) units = merge(units, () => "resources");

  const nodes: SketchNode[] = [];
  const frameNodes = new Map<number, number>();
  const nodeOfBox = new Int32Array(picture.boxes.length).fill(-1);
  for (const unit of units) {
    let parent = ROOT;
    for (const frame of framesAround(picture, unit.parent)) {
      parent = frameNodes.get(frame) ?? nodes.push(frameNode(picture, frame, parent)) - 1;
      frameNodes.set(frame, parent);
    }
    const node = nodes.push({ ...unitNode(picture, unit, parent), serves: serving.has(unit.boxes[0]) }) - 1;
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

function frameNode(picture: Picture, index: number, parent: number): SketchNode {
  const { address, name } = picture.frames[index];
  const names = { address, title: `module.${name}`, subtitle: "", brief: `module.${name}` };
  return { kind: "frame", frame: true, parent, cells: [], ...names, subject: { kind: "frame", index } };
}

function unitNode(picture: Picture, { folded, boxes, label }: Unit, parent: number): SketchNode {
  const cells: number[] = [];
  for (const box of boxes) {
    const { firstCell, cellCount } = picture.boxes[box];
    for (let nth = 0; nth < cellCount; nth++) cells.push(firstCell + nth);
  }
  const common = { frame: false, parent, cells, subtitle: countOf(boxes.length, "resource") };
  if (label) return { ...common, kind: "group", address: label, title: label, brief: `${label}.*`, subject: null };
  if (folded !== null) return { ...frameNode(picture, folded, parent), ...common, kind: "folded" };
  const { address, name, resourceType, isData } = picture.boxes[boxes[0]];
  const mode = isData ? "data." : "";
  return {
    ...common,
    kind: "resource",
    address,
    title: name,
    subtitle: mode + resourceType,
    brief: `${mode}${shortType(resourceType)}.${name}`,
    keys: cells.length <= MOST_IN_A_ROW ? cells.map((cell) => keysOf(picture.cells.address[cell])) : undefined,
    subject: { kind: "box", index: boxes[0] },
  };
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
      edges.set(key, { from, to, kind: edge.kind, subject: { kind: "edge", index } });
    }
  });
  return [...edges.values()];
}
