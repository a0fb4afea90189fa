// Hooks that keep canvases and fast-changing elements up to date without rendering their components again.

import { batch, effect, type ReadonlySignal, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Size } from "../layout/types.ts";
import { canvasSurface } from "../surface/canvas.ts";
import type { Palette } from "../surface/palette.ts";
import type { Surface } from "../surface/surface.ts";
import type { Viewer } from "../viewer.ts";

/** The size of an element's contents, kept up to date. It is zero until measured. */
export function useSize(element: RefObject<HTMLElement | null>, onResize?: (size: Size) => void): ReadonlySignal<Size> {
  const size = useSignal<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      batch(() => {
        size.value = { width: contentRect.width, height: contentRect.height };
        onResize?.(size.peek());
      }),
    );

    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);

  return size;
}

/** Runs `update` now and whenever a signal that it read changes, at once and without rendering the component. */
function useImmediateEffect(update: () => void): void {
  useLayoutEffect(() => effect(update), []);
}

/**
 * Calls `write` with the value of `read` whenever a signal that `read` uses changes. The write is put off until the
 * canvases have been painted, because drawing text makes the browser lay out whatever has changed in the page.
 */
export function useBinding<Value>(read: () => Value, write: (value: Value) => void): void {
  useImmediateEffect(() => {
    const value = read();
    queueMicrotask(() => write(value));
  });
}

/** A canvas that is painted again whenever a signal that `paint` read changes, and at no other time. */
export function usePainting(
  viewer: Viewer,
  size: ReadonlySignal<Size>,
  paint: (surface: Surface, palette: Palette, size: Size) => void,
): RefObject<HTMLCanvasElement | null> {
  const canvas = useRef<HTMLCanvasElement>(null);
  useImmediateEffect(() => {
    const palette = viewer.palette.value;
    if (size.value.width < 1 || size.value.height < 1 || !palette || !canvas.current) return;
    paint(canvasSurface(canvas.current, size.value, Math.min(devicePixelRatio, 2), palette), palette, size.value);
  });
  return canvas;
}
