import type { EdgeKind, Subject } from "../../engine/wire.ts";
import type { Layout, LayoutEdge, LayoutNode, Rect } from "../layout/types.ts";

/** Where a node's cells lie, from its corner. */
export interface Grid {
  x: number;
  y: number;
  size: number;
  pitch: number;
  columns: number;
  /** The instance keys, where there is room to write them over the cells. */
  captions?: string[];
}

/** A node before it has a size. */
export interface SketchNode extends Pick<LayoutNode, "parent" | "frame"> {
  /** A group stands for many resources that would not fit one by one. */
  kind: "frame" | "folded" | "resource" | "group" | "operation";
  address: string;
  title: string;
  subtitle: string;
  /** Both in one line. */
  brief: string;
  cells: readonly number[];
  /** The keys of a few instances. */
  keys?: string[];
  /** Whether it holds members of a service. */
  serves?: boolean;
  /** What selecting it selects. Null for a group. */
  subject: Subject | null;
}

export interface SceneNode extends SketchNode, LayoutNode {
  grid: Grid;
  textLeft: number;
  /** For the title. */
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
  /** Boxes have one line of text, and small cells. */
  compact: boolean;
  layerGap: number;
}

export interface SceneGraph extends Sketch, Density {
  nodes: SceneNode[];
}

/** What a graph shows. */
export interface Scene extends SceneGraph {
  layout: Layout;
}

/** The place of a node's nth cell. */
export function cellRect({ x, y, size, pitch, columns }: Grid, node: Rect, nth: number): Rect {
  return {
    x: node.x + x + (nth % columns) * pitch,
    y: node.y + y + Math.floor(nth / columns) * pitch,
    width: size,
    height: size,
  };
}

/** `start`, and everything upstream or downstream of it. */
export function lineage(start: readonly number[], count: number, edges: readonly LayoutEdge[]): Set<number> {
  const reach = (near: keyof LayoutEdge, far: keyof LayoutEdge): Set<number> => {
    const next: number[][] = Array.from({ length: count }, () => []);
    for (const edge of edges) next[edge[near]].push(edge[far]);
    const reached = new Set(start);
    for (const node of reached) for (const other of next[node]) reached.add(other);
    return reached;
  };
  return new Set([...reach("from", "to"), ...reach("to", "from")]);
}
