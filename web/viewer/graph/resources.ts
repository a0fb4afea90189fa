// Makes the sketch of the Resources view, which has a box for each resource and a frame for each module.

import type { Picture } from "../../engine/wire.ts";
import { getOrAddList } from "../collections.ts";
import { countOf } from "../format.ts";
import { ROOT } from "../layout/types.ts";
import { keysOf, shortType } from "../names.ts";
import { collapsedFrames, framesAround } from "./collapsing.ts";
import { MAX_CELLS_IN_ROW } from "./measure.ts";
import type { SceneEdge, Sketch, SketchNode } from "./scene.ts";

/** Past this many boxes, siblings of one type share a box: nobody could read them, and layout would stall the page. */
const MAX_BOXES = 1500;
/** In a graph with this many resources, those without instances are left out. Public modules are full of them. */
const HIDE_EMPTY = { from: 30, to: 2000 };

/** The resources that one node will stand for: a single one, those of a collapsed module, or merged siblings. */
interface BoxGroup {
  /** The frame that the node lies in. */
  parent: number | null;
  collapsedFrame: number | null;
  boxes: number[];
  /** For merged siblings, what they have in common. */
  label?: string;
}

export function hidesEmptyBoxes({ boxes, cells }: Picture): boolean {
  return boxes.length > HIDE_EMPTY.from && boxes.length <= HIDE_EMPTY.to && cells.address.length > 0;
}

/**
 * `chosenCollapsed` holds the modules that the user has collapsed or expanded. If `keptBoxes` is given, only those
 * resources are included. `serviceBoxes` are the resources that have members of a service.
 */
export function resourceGraph(
  picture: Picture,
  chosenCollapsed: ReadonlyMap<string, boolean>,
  keptBoxes: ReadonlySet<number> | null,
  serviceBoxes: ReadonlySet<number>,
): Sketch {
  const isHidden = (box: number): boolean => hidesEmptyBoxes(picture) && picture.boxes[box].cellCount === 0;
  const shown = picture.boxes.map((_, box) => box).filter((box) => !isHidden(box) && (keptBoxes?.has(box) ?? true));
  let groups = groupByCollapsedModule(picture, shown, collapsedFrames(picture, shown, chosenCollapsed));
  if (groups.length > MAX_BOXES) {
    groups = mergeSiblings(groups, (group) =>
      group.collapsedFrame === null ? picture.boxes[group.boxes[0]].resourceType : "modules",
    );
  }

  if (groups.length > MAX_BOXES) groups = mergeSiblings(groups, () => "resources");

  const nodes: SketchNode[] = [];
  const frameNodes = new Map<number, number>();
  const nodeOfBox = new Int32Array(picture.boxes.length).fill(-1);
  for (const group of groups) {
    // A frame gets its node when something is first put in it, so empty frames are not drawn.
    let parent = ROOT;
    for (const frame of framesAround(picture, group.parent)) {
      parent = frameNodes.get(frame) ?? nodes.push(frameNode(picture, frame, parent)) - 1;
      frameNodes.set(frame, parent);
    }

    const node =
      nodes.push({ ...groupNode(picture, group, parent), holdsServiceMembers: serviceBoxes.has(group.boxes[0]) }) - 1;
    for (const box of group.boxes) nodeOfBox[box] = node;
  }

  return { nodes, edges: edgesBetweenNodes(picture, nodeOfBox, isHidden) };
}

