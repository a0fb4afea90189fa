// The types that describe what a graph shows.
//
// A `Sketch` has nodes and edges. Measuring its nodes makes it a `SceneGraph`, and laying that out makes it a `Scene`.
// A cell is the small square that stands for one instance inside a box.

import type { EdgeKind, Subject } from "../../engine/wire.ts";
import type { Layout, LayoutEdge, LayoutNode, Rect } from "../layout/types.ts";

/** Where a node's cells lie, relative to the node's top left corner. */
export interface Grid {
  x: number;
  y: number;
  /** The side of one cell. */
  size: number;
  /** The distance from one cell to the next, which includes the gap. */
  pitch: number;
  columns: number;
  /** The instance keys, where there is room to write them over the cells. */
  captions?: string[];
}

/** A node before it has a size. */
export interface SketchNode extends Pick<LayoutNode, "parent" | "frame"> {
  /** A module is a frame or a collapsed box. A group stands for many resources that would not fit one by one. */
  kind: "frame" | "collapsed" | "resource" | "group" | "operation";
  address: string;
  title: string;
  subtitle: string;
  /** The title and the subtitle in one line, for a compact box. */
  brief: string;
  cells: readonly number[];
  /** The keys of the instances, if there are only a few. */
  keys?: string[];
  holdsServiceMembers?: boolean;
  /** What is selected when the user clicks the node. A group cannot be selected. */
  subject: Subject | null;
}

export interface SceneNode extends SketchNode, LayoutNode {
  grid: Grid;
  /** Where the title starts, relative to the node's left side. */
  textLeft: number;
  /** The width that is available for the title. */
  textRoom: number;
}

export interface SceneEdge extends LayoutEdge {
  kind: EdgeKind;
  subject: Subject;
}

export interface Sketch {
  nodes: SketchNode[];
  edges: SceneEdge[];
}

export interface Density {
  /** Whether boxes have only one line of text, and small cells. */
  compact: boolean;
  layerGap: number;
}

export interface SceneGraph extends Sketch, Density {
  nodes: SceneNode[];
}

export interface Scene extends SceneGraph {
  layout: Layout;
}

/** The rectangle of a node's nth cell, in the scene's coordinates. */
export function cellRect({ x, y, size, pitch, columns }: Grid, node: Rect, nth: number): Rect {
  return {
    x: node.x + x + (nth % columns) * pitch,
    y: node.y + y + Math.floor(nth / columns) * pitch,
    width: size,
    height: size,
  };
}

/** Gives the nodes in `start`, everything that they depend on, and everything that depends on them. */
export function lineage(start: readonly number[], count: number, edges: readonly LayoutEdge[]): Set<number> {
  const reach = (near: keyof LayoutEdge, far: keyof LayoutEdge): Set<number> => {
    const next: number[][] = Array.from({ length: count }, () => []);
    for (const edge of edges) next[edge[near]].push(edge[far]);
    const reached = new Set(start);
    // Iterating over a set also visits the entries that are added meanwhile.
    for (const node of reached) for (const other of next[node]) reached.add(other);
    return reached;
  };
  return new Set([...reach("from", "to"), ...reach("to", "from")]);
}
