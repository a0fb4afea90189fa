// Small calculations on rectangles and on the curves of edges.

import type { Direction, Rect } from "./types.ts";

export function contains(rect: Rect, x: number, y: number, margin = 0): boolean {
  return (
    x >= rect.x - margin &&
    x <= rect.x + rect.width + margin &&
    y >= rect.y - margin &&
    y <= rect.y + rect.height + margin
  );
}

export function intersects(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Grows a rectangle by `margin` on every side. */
export function inflate({ x, y, width, height }: Rect, margin: number): Rect {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** Calls `visit` with points along a route's curves, about `spacing` apart. */
export function sampleRoute(
  route: readonly number[],
  direction: Direction,
  spacing: number,
  visit: (x: number, y: number) => void,
): void {
  for (let at = 0; at + 3 < route.length; at += 2) {
    const x = route[at];
    const y = route[at + 1];
    const [dx, dy] = [route[at + 2] - x, route[at + 3] - y];
    const steps = Math.ceil((1.5 * Math.hypot(dx, dy)) / spacing) || 1;

    for (let step = 0; step <= steps; step++) {
      // This is a cubic Bézier curve whose two control points lie halfway along the direction of the edge.
      const t = step / steps;
      const along = t * (1.5 - 1.5 * t + t * t);
      const across = t * t * (3 - 2 * t);
      if (direction === "right") visit(x + dx * along, y + dy * across);
      else visit(x + dx * across, y + dy * along);
    }
  }
}
