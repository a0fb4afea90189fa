export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Size {
  x: number;
  y: number;
}

/** A box, or a frame around other nodes. A frame's size is a minimum: the room for its title. */
export interface LayoutNode extends Size {
  /** The index of the frame that holds it, which comes earlier in the list, or `ROOT`. */
  parent: number;
  frame: boolean;
}

export const ROOT = -1;

/** Joins two different boxes. */
export interface LayoutEdge {
  from: number;
  to: number;
}

export interface LayoutGraph {
  nodes: readonly LayoutNode[];
  edges: readonly LayoutEdge[];
  /** The least room between layers, for the edges. */
  layerGap?: number;
}

export type Direction = "right" | "down";

export interface Layout extends Size {
  direction: Direction;
  /** One for each node. */
  rects: Rect[];
  /** One for each edge: x, y pairs from its source to its target, joined by curves that leave and arrive along `direction`. */
  routes: number[][];
}
