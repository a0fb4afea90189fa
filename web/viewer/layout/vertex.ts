/**
 * What a layer holds: a box, a frame, or a track that keeps the way clear for edges passing through.
 * "Along" is the direction that edges flow in, and "across" is at right angles to it.
 */
export interface Vertex {
  track: boolean;
  layer: number;
  length: number;
  breadth: number;
  along: number;
  across: number;
  /** Its place within its layer. */
  rank: number;
  incoming: Link[];
  outgoing: Link[];
}

/** A piece of one or more edges, between two layers. Offsets are across, from each vertex's start. */
export interface Link {
  net: number;
  from: Vertex;
  to: Vertex;
  fromOffset: number;
  toOffset: number;
}

export function startOf(link: Link): number {
  return link.from.across + link.fromOffset;
}

export function endOf(link: Link): number {
  return link.to.across + link.toOffset;
}
