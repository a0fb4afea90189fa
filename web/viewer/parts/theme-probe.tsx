// Notices a change of theme, so that the canvases can be painted again in the new colours.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { readPalette } from "../surface/palette.ts";
import type { Viewer } from "../viewer.ts";
import { useSize } from "./hooks.ts";

/**
 * An invisible element that keeps the viewer's palette up to date. However the theme is switched, the element's colour
 * changes through a CSS transition, and the end of that transition fires an event.
 */
export function ThemeProbe({ viewer }: { viewer: Viewer }): JSX.Element {
  const outer = useRef<HTMLSpanElement>(null);
  const inner = useRef<HTMLSpanElement>(null);

  const read = (): void => {
    if (!inner.current?.isConnected) return;
    const palette = readPalette(inner.current);
    if (JSON.stringify(palette) !== JSON.stringify(viewer.palette.peek())) viewer.palette.value = palette;
  };

  useLayoutEffect(read, []);
  // A hidden element has no transitions, so the palette is also read when the element is shown and gets a size.
  useSize(outer, read);

  return (
    <span ref={outer} class="pg-probe" onTransitionEnd={read}>
      <span ref={inner} />
    </span>
  );
}
