// The input and the output of graph layout, which knows only sizes, nesting and edges.

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Size {
  x: number;
  y: number;
}

/** A box, or a frame around other nodes. A frame's size is only a minimum, which leaves room for its title. */
export interface LayoutNode extends Size {
  /** The index of the frame that holds it, which comes earlier in the list, or `ROOT`. */
  parent: number;
  /** Whether the node is a frame rather than a box. */
  frame: boolean;
}

/** The `parent` of a node that is not in any frame. */
export const ROOT = -1;

/** An edge between two different boxes, which are given by their indices. */
export interface LayoutEdge {
  from: number;
  to: number;
}

export interface LayoutGraph {
  nodes: readonly LayoutNode[];
  edges: readonly LayoutEdge[];
  /** The smallest gap between two layers, which leaves room for the edges. */
  layerGap?: number;
}

/** The direction in which edges point. */
export type Direction = "right" | "down";

export interface Layout extends Size {
  direction: Direction;
  /** The position and size of each node. */
  rects: Rect[];
  /**
   * The route of each edge, as x, y pairs from its source to its target. The points are joined by curves that leave and
   * arrive along `direction`.
   */
  routes: number[][];
}
