/** A graph's two canvases, each painted only when what it shows has changed. */

import { type ReadonlySignal, useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Lane } from "../../engine/wire.ts";
import type { Size } from "../layout/types.ts";
import { usePainting } from "../parts/hooks.ts";
import { lastEventAt } from "../readings.ts";
import { steady } from "../steady.ts";
import type { Viewer } from "../viewer.ts";
import { visibleRect } from "./camera.ts";
import { drawActivity } from "./draw-activity.ts";
import { drawStructure } from "./draw-structure.ts";
import { isSameEmphasis } from "./emphasis.ts";
import type { Stage } from "./stage.ts";

type Layer = ReturnType<typeof usePainting>;

/** The canvas for what stands still, and the one for what time changes. */
export function useLayers(viewer: Viewer, index: number, size: ReadonlySignal<Size>): [Layer, Layer] {
  const { graph, clock } = viewer;
  const lane = useComputed(() => viewer.run.value?.lanes[index]);
  const moment = useComputed(() => lane.value && lastEventAt(lane.value, clock.time.value));
  // Most settings change only the times, and a big graph's edges are slow to draw again.
  const { plannedLane, emphasis } = useMemo(
    () => ({
      plannedLane: steady(
        () => lane.value,
        (old, fresh) => !graph.unfolded.value && hasSameActions(old, fresh),
      ),
      emphasis: steady(() => graph.emphasis.value[index], isSameEmphasis),
    }),
    [],
  );

  const useLayer = (shown: ReadonlySignal<Lane | undefined>, draw: (stage: Stage) => void): Layer =>
    usePainting(viewer, size, (surface, palette, viewport) => {
      const lane = shown.value;
      if (!lane) return;
      const camera = graph.cameraIn(index);
      const [{ scale }, view, scene] = [camera, visibleRect(camera, viewport), graph.scenes.value[index]];
      surface.place({ x: -view.x * scale, y: -view.y * scale, scale }, () =>
        draw({ surface, palette, scene, lane, emphasis: emphasis.value, view, scale }),
      );
    });
  const structure = useLayer(plannedLane, drawStructure);
  const activity = useLayer(lane, (stage) => {
    const showsProgress = drawActivity(stage, clock.time.peek());
    // Reading it subscribes to it.
    void (showsProgress ? clock.time : moment).value;
  });
  return [structure, activity];
}

function hasSameActions(old: Lane | undefined, fresh: Lane | undefined): boolean {
  if (!old || !fresh) return false;
  const [before, after] = [old.cells.action, fresh.cells.action];
  return before.length === after.length && before.every((action, cell) => action === after[cell]);
}
