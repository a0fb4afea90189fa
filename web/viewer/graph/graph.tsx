// The component that shows one lane's graph, and connects it to the pointer and the keyboard.

import { useComputed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Run } from "../../engine/session.ts";
import { CaptionRing } from "../captions/ring.tsx";
import { captionOf, captionOfFolded } from "../parts/caption.ts";
import { useSize } from "../parts/hooks.ts";
import { Tooltip } from "../parts/tooltip.tsx";
import type { LaneProps } from "../viewer.ts";
import { listenForGestures } from "./gestures.ts";
import { type Hit, hitAt } from "./hit.ts";
import { GRAPH_KEYS, handleGraphKey, toggleOpen } from "./keys.ts";
import { useLayers } from "./layers.ts";
import { isFolded } from "./scene.ts";

/** It has two canvases: one for what stays the same, and one over it for what changes with time. */
export function Graph({ viewer, index }: LaneProps): JSX.Element {
  const { graph } = viewer;
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element, (measured) => graph.resize(measured));
  const hovered = useSignal<{ hit: Hit; run: Run | null; x: number; y: number } | null>(null);

  const tip = useComputed(() => {
    // A subject is an index, which means nothing in another run.
    if (!hovered.value || hovered.value.run !== viewer.run.value) return null;
    const { node, subject } = hovered.value.hit;
    if (node && isFolded(node)) return { ...hovered.value, ...captionOfFolded(node) };
    return subject && { ...hovered.value, ...captionOf(viewer, index, subject, viewer.clock.time.value) };
  });

  const [structure, activity] = useLayers(viewer, index, size);

  useLayoutEffect(() => {
    if (!element.current) return;

    const hit = (x: number, y: number): Hit | null => {
      const camera = graph.cameraIn(index);
      const [sceneX, sceneY] = [camera.x + x / camera.scale, camera.y + y / camera.scale];
      return hitAt(graph.scenes.peek()[index], index, sceneX, sceneY, camera.scale);
    };

    // The first tap of a double tap can open a box or Why?, and so put something else under the pointer.
    let tapped: Hit | null = null;
    return listenForGestures(element.current, {
      move: (move) => graph.move(move),
      tap(x, y) {
        tapped = hit(x, y);
        hovered.value = null;
        if (tapped?.node && isFolded(tapped.node)) graph.open(tapped.node);
        else viewer.select(tapped?.subject ?? null, index);
      },
      doubleTap(x, y) {
        if (tapped?.node && isFolded(tapped.node)) return;
        if (!toggleOpen(viewer, tapped?.node)) graph.move({ factor: 2, aroundX: x, aroundY: y });
      },
      hover(point) {
        const found = point && hit(point.x, point.y);
        const { width, height } = size.peek();
        hovered.value = found && {
          hit: found,
          run: viewer.run.peek(),
          x: point.x + width / 2,
          y: point.y + height / 2,
        };
      },
    });
  }, [viewer, index]);

  return (
    <div
      ref={element}
      class="pg-graph"
      role="application"
      aria-roledescription="graph"
      aria-label={`Graph of ${viewer.run.value?.lanes[index]?.name}. ${GRAPH_KEYS}`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it has keys of its own
      tabIndex={0}
      onKeyDown={(event) => handleGraphKey(viewer, index, event) && event.preventDefault()}
    >
      <canvas ref={structure} />
      <canvas ref={activity} />
      <CaptionRing viewer={viewer} index={index} within={size} />
      <Tooltip tip={tip} within={size} />
    </div>
  );
}
