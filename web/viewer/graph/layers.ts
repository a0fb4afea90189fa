// A graph's two canvases. Each is painted again only when what it shows has changed.

import { type ReadonlySignal, useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Lane } from "../../engine/wire.ts";
import type { Size } from "../layout/types.ts";
import { usePainting } from "../parts/hooks.ts";
import { lastEventAt } from "../readings.ts";
import { stableComputed } from "../stable-computed.ts";
import type { Viewer } from "../viewer.ts";
import { visibleRect } from "./camera.ts";
import type { GraphContext } from "./context.ts";
import { drawActivity } from "./draw-activity.ts";
import { drawStructure } from "./draw-structure.ts";
import { isSameEmphasis } from "./emphasis.ts";

type Layer = ReturnType<typeof usePainting>;

/** Gives the canvas for what stays the same, and the canvas for what changes with time. */
export function useLayers(viewer: Viewer, index: number, size: ReadonlySignal<Size>): [Layer, Layer] {
  const { graph, clock } = viewer;
  const lane = useComputed(() => viewer.run.value?.lanes[index]);
  const lastEvent = useComputed(() => lane.value && lastEventAt(lane.value, clock.time.value));

  // Most settings change only the times, and a large graph's edges are slow to draw. So the structure keeps using the
  // old lane for as long as its actions are the same.
  const { plannedLane, emphasis } = useMemo(
    () => ({
      plannedLane: stableComputed(
        () => lane.value,
        (old, fresh) => !graph.showsOperations.value && hasSameActions(old, fresh),
      ),
      emphasis: stableComputed(() => graph.emphasis.value[index], isSameEmphasis),
    }),
    [],
  );

  const useLayer = (shown: ReadonlySignal<Lane | undefined>, draw: (context: GraphContext) => void): Layer =>
    usePainting(viewer, size, (surface, palette, viewport) => {
      const lane = shown.value;
      if (!lane) return;

      const camera = graph.cameraIn(index);
      const { scale } = camera;
      const view = visibleRect(camera, viewport);
      const scene = graph.scenes.value[index];

      surface.place({ x: -view.x * scale, y: -view.y * scale, scale }, () =>
        draw({ surface, palette, scene, lane, emphasis: emphasis.value, view, scale }),
      );
    });

  const structure = useLayer(plannedLane, drawStructure);
  const activity = useLayer(lane, (context) => {
    const showsProgress = drawActivity(context, clock.time.peek());
    // Reading a signal subscribes to it. Without progress to show, the canvas is painted only at the next event.
    void (showsProgress ? clock.time : lastEvent).value;
  });

  return [structure, activity];
}

function hasSameActions(old: Lane | undefined, fresh: Lane | undefined): boolean {
  if (!old || !fresh) return false;
  const before = old.cells.action;
  const after = fresh.cells.action;
  return before.length === after.length && before.every((action, cell) => action === after[cell]);
}
