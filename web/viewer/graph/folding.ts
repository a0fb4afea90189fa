import type { Picture } from "../../engine/wire.ts";

/** Modules start folded where showing their contents would take the graph past this many boxes. */
const COMFORTABLE_BOXES = 60;

/**
 * Whether each frame is folded: as the user chose, and otherwise as far as keeps the graph readable.
 * Outer modules open before inner ones, and small ones before large.
 */
export function foldedFrames(
  { frames, boxes }: Picture,
  shown: readonly number[],
  chosen: ReadonlyMap<string, boolean>,
): boolean[] {
  const root = frames.length;
  const contents: number[] = Array(root + 1).fill(0);
  for (const box of shown) contents[boxes[box].frame ?? root]++;
  for (let frame = root - 1; frame >= 0; frame--) {
    if (contents[frame] > 0) contents[frames[frame].parent ?? root]++;
  }
  const depth: number[] = [];
  for (const { parent } of frames) depth.push(parent === null ? 0 : depth[parent] + 1);

  const folded = frames.map(() => true);
  const order = frames.map((_, frame) => frame).sort((a, b) => depth[a] - depth[b] || contents[a] - contents[b]);
  let visible = contents[root];
  for (const frame of order) {
    const { parent } = frames[frame];
    const opened = visible + Math.max(0, contents[frame] - 1);
    if ((parent !== null && folded[parent]) || (opened > COMFORTABLE_BOXES && visible > 1)) continue;
    folded[frame] = false;
    visible = opened;
  }
  // Choices apply last, so that opening one module never closes another.
  return folded.map((fold, frame) => chosen.get(frames[frame].address) ?? fold);
}

/** The frames around a frame, and itself, outermost first. */
export function framesAround({ frames }: Picture, frame: number | null): number[] {
  const chain: number[] = [];
  for (let at = frame; at !== null; at = frames[at].parent) chain.push(at);
  return chain.reverse();
}