function groupByCollapsedModule(
  picture: Picture,
  shown: readonly number[],
  isCollapsed: readonly boolean[],
): BoxGroup[] {
  // For each frame, find the outermost collapsed frame that hides its contents. A frame comes after its parent.
  const hiddenBy: (number | null)[] = [];
  picture.frames.forEach(({ parent }, frame) => {
    const hiddenByAncestor = parent === null ? null : hiddenBy[parent];
    hiddenBy.push(hiddenByAncestor ?? (isCollapsed[frame] ? frame : null));
  });

  const groups: BoxGroup[] = [];
  const groupOfFrame = new Map<number, BoxGroup>();
  for (const box of shown) {
    const { frame } = picture.boxes[box];
    const collapsedFrame = frame === null ? null : hiddenBy[frame];
    if (collapsedFrame === null) {
      groups.push({ parent: frame, collapsedFrame, boxes: [box] });
      continue;
    }

    let group = groupOfFrame.get(collapsedFrame);
    if (!group) {
      group = { parent: picture.frames[collapsedFrame].parent, collapsedFrame, boxes: [] };
      groupOfFrame.set(collapsedFrame, group);
      groups.push(group);
    }

    group.boxes.push(box);
  }

  return groups;
}

/** Merges the groups that lie in the same frame and have the same label. */
function mergeSiblings(groups: readonly BoxGroup[], labelOf: (group: BoxGroup) => string): BoxGroup[] {
  const alike = new Map<string, BoxGroup[]>();
  for (const group of groups) getOrAddList(alike, `${group.parent} ${labelOf(group)}`).push(group);

  return [...alike.values()].map((members) => {
    const [first] = members;
    if (members.length === 1) return first;

    const boxes = members.flatMap((member) => member.boxes);
    return { parent: first.parent, collapsedFrame: null, boxes, label: labelOf(first) };
  });
}

function frameNode(picture: Picture, index: number, parent: number): SketchNode {
  const { address, name } = picture.frames[index];
  const names = { address, title: `module.${name}`, subtitle: "", brief: `module.${name}` };
  return { kind: "frame", frame: true, parent, cells: [], ...names, subject: { kind: "frame", index } };
}

function groupNode(picture: Picture, { collapsedFrame, boxes, label }: BoxGroup, parent: number): SketchNode {
  const cells: number[] = [];
  for (const box of boxes) {
    const { firstCell, cellCount } = picture.boxes[box];
    for (let nth = 0; nth < cellCount; nth++) cells.push(firstCell + nth);
  }

  const common = { frame: false, parent, cells, subtitle: countOf(boxes.length, "resource") };
  if (label) return { ...common, kind: "group", address: label, title: label, brief: `${label}.*`, subject: null };
  if (collapsedFrame !== null) return { ...frameNode(picture, collapsedFrame, parent), ...common, kind: "collapsed" };

  const { address, name, resourceType, isData } = picture.boxes[boxes[0]];
  const mode = isData ? "data." : "";
  return {
    ...common,
    kind: "resource",
    address,
    title: name,
    subtitle: mode + resourceType,
    brief: `${mode}${shortType(resourceType)}.${name}`,
    keys: cells.length <= MAX_CELLS_IN_ROW ? cells.map((cell) => keysOf(picture.cells.address[cell])) : undefined,
    subject: { kind: "box", index: boxes[0] },
  };
}

/**
 * Gives one edge for each pair of connected nodes. An edge into a hidden box continues to whatever depends on that box,
 * so that hiding it loses no order.
 */
function edgesBetweenNodes(picture: Picture, nodeOfBox: Int32Array, isHidden: (box: number) => boolean): SceneEdge[] {
  const edgesFromHidden = new Map<number, number[]>();
  for (const { from, to } of picture.edges) if (isHidden(from)) getOrAddList(edgesFromHidden, from).push(to);
  const edges = new Map<number, SceneEdge>();
  picture.edges.forEach((edge, index) => {
    const from = nodeOfBox[edge.from];
    if (from < 0) return;

    // Iterating over a set also visits the entries that are added meanwhile.
    const targets = new Set([edge.to]);
    for (const target of targets) {
      for (const next of edgesFromHidden.get(target) ?? []) targets.add(next);
      const to = nodeOfBox[target];
      // The key packs both nodes into one number. A direct edge replaces one that leads through hidden boxes.
      const key = from * 2 ** 24 + to;
      if (to < 0 || to === from || (edges.has(key) && target !== edge.to)) continue;
      edges.set(key, { from, to, kind: edge.kind, subject: { kind: "edge", index } });
    }
  });

  return [...edges.values()];
}
