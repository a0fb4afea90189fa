// The component that shows one lane's graph, and connects it to the pointer and the keyboard.

import { useComputed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Run } from "../../engine/session.ts";
import type { Subject } from "../../engine/wire.ts";
import { captionOf } from "../parts/caption.ts";
import { useSize } from "../parts/hooks.ts";
import { Tooltip } from "../parts/tooltip.tsx";
import type { LaneProps } from "../viewer.ts";
import { listenForGestures } from "./gestures.ts";
import { type Hit, hitAt } from "./hit.ts";
import { GRAPH_KEYS, handleGraphKey, toggleCollapsed } from "./keys.ts";
import { useLayers } from "./layers.ts";

/** It has two canvases: one for what stays the same, and one over it for what changes with time. */
export function Graph({ viewer, index }: LaneProps): JSX.Element {
  const { graph } = viewer;
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element, (measured) => graph.resize(measured));
  const hovered = useSignal<{ subject: Subject; run: Run | null; x: number; y: number } | null>(null);

  const tip = useComputed(() => {
    // A subject is an index, which means nothing in another run.
    if (!hovered.value || hovered.value.run !== viewer.run.value) return null;
    return { ...hovered.value, ...captionOf(viewer, index, hovered.value.subject, viewer.clock.time.value) };
  });

  const [structure, activity] = useLayers(viewer, index, size);

  useLayoutEffect(() => {
    if (!element.current) return;

    const hit = (x: number, y: number): Hit | null => {
      const camera = graph.cameraIn(index);
      return hitAt(graph.scenes.peek()[index], camera.x + x / camera.scale, camera.y + y / camera.scale, camera.scale);
    };

    return listenForGestures(element.current, {
      move: (move) => graph.move(move),
      tap: (x, y) => viewer.select(hit(x, y)?.subject ?? null, index),
      doubleTap(x, y) {
        hovered.value = null;
        if (!toggleCollapsed(viewer, hit(x, y)?.node)) graph.move({ factor: 2, aroundX: x, aroundY: y });
      },
      hover(point) {
        const subject = point && hit(point.x, point.y)?.subject;
        const { width, height } = size.peek();
        hovered.value = subject
          ? { subject, run: viewer.run.peek(), x: point.x + width / 2, y: point.y + height / 2 }
          : null;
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
      <Tooltip tip={tip} within={size} />
    </div>
  );
}
