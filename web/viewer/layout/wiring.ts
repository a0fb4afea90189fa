// Cuts each edge of a graph with nested frames into legs, so that the contents of every frame can be laid out alone.

import { acyclicOrder } from "./layering.ts";
import { OUTSIDE, type Wire } from "./level.ts";
import { type LayoutEdge, type LayoutGraph, type LayoutNode, ROOT } from "./types.ts";

export interface Wiring {
  /** For `ROOT` and then each frame: the nodes that lie directly in it, and the wires among them by net. */
  contents: Map<number, { members: number[]; wires: Map<number, Wire> }>;
  /** Each node's index among the members of its frame. */
  memberIndex: number[];
  /** The path of each edge. */
  paths: EdgePath[];
}

/** An edge's way out of the frames around its source, across the frame that holds both ends, and in to its target. */
interface EdgePath {
  net: number;
  /** The edge closes a cycle, so it is routed from its target to its source. */
  isReversed: boolean;
  legs: Leg[];
}

/** The part of an edge that lies directly in one frame. */
interface Leg {
  frame: number;
  /** The index of a member of that frame, or `OUTSIDE`. */
  target: number;
}

/** Each end of an edge with the frames around it, from the inside out. The last entries of the two are siblings. */
interface Ancestries {
  source: number[];
  target: number[];
}

export function wireUp({ nodes, edges }: LayoutGraph): Wiring {
  const contents: Wiring["contents"] = new Map([[ROOT, { members: [], wires: new Map() }]]);
  const depths: number[] = [];

  const memberIndex = nodes.map(({ parent, frame }, index) => {
    if (frame) contents.set(index, { members: [], wires: new Map() });
    depths[index] = parent === ROOT ? 0 : depths[parent] + 1;
    return (contents.get(parent)?.members.push(index) ?? 0) - 1;
  });

  // Edges between the contents of two frames can form a cycle of frames, even if the boxes form none.
  const ancestries = edges.map((edge) => ancestriesOf(edge, nodes, depths));
  const siblingEdges: number[][] = nodes.map(() => []);
  for (const { source, target } of ancestries) siblingEdges[outermost(source)].push(outermost(target));

  const position = acyclicOrder(siblingEdges);

  const paths = ancestries.map(({ source, target }, index): EdgePath => {
    const isReversed = position[outermost(source)] > position[outermost(target)];
    const [start, end] = isReversed ? [target, source] : [source, target];

    // The edges that leave one box share a net. A reversed edge gets one of its own.
    const net = isReversed ? nodes.length + index : start[0];

    const addLeg = (frame: number, from: number, to: number): Leg => {
      const wires = contents.get(frame)?.wires;
      wires?.set(net, { from, to: (wires.get(net)?.to ?? new Set<number>()).add(to) });
      return { frame, target: to };
    };

    const leaving = start.slice(0, -1).map((node) => addLeg(nodes[node].parent, memberIndex[node], OUTSIDE));
    const entering = end.slice(0, -1).map((node) => addLeg(nodes[node].parent, OUTSIDE, memberIndex[node]));
    const crossing = addLeg(nodes[outermost(start)].parent, memberIndex[outermost(start)], memberIndex[outermost(end)]);

    return { net, isReversed, legs: [...leaving, crossing, ...entering.reverse()] };
  });

  return { contents, memberIndex, paths };
}

function ancestriesOf({ from, to }: LayoutEdge, nodes: readonly LayoutNode[], depths: readonly number[]): Ancestries {
  const source = [from];
  const target = [to];
  while (nodes[outermost(source)].parent !== nodes[outermost(target)].parent) {
    const deeper = depths[outermost(source)] >= depths[outermost(target)] ? source : target;
    deeper.push(nodes[outermost(deeper)].parent);
  }
  return { source, target };
}

function outermost(ancestry: readonly number[]): number {
  return ancestry[ancestry.length - 1];
}
