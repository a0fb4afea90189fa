// The `npx planground figure` command, which writes the animated SVG of a scenario.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { EngineError } from "../engine/error.ts";
import { createEngine } from "../engine/node.ts";
import { Failure } from "../scripts/shell.js";
import { createApi, PlangroundError } from "./api.ts";
import { OVERRIDE_FLAGS, OVERRIDES_HELP, type Overrides, readOverrides, withoutFlagFolders } from "./flags.ts";
import { readScenario } from "./folder.ts";
import type { FigureOptions } from "./index.js";

const HELP = `Writes an animated SVG of a scenario, which plays as a plain image.

Usage: npx planground figure [PATH] --out FILE.svg [OPTIONS]

  PATH             A scenario's folder, a link, a .planground file, or - for a link on standard input.
                   Default: this folder
  --out FILE       The file to write, or - for standard output
  --variant NAME   Show this variant. Repeat it for several. Default: all
  --apply NAME     Show only this apply of a story. Default: all in a row
  --views LIST     Some of graph,operations,timeline,charts,legend. Default: all but operations
  --width N        In pixels. Default: 840
  --height N       In pixels. Default: as much as the views need
  --speed N        Simulated seconds in each real one. Default: an apply takes about 12 seconds
  --from TIME      Start at this moment, such as 1m30s
  --to TIME        End at this moment
  --theme NAME     auto, light or dark. Default: auto, which follows the reader
  --title TEXT     Default: the scenario's title. An empty one leaves out the title bar
  --no-captions    Leave out the captions of lesson.md, and their pauses
  -h, --help       Show this text

${OVERRIDES_HELP}`;

const TEXT = { type: "string" } as const;
const FLAGS = {
  ...{ out: TEXT, apply: TEXT, views: TEXT, width: TEXT, height: TEXT, speed: TEXT },
  ...{ from: TEXT, to: TEXT, theme: TEXT, title: TEXT },
  ...OVERRIDE_FLAGS,
  "no-captions": { type: "boolean" },
  variant: { type: "string", multiple: true },
  help: { type: "boolean", short: "h" },
} as const;

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export async function figureCommand(args: string[]): Promise<void> {
  const { values, positionals, tokens } = parseArgs({ args, options: FLAGS, allowPositionals: true, tokens: true });
  if (values.help) return console.log(HELP);
  if (positionals.length > 1) throw new Failure(`A figure is of one scenario, so "${positionals[1]}" is one too many.`);

  const { out } = values;
  if (out === undefined) throw new Failure(`Say where to write the figure, as in --out figure.svg.\n\n${HELP}`);
  if (out !== "-" && !out.toLowerCase().endsWith(".svg")) {
    throw new Failure("This command writes SVG, so --out must end in .svg. The page's Export menu has GIF and video.");
  }

  const options = {
    variants: values.variant,
    apply: values.apply,
    views: values.views?.split(",").map((view) => view.trim()),
    width: numberOf("--width", values.width),
    height: numberOf("--height", values.height),
    speed: numberOf("--speed", values.speed),
    fromMs: timeOf("--from", values.from),
    toMs: timeOf("--to", values.to),
    theme: values.theme,
    title: values.title,
    captions: !values["no-captions"],
  } as FigureOptions;

  try {
    const [path = "."] = positionals;
    await writeFigure(path, readOverrides(values, tokens, path), out, options);
  } catch (error) {
    throw isUsersToFix(error) ? new Failure(withoutFlagFolders(error.message)) : error;
  }
}

async function writeFigure(
  path: string,
  overrides: Overrides | null,
  out: string,
  options: FigureOptions,
): Promise<void> {
  const engine = createEngine();
  const { files, notes } = await readScenario(engine, path, overrides);
  for (const note of notes) console.error(note);

  const svg = await createApi(engine)
    .figure(files, options)
    .catch((error: Error) => {
      // The flags are written into scenario.hcl by now, so its lines are no longer those of the user's file.
      if (overrides) error.message = error.message.replace(/^scenario\.hcl:\d+:\d+:/, "A flag or scenario.hcl:");
      throw error;
    });
  if (out === "-") return void process.stdout.write(svg);

  mkdirSync(dirname(out), { recursive: true });
  writeFileSync(out, svg);
  console.error(`Wrote ${out} (${Math.ceil(Buffer.byteLength(svg) / 1000)} kB).`);
}

/** The API reports an option of the wrong form as a `TypeError`, and Node names the system call that a file refused. */
function isUsersToFix(error: unknown): error is Error {
  const isKnown = [PlangroundError, EngineError, TypeError].some((kind) => error instanceof kind);
  return isKnown || (error instanceof Error && "syscall" in error);
}

function numberOf(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^\d+(\.\d+)?$/.test(text)) throw new Failure(`${flag} takes a number, and "${text}" is not one.`);
  return Number(text);
}

function timeOf(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?)(ms|s|m|h)/gy)];
  if (text !== "0" && (text === "" || parts.map(([part]) => part).join("") !== text)) {
    throw new Failure(`${flag} takes a time such as 90s or 1m30s, and "${text}" is not one.`);
  }
  return Math.round(parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit], 0));
}
