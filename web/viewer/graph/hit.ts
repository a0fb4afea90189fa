import type { Subject } from "../../engine/wire.ts";
import { contains, sampleRoute } from "../layout/geometry.ts";
import { FRAME_TITLE_HEIGHT } from "../layout/layout.ts";
import { cellRect, type Scene, type SceneNode } from "./scene.ts";
import { FAR_SCALE } from "./stage.ts";

export interface Hit {
  subject: Subject | null;
  node?: SceneNode;
}

/** In pixels. */
const EDGE_REACH = 5;

/** What lies at a point of the scene: a cell, else a box, else a frame's title, else an edge. */
export function hitAt(scene: Scene, x: number, y: number, scale: number): Hit | null {
  const { rects, routes, direction } = scene.layout;
  const index = scene.nodes.findLastIndex(
    ({ frame }, node) => contains(rects[node], x, y) && (!frame || y < rects[node].y + FRAME_TITLE_HEIGHT),
  );
  if (index >= 0) {
    const node = scene.nodes[index];
    const { grid, cells } = node;
    const corner = cellRect(grid, rects[index], 0);
    const slack = (grid.pitch - grid.size) / 2;
    const [column, row] = [x - corner.x, y - corner.y].map((offset) => Math.floor((offset + slack) / grid.pitch));
    const cell =
      cells.length > 1 && column >= 0 && column < grid.columns ? cells[row * grid.columns + column] : undefined;
    return { node, subject: cell === undefined ? node.subject : { kind: "cell", index: cell } };
  }
  // From far out, edges lie too close together to aim at.
  if (scale < FAR_SCALE) return null;
  let nearest: Hit | null = null;
  let reach = EDGE_REACH / scale;
  scene.edges.forEach((edge, at) => {
    const route = routes[at];
    for (let from = 0; from + 3 < route.length; from += 2) {
      const leg = route.slice(from, from + 4);
      const between = (value: number, a: number, b: number): boolean =>
        value >= Math.min(a, b) - reach && value <= Math.max(a, b) + reach;
      if (!between(x, leg[0], leg[2]) || !between(y, leg[1], leg[3])) continue;
      sampleRoute(leg, direction, 3, (pointX, pointY) => {
        const distance = Math.hypot(pointX - x, pointY - y);
        if (distance < reach) [reach, nearest] = [distance, { subject: edge.subject }];
      });
    }
  });
  return nearest;
}
