// The ring around the box or the instance that a caption is about.

import type { ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import { emphasisOfAddress } from "../graph/emphasis.ts";
import { cellRect } from "../graph/scene.ts";
import type { Rect, Size } from "../layout/types.ts";
import type { LaneProps } from "../viewer.ts";

/** A smaller cell is hard to see, so the ring goes around its whole box. */
const MIN_CELL_SIZE = 8;

export function CaptionRing({
  viewer,
  index,
  within,
}: LaneProps & { within: ReadonlySignal<Size> }): JSX.Element | null {
  const caption = viewer.captions.current.value;
  if (!caption?.address) return null;

  const run = viewer.run.value;
  const [lane, scene] = [run?.lanes[index], viewer.graph.scenes.value[index]];
  if (!run || !lane || !scene || (caption.variant ?? lane.name) !== lane.name) return null;

  const { nodes, cell } = emphasisOfAddress(scene, run, index, caption.address);
  const [node] = nodes;
  if (node === undefined) return null;

  const { cells, grid } = scene.nodes[node];
  const nth = grid.isSummary || grid.size < MIN_CELL_SIZE || cells.length === 1 ? -1 : cells.indexOf(cell ?? -1);
  const box = scene.layout.rects[node];

  const camera = viewer.graph.cameraIn(index);
  const placed = ({ x, y, width, height }: Rect): Record<string, string> => ({
    left: `${(x - camera.x) * camera.scale + within.value.width / 2}px`,
    top: `${(y - camera.y) * camera.scale + within.value.height / 2}px`,
    width: `${width * camera.scale}px`,
    height: `${height * camera.scale}px`,
  });

  // The first element marks the whole box, which the caption's bubble must not cover.
  return (
    <div class="pg-caption-rings">
      <div class="pg-caption-box" style={placed(box)} />
      <div class="pg-caption-ring" style={placed(nth < 0 ? box : cellRect(grid, box, nth))} />
    </div>
  );
}
