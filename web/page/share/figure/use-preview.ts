// Keeps the animated SVG of a figure up to date with the choices in the dialog.

import { useEffect, useState } from "preact/hooks";
import type { Run } from "../../../engine";
import { animatedSvg } from "../../../viewer/figure/animated-svg";
import { composeFigure, type Figure } from "../../../viewer/figure/figure";
import type { FigureOptions, FigureTheme } from "../../../viewer/figure/options";
import { messageOf } from "../../../workbench/workspace/runner";
import { pacer } from "./pace";

/** While a slider moves, the figure is made again only once it has rested this long. */
const REST_MS = 120;

export interface Preview {
  figure: Figure;
  svg: Blob;
  url: string;
}

/**
 * The last preview stays until the next one is ready. `isCurrent` says whether it is of the present choices. `runs` are
 * applies of one and the same story, and are undefined while they are being made.
 */
export function usePreview(
  runs: readonly Run[] | undefined,
  options: FigureOptions,
  theme: FigureTheme,
): { preview?: Preview; error?: string; isCurrent: boolean } {
  const key = JSON.stringify([runs?.map(({ story }) => story.position), options, theme]);
  const [made, setMade] = useState<{ key?: string; preview?: Preview; error?: string }>({});
  const { preview, error } = made;

  useEffect(() => {
    if (!runs) return;
    const work = new AbortController();
    const make = async (): Promise<void> => {
      try {
        const figure = composeFigure(runs, options);
        const svg = new Blob([await animatedSvg(figure, theme, pacer(work.signal))], { type: "image/svg+xml" });
        setMade({ key, preview: { figure, svg, url: URL.createObjectURL(svg) } });
      } catch (problem) {
        if (!work.signal.aborted) setMade({ key, error: messageOf(problem) });
      }
    };

    const timer = setTimeout(make, REST_MS);
    return () => {
      clearTimeout(timer);
      work.abort();
    };
  }, [key]);

  useEffect(() => () => preview && URL.revokeObjectURL(preview.url), [preview]);
  return { preview, error, isCurrent: made.key === key };
}
