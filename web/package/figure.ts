// Runs a scenario and draws its animated SVG. The package loads this at the first call of `figure`.

import type { Engine } from "../engine/engine.ts";
import { EngineError } from "../engine/error.ts";
import type { Run } from "../engine/session.ts";
import { animatedSvg } from "../viewer/figure/animated-svg.ts";
import { composeFigure } from "../viewer/figure/figure.ts";
import { FigureError } from "../viewer/figure/options.ts";
import { runsOfStory } from "../viewer/figure/story.ts";
import type { FigureOptions, Files } from "./index.js";

/** Gives null if the files have errors. Options that do not suit the run are refused with an `EngineError`. */
export async function drawFigure(engine: Engine, files: Files, options: FigureOptions): Promise<string | null> {
  const { apply, theme, ...others } = options;
  const session = engine.open();
  try {
    const runs = await runsOfStory(session, files);
    if (!runs) return null;
    const chosen = apply == null ? runs : [runs[positionOf(apply, runs[0], options.variants)]];
    return await animatedSvg(composeFigure(chosen, others), theme ?? "auto");
  } catch (error) {
    throw error instanceof FigureError ? new EngineError("refused", error.message) : error;
  } finally {
    session.close();
  }
}

/** Variants may have an apply of one name at different positions. The first of the chosen ones that has it decides. */
function positionOf(apply: string, { story }: Run, variants: readonly string[] | undefined): number {
  const chosen = (variants ?? []).flatMap((name) => story.variants.filter(({ variant }) => variant === name));
  const stories = chosen.length > 0 ? chosen : story.variants;
  const positions = stories.map(({ chapters }) => chapters.findIndex(({ name }) => name === apply));
  const position = positions.find((each) => each >= 0);
  if (position !== undefined) return position;

  const names = new Set(stories.flatMap(({ chapters }) => chapters.flatMap(({ name }) => name ?? [])));
  const advice = names.size > 0 ? `Choose from: ${[...names].join(", ")}.` : "There are no apply blocks.";
  throw new FigureError(`There is no apply "${apply}". ${advice}`);
}
