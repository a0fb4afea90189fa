// The working graph of the layered layout.
//
// The layout is written for both directions at once. "Along" is the direction in which edges point, and "across" is at
// right angles to it. A length is measured along, and a breadth across.

/** Something that takes up room in a layer: a box, a frame or a waypoint. */
export interface Vertex {
  /** A waypoint, also known as a dummy vertex, keeps a gap open for an edge that passes through the layer. */
  isWaypoint: boolean;
  layer: number;
  length: number;
  breadth: number;
  along: number;
  across: number;
  /** The position of the vertex in its layer, counted from 0. */
  rank: number;
  incoming: Link[];
  outgoing: Link[];
}

/** The part of one or more edges that lies between two layers. */
export interface Link {
  /** Identifies the edges that share this link. See `Wire`. */
  net: number;
  from: Vertex;
  to: Vertex;
  /** Where the link leaves `from`, measured across from that vertex's own position. */
  fromOffset: number;
  toOffset: number;
}

/** The position, across, at which a link starts. */
export function startOf(link: Link): number {
  return link.from.across + link.fromOffset;
}

/** The position, across, at which a link ends. */
export function endOf(link: Link): number {
  return link.to.across + link.toOffset;
}
