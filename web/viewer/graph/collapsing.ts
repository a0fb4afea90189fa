// Decides which modules are drawn as frames around their contents, and which are collapsed into one box.

import type { Picture } from "../../engine/wire.ts";

/** A module starts collapsed if showing its contents would take the graph past this many boxes. */
const COMFORTABLE_BOXES = 60;

/**
 * Tells whether each frame is collapsed. `chosen` holds the user's own choices, by address. The other modules are
 * expanded for as long as the graph stays readable, outer ones before inner ones and small ones before large ones.
 */
export function collapsedFrames(
  { frames, boxes }: Picture,
  shownBoxes: readonly number[],
  chosen: ReadonlyMap<string, boolean>,
): boolean[] {
  // Count what lies directly in each frame. A frame comes after its parent, and the root takes one extra index.
  const root = frames.length;
  const childCount: number[] = Array(root + 1).fill(0);
  for (const box of shownBoxes) childCount[boxes[box].frame ?? root]++;

  for (let frame = root - 1; frame >= 0; frame--) {
    if (childCount[frame] > 0) childCount[frames[frame].parent ?? root]++;
  }

  const depth: number[] = [];
  for (const { parent } of frames) depth.push(parent === null ? 0 : depth[parent] + 1);
  const order = [...frames.keys()].sort((a, b) => depth[a] - depth[b] || childCount[a] - childCount[b]);

  const isCollapsed = frames.map(() => true);
  let boxCount = childCount[root];
  for (const frame of order) {
    const { parent } = frames[frame];
    if (parent !== null && isCollapsed[parent]) continue;

    // A module that is alone in the graph is expanded however large it is.
    const countIfExpanded = boxCount + Math.max(0, childCount[frame] - 1);
    if (countIfExpanded > COMFORTABLE_BOXES && boxCount > 1) continue;

    isCollapsed[frame] = false;
    boxCount = countIfExpanded;
  }

  // The user's choices apply last, so that expanding one module never collapses another.
  return isCollapsed.map((byDefault, frame) => chosen.get(frames[frame].address) ?? byDefault);
}

/** Gives a frame and the frames around it, outermost first. */
export function framesAround({ frames }: Picture, frame: number | null): number[] {
  const chain: number[] = [];
  for (let current = frame; current !== null; current = frames[current].parent) chain.push(current);
  return chain.reverse();
}
