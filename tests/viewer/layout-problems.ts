import { contains, inflate, intersects, sampleRoute } from "../../web/viewer/layout/geometry.ts";
import { type Layout, type LayoutGraph, type Rect, ROOT } from "../../web/viewer/layout/types.ts";

const TOLERANCE = 0.01;

/**
 * For tests: everything wrong with a layout, in words. It finds nodes that overlap or stray from their
 * frame, edges that miss either of their boxes, and edges that pass under a box.
 */
export function layoutProblems({ nodes, edges }: LayoutGraph, layout: Layout): string[] {
  const { rects, routes, direction } = layout;
  const problems: string[] = [];

  nodes.forEach(({ parent }, node) => {
    const { x, y, width, height } = rects[node];
    const frame = parent === ROOT ? { ...layout, x: 0, y: 0 } : rects[parent];
    if (!contains(frame, x, y, TOLERANCE) || !contains(frame, x + width, y + height, TOLERANCE)) {
      problems.push(`node ${node} is outside its frame`);
    }
    // Nodes that stay inside frames which do not overlap cannot overlap either, so siblings are enough.
    for (let other = 0; other < node; other++) {
      if (nodes[other].parent === parent && intersects(rects[node], rects[other])) {
        problems.push(`nodes ${other} and ${node} overlap`);
      }
    }
  });

  const boxes = rects.filter((_, node) => !nodes[node].frame).map((rect) => inflate(rect, -1));
  edges.forEach(({ from, to }, edge) => {
    const route = routes[edge] ?? [];
    if (!onBorder(rects[from], route[0], route[1])) problems.push(`edge ${edge} does not start at node ${from}`);
    if (!onBorder(rects[to], route[route.length - 2], route[route.length - 1])) {
      problems.push(`edge ${edge} does not end at node ${to}`);
    }
    let hidden = false;
    for (let at = 0; at + 3 < route.length; at += 2) {
      const [x1, y1, x2, y2] = route.slice(at, at + 4);
      const bounds = { x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) };
      const near = boxes.filter((box) => intersects(box, bounds));
      if (near.length === 0) continue;
      sampleRoute([x1, y1, x2, y2], direction, 4, (x, y) => {
        hidden ||= near.some((box) => contains(box, x, y));
      });
    }
    if (hidden) problems.push(`edge ${edge} passes under a box`);
  });
  return problems;
}

function onBorder(rect: Rect, x: number, y: number): boolean {
  return contains(rect, x, y, TOLERANCE) && !contains(rect, x, y, -TOLERANCE);
}
