// Panning and zooming: the calculations between the scene's coordinates and the pixels of a lane.

import { clamp } from "../collections.ts";
import type { Rect, Size } from "../layout/types.ts";

/** The point of the scene at the middle of the lane, and how many pixels a unit of the scene takes. */
export interface Camera {
  x: number;
  y: number;
  scale: number;
}

/** A zoom around a point, followed by a pan. Points are in pixels from the middle of the lane. */
export interface Move {
  factor?: number;
  aroundX?: number;
  aroundY?: number;
  byX?: number;
  byY?: number;
}

/** The pixels that are left free around a graph that is fitted to its lane. */
const MARGIN = 8;
/** A small graph is not enlarged beyond this to fill its lane. */
const MAX_FITTED_SCALE = 1.35;
const MAX_SCALE = 24;

/** The camera that shows all of `rect`. */
export function cameraOn(rect: Rect, viewport: Size, maxScale = MAX_FITTED_SCALE): Camera {
  const room = (length: number): number => Math.max(1, length - 2 * MARGIN);
  const scale = Math.min(room(viewport.width) / rect.width, room(viewport.height) / rect.height, maxScale);
  return { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2, scale };
}

/** The part of the scene in view. */
export function visibleRect({ x, y, scale }: Camera, viewport: Size): Rect {
  const [width, height] = [viewport.width / scale, viewport.height / scale];
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/** Applies a move, as far as that keeps the scene in view. `fitScale` is the scale at which the whole scene fits. */
export function moveCamera(
  { x, y, scale }: Camera,
  { factor = 1, aroundX = 0, aroundY = 0, byX = 0, byY = 0 }: Move,
  scene: Size,
  fitScale: number,
): Camera {
  const nextScale = clamp(scale * factor, fitScale * 0.7, MAX_SCALE);
  return {
    x: clamp(x + aroundX / scale - (aroundX + byX) / nextScale, 0, scene.width),
    y: clamp(y + aroundY / scale - (aroundY + byY) / nextScale, 0, scene.height),
    scale: nextScale,
  };
}
