import { clamp } from "../collections.ts";
import type { Rect, Size } from "../layout/types.ts";

/** The point of the scene at the middle of the lane, and how many pixels a unit of the scene takes. */
export interface Camera {
  x: number;
  y: number;
  scale: number;
}

const MARGIN = 8;
const LARGEST_FIT = 1.35;
const LARGEST_SCALE = 24;

/** The camera that shows all of `rect`. */
export function cameraOn(rect: Rect, viewport: Size, largest = LARGEST_FIT): Camera {
  const room = (length: number): number => Math.max(1, length - 2 * MARGIN);
  const scale = Math.min(room(viewport.width) / rect.width, room(viewport.height) / rect.height, largest);
  return { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2, scale };
}

/** The part of the scene in view. */
export function visibleRect({ x, y, scale }: Camera, viewport: Size): Rect {
  const [width, height] = [viewport.width / scale, viewport.height / scale];
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/** Zooms around a point given in pixels from the lane's middle, then pans. The scene never leaves the view. */
export function moveCamera(
  { x, y, scale }: Camera,
  { factor = 1, aroundX = 0, aroundY = 0, byX = 0, byY = 0 }: Move,
  scene: Size,
  fitScale: number,
): Camera {
  const next = clamp(scale * factor, fitScale * 0.7, LARGEST_SCALE);
  return {
    x: clamp(x + aroundX / scale - (aroundX + byX) / next, 0, scene.width),
    y: clamp(y + aroundY / scale - (aroundY + byY) / next, 0, scene.height),
    scale: next,
  };
}

export type Move = Partial<Record<"factor" | "aroundX" | "aroundY" | "byX" | "byY", number>>;
