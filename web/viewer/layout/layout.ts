// Lays out a graph whose boxes lie in nested frames.
//
// wiring.ts cuts the edges at the borders of the frames, and level.ts lays out the contents of each frame. This module
// puts the levels together, and chooses the direction and the shape that suit the lane.

import { type Item, type Level, layoutLevel } from "./level.ts";
import { type Direction, type Layout, type LayoutGraph, type Rect, ROOT, type Size } from "./types.ts";
import { type Wiring, wireUp } from "./wiring.ts";

const FRAME_PADDING = 10;
export const FRAME_TITLE_HEIGHT = 26;
/** Up to this many nodes, there is time to try several shapes. */
const SMALL_GRAPH = 150;
/** Wrapping a layer hides what could run at once, so a layout that wraps must come out this much larger. */
const WRAPPING_PENALTY = 1.3;

/** How broad the layers may grow in each layout that is tried. The first is so large that layers hardly ever wrap. */
const BREADTH_FACTORS = { small: [16, 3, 1.6, 1, 0.6], large: [1.2] };

/**
 * Gives the layout that can be drawn largest in `viewport`, of several directions and shapes. A large graph keeps the
 * direction that it had before, which halves the work.
 */
export function layoutToFit(graph: LayoutGraph, viewport: Size, previousDirection?: Direction): Layout {
  const wiring = wireUp(graph);
  const aspect = viewport.width / viewport.height;
  const isSmall = graph.nodes.length <= SMALL_GRAPH;
  const directions: Direction[] = previousDirection && !isSmall ? [previousDirection] : ["right", "down"];

  const candidates = directions.flatMap((direction) =>
    BREADTH_FACTORS[isSmall ? "small" : "large"].map((factor, index) => {
      const layout = layOut(graph, wiring, direction, factor * (direction === "right" ? 1 / aspect : aspect));
      const scale = Math.min(viewport.width / layout.width, viewport.height / layout.height, 1.2);
      return { layout, score: scale * (index === 0 ? WRAPPING_PENALTY : 0.96 ** index) };
    }),
  );

  return candidates.reduce((best, candidate) => (candidate.score > best.score ? candidate : best)).layout;
}

/** Makes one layout, in one direction. */
function layOut(
  { nodes, layerGap = 30 }: LayoutGraph,
  wiring: Wiring,
  direction: Direction,
  breadthFactor: number,
): Layout {
  // This converts x, y to along, across, and also converts them back.
  const orient = (a: number, b: number): [number, number] => (direction === "right" ? [a, b] : [b, a]);
  const sizes: Size[] = nodes.map(({ width, height }) => ({ width, height }));

  // The layout of each frame's contents, with the offset of those contents within the frame.
  const levels = new Map<number, Level & { x: number; y: number }>();

  const itemFor = (node: number): Item => {
    const [length, breadth] = orient(sizes[node].width, sizes[node].height);
    const inner = levels.get(node);
    if (!inner) return { length, breadth };
    const inset = orient(inner.x, inner.y)[1];
    return { length, breadth, ports: new Map([...inner.ports].map(([net, across]) => [net, across + inset])) };
  };

  // Inner frames are laid out first, because the frame around them needs their sizes and their ports.
  let whole: Size = { width: 0, height: 0 };
  for (const [frame, { members, wires }] of [...wiring.contents].reverse()) {
    const level = layoutLevel(members.map(itemFor), wires, breadthFactor, layerGap);
    const [width, height] = orient(level.length, level.breadth);
    if (frame === ROOT) {
      whole = { width, height };
      levels.set(frame, { ...level, x: 0, y: 0 });
    } else {
      const outer = Math.max(nodes[frame].width, width + 2 * FRAME_PADDING);
      sizes[frame] = { width: outer, height: height + FRAME_TITLE_HEIGHT + FRAME_PADDING };
      levels.set(frame, { ...level, x: (outer - width) / 2, y: FRAME_TITLE_HEIGHT });
    }
  }

  // Outer frames are positioned first, because positions within a level are relative to its frame.
  const rects: Rect[] = [];

  const absolute = (frame: number, along: number, across: number): [number, number] => {
    const [x, y] = orient(along, across);
    const level = levels.get(frame);
    return frame === ROOT || !level ? [x, y] : [x + level.x + rects[frame].x, y + level.y + rects[frame].y];
  };

  nodes.forEach(({ parent }, node) => {
    const { along = 0, across = 0 } = levels.get(parent)?.positions[wiring.memberIndex[node]] ?? {};
    const [x, y] = absolute(parent, along, across);
    rects.push({ x, y, ...sizes[node] });
  });

  // The legs of each edge are joined, and the points in the middle of a straight stretch are dropped.
  const routes = wiring.paths.map(({ net, isReversed, legs }) => {
    const points: [number, number][] = [];
    for (const { frame, target } of legs) {
      const path = levels.get(frame)?.path(net, target) ?? [];
      for (let at = 0; at < path.length; at += 2) points.push(absolute(frame, path[at], path[at + 1]));
    }

    const axis = direction === "right" ? 1 : 0;
    const areInLine = (a: number, b: number): boolean => Math.abs(points[a]?.[axis] - points[b]?.[axis]) < 0.01;
    const corners = points.filter((_, index) => !(areInLine(index - 1, index) && areInLine(index, index + 1)));
    return (isReversed ? corners.reverse() : corners).flat();
  });

  return { ...whole, direction, rects, routes };
}
