import { acyclicOrder } from "./layering.ts";
import { type Item, type Level, layoutLevel, OUTSIDE, type Wire } from "./level.ts";
import { type Direction, type Layout, type LayoutGraph, type Rect, ROOT, type Size } from "./types.ts";

const FRAME_PADDING = 10;
export const FRAME_TITLE_HEIGHT = 26;
/** Up to this many nodes, there is time to try several shapes. */
const SMALL_GRAPH = 150;
/** Wrapping a layer hides what could run at once, so a layout that wraps must come out this much larger. */
const WRAPPING_PENALTY = 1.3;

/**
 * A layered layout with nested frames, in whichever direction and shape comes out largest in `viewport`.
 * A large graph keeps the direction that it had, which halves the work.
 */
export function layoutToFit(graph: LayoutGraph, viewport: Size, had?: Direction): Layout {
  const wiring = wire(graph);
  const aspect = viewport.width / viewport.height;
  const small = graph.nodes.length <= SMALL_GRAPH;
  const shapes = small ? [16, 3, 1.6, 1, 0.6] : [1.2];
  const directions: Direction[] = had && !small ? [had] : ["right", "down"];
  const candidates = directions.flatMap((direction) =>
    shapes.map((shape, index) => {
      const layout = arrange(graph, wiring, direction, shape * (direction === "right" ? 1 / aspect : aspect));
      const scale = Math.min(viewport.width / layout.width, viewport.height / layout.height, 1.2);
      return { layout, score: scale * (index === 0 ? WRAPPING_PENALTY : 0.96 ** index) };
    }),
  );
  return candidates.reduce((best, candidate) => (candidate.score > best.score ? candidate : best)).layout;
}

/** An edge's way through the levels: out of its source's frames, across the common one, and into its target's. */
interface Journey {
  net: number;
  /** It closes a cycle, so it is routed from its target to its source. */
  reversed: boolean;
  legs: { frame: number; target: number }[];
}

interface Wiring {
  /** For each frame and for `ROOT`, the nodes directly in it and the wires among them. */
  contents: Map<number, { members: number[]; wires: Map<number, Wire> }>;
  /** Each node's index among its frame's members. */
  seat: number[];
  journeys: Journey[];
}

function wire({ nodes, edges }: LayoutGraph): Wiring {
  const contents: Wiring["contents"] = new Map([[ROOT, { members: [], wires: new Map() }]]);
  const depth: number[] = [];
  const seat = nodes.map(({ parent, frame }, index) => {
    if (frame) contents.set(index, { members: [], wires: new Map() });
    depth[index] = parent === ROOT ? 0 : depth[parent] + 1;
    return (contents.get(parent)?.members.push(index) ?? 0) - 1;
  });

  // Each end's chain of frames, up to the two siblings that the edge joins.
  const climbs = edges.map(({ from, to }) => {
    const [up, down] = [[from], [to]];
    let [a, b] = [from, to];
    while (nodes[a].parent !== nodes[b].parent) {
      if (depth[a] >= depth[b]) {
        a = nodes[a].parent;
        up.push(a);
      } else {
        b = nodes[b].parent;
        down.push(b);
      }
    }
    return { up, down, a, b };
  });
  const siblingEdges: number[][] = nodes.map(() => []);
  for (const { a, b } of climbs) siblingEdges[a].push(b);
  const place = acyclicOrder(siblingEdges);

  const journeys = climbs.map((climb, index): Journey => {
    const reversed = place[climb.a] > place[climb.b];
    const [up, down] = reversed ? [climb.down, climb.up] : [climb.up, climb.down];
    const net = reversed ? nodes.length + index : up[0];
    const leg = (frame: number, from: number, target: number): Journey["legs"][number] => {
      const wires = contents.get(frame)?.wires;
      wires?.set(net, { from, to: (wires.get(net)?.to ?? new Set<number>()).add(target) });
      return { frame, target };
    };
    const [a, b] = [up[up.length - 1], down[down.length - 1]];
    const leaving = up.slice(0, -1).map((node) => leg(nodes[node].parent, seat[node], OUTSIDE));
    const entering = down.slice(0, -1).map((node) => leg(nodes[node].parent, OUTSIDE, seat[node]));
    return { net, reversed, legs: [...leaving, leg(nodes[a].parent, seat[a], seat[b]), ...entering.reverse()] };
  });
  return { contents, seat, journeys };
}

function arrange(
  { nodes, layerGap = 30 }: LayoutGraph,
  wiring: Wiring,
  direction: Direction,
  squareness: number,
): Layout {
  // Turns x, y into along, across, and back again.
  const turn = (a: number, b: number): [number, number] => (direction === "right" ? [a, b] : [b, a]);
  const sizes: Size[] = nodes.map(({ width, height }) => ({ width, height }));
  const levels = new Map<number, Level & { x: number; y: number }>();

  const itemFor = (node: number): Item => {
    const [length, breadth] = turn(sizes[node].width, sizes[node].height);
    const inner = levels.get(node);
    if (!inner) return { length, breadth };
    const inset = turn(inner.x, inner.y)[1];
    return { length, breadth, ports: new Map([...inner.ports].map(([net, across]) => [net, across + inset])) };
  };

  // Inner frames first, since their size and ports shape the frame around them.
  let whole: Size = { width: 0, height: 0 };
  for (const [frame, { members, wires }] of [...wiring.contents].reverse()) {
    const level = layoutLevel(members.map(itemFor), wires, squareness, layerGap);
    const [width, height] = turn(level.length, level.breadth);
    if (frame === ROOT) {
      whole = { width, height };
      levels.set(frame, { ...level, x: 0, y: 0 });
    } else {
      const outer = Math.max(nodes[frame].width, width + 2 * FRAME_PADDING);
      sizes[frame] = { width: outer, height: height + FRAME_TITLE_HEIGHT + FRAME_PADDING };
      levels.set(frame, { ...level, x: (outer - width) / 2, y: FRAME_TITLE_HEIGHT });
    }
  }

  const rects: Rect[] = [];
  const absolute = (frame: number, along: number, across: number): [number, number] => {
    const [x, y] = turn(along, across);
    const level = levels.get(frame);
    return frame === ROOT || !level ? [x, y] : [x + level.x + rects[frame].x, y + level.y + rects[frame].y];
  };
  nodes.forEach(({ parent }, node) => {
    const { along = 0, across = 0 } = levels.get(parent)?.places[wiring.seat[node]] ?? {};
    const [x, y] = absolute(parent, along, across);
    rects.push({ x, y, ...sizes[node] });
  });

  const routes = wiring.journeys.map(({ net, reversed, legs }) => {
    const points: [number, number][] = [];
    for (const { frame, target } of legs) {
      const path = levels.get(frame)?.path(net, target) ?? [];
      for (let at = 0; at < path.length; at += 2) points.push(absolute(frame, path[at], path[at + 1]));
    }
    const axis = direction === "right" ? 1 : 0;
    const inLine = (a: number, b: number): boolean => Math.abs(points[a]?.[axis] - points[b]?.[axis]) < 0.01;
    const corners = points.filter((_, index) => !(inLine(index - 1, index) && inLine(index, index + 1)));
    return (reversed ? corners.reverse() : corners).flat();
  });
  return { ...whole, direction, rects, routes };
}
