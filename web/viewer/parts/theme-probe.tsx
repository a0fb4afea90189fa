import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { readPalette } from "../surface/palette.ts";
import type { Viewer } from "../viewer.ts";
import { useSize } from "./hooks.ts";

/**
 * Keeps the viewer's palette true to the theme in force here. However the theme is switched, the probe's colour
 * changes, and the end of its transition tells of it.
 */
export function ThemeProbe({ viewer }: { viewer: Viewer }): JSX.Element {
  const [outer, inner] = [useRef<HTMLSpanElement>(null), useRef<HTMLSpanElement>(null)];
  const read = (): void => {
    if (!inner.current?.isConnected) return;
    const palette = readPalette(inner.current);
    if (JSON.stringify(palette) !== JSON.stringify(viewer.palette.peek())) viewer.palette.value = palette;
  };
  useLayoutEffect(read, []);
  // Nothing hidden has transitions, so it looks again on being shown.
  useSize(outer, read);
  return (
    <span ref={outer} class="pg-probe" onTransitionEnd={read}>
      <span ref={inner} />
    </span>
  );
}
