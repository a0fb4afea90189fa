import type { Lane } from "../../engine/wire.ts";
import { intersects } from "../layout/geometry.ts";
import type { Rect } from "../layout/types.ts";
import type { Palette } from "../surface/palette.ts";
import type { Surface } from "../surface/surface.ts";
import type { Emphasis } from "./emphasis.ts";
import type { Scene } from "./scene.ts";

/** All that drawing one lane's graph needs, but for the time. Drawing is in the scene's coordinates. */
export interface Stage {
  surface: Surface;
  palette: Palette;
  scene: Scene;
  lane: Lane;

  emphasis: Emphasis;
  /** The part of the scene in sight. */
  view: Rect;
  /** Pixels to a unit of the scene, which decides how much detail is drawn. */
  scale: number;
}

/** Below this scale, corners, arrowheads and dashes are too small to see and are left out. */
export const FAR_SCALE = 0.25;
export const BOX_RADIUS = 7;

export function nodesInSight({ scene, view }: Stage): number[] {
  const found: number[] = [];
  scene.layout.rects.forEach((rect, node) => {
    if (intersects(rect, view)) found.push(node);
  });
  return found;
}

/** Outlines or fills whole nodes, in one path. */
export function paintNodes(
  stage: Stage,
  nodes: readonly number[],
  paint: Parameters<Surface["path"]>[0],
  grow = 0,
): void {
  if (nodes.length === 0) return;
  stage.surface.path(paint, (pen) => {
    for (const node of nodes) {
      const { x, y, width, height } = stage.scene.layout.rects[node];
      if (stage.scale < FAR_SCALE) pen.rect(x - grow, y - grow, width + 2 * grow, height + 2 * grow);
      else pen.roundRect(x - grow, y - grow, width + 2 * grow, height + 2 * grow, BOX_RADIUS + grow);
    }
  });
}
