// Implements the functions that index.d.ts declares, on top of the engine for a browser or for Node.

import type { Engine } from "../engine/engine.ts";
import { EngineError } from "../engine/error.ts";
import type { Flags } from "../engine/protocol.ts";
import type { Report } from "../engine/wire.ts";
import type * as Contract from "./index.js";

export const SCENARIO_FILE = "scenario.hcl";

export class PlangroundError extends Error implements Contract.PlangroundError {
  override readonly name = "PlangroundError";
  readonly kind: "input" | "engine";
  readonly diagnostics: Contract.Diagnostic[];

  constructor(kind: "input" | "engine", message: string, diagnostics: Contract.Diagnostic[] = []) {
    super(message);
    this.kind = kind;
    this.diagnostics = diagnostics;
  }
}

export function createApi(engine: Engine): Omit<typeof Contract, "PlangroundError"> {
  return {
    async plan(files, options = {}) {
      checkOptions(options, { variant: TEXT });
      return parseReport(await withPublicErrors(engine.planReport(checkedCopy(files), options.variant ?? undefined)));
    },

    async compare(files, options = {}) {
      checkOptions(options, { seed: WHOLE_NUMBER });
      return parseReport(await withPublicErrors(engine.compareReport(checkedCopy(files), options.seed ?? undefined)));
    },

    async figure(files, options = {}) {
      checkOptions(options, FIGURE_OPTIONS);
      const [given, { seed, ...chosen }] = [checkedCopy(files), structuredClone(options)];
      const copy = seed == null ? given : await withFlags(engine, given, { seed });
      const { drawFigure } = await import("./figure.ts");

      const svg = await withPublicErrors(drawFigure(engine, copy, chosen));
      if (svg !== null) return svg;

      // A comparison has the errors in the form that the package documents.
      const { variants } = parseReport<Contract.Comparison>(await withPublicErrors(engine.compareReport(copy)));
      throw errorOf(variants.flatMap(({ applies }) => applies.flatMap(({ diagnostics }) => diagnostics)));
    },

    async encodeLink(files, options = {}) {
      const focusTypes = { atMs: WHOLE_NUMBER, variant: TEXT, selection: TEXT, apply: TEXT };
      checkOptions(options, { ...focusTypes, includeSecrets: FLAG_OR_LOCATIONS, allowDifferentRun: FLAG });

      const {
        atMs = null,
        variant = null,
        selection = null,
        apply = null,
        includeSecrets,
        allowDifferentRun,
      } = options;
      const choices = {
        includeAll: includeSecrets === true,
        included: Array.isArray(includeSecrets) ? [...includeSecrets] : [],
        allowDifferentRun: allowDifferentRun ?? false,
      };

      return withPublicErrors(engine.encodeLink(checkedCopy(files), { atMs, variant, selection, apply }, choices));
    },

    async decodeLink(link) {
      if (typeof link !== "string") throw new TypeError("The link must be a string.");
      const { files, focus } = await withPublicErrors(engine.decodeLink(link));
      const { atMs, variant, selection, apply } = focus;
      return { files, focus: { atMs, variant, selection, ...(apply !== null && { apply }) } };
    },
  };
}

/** Writes the effect of the flags into `scenario.hcl`. */
export async function withFlags(engine: Engine, files: Contract.Files, flags: Flags): Promise<Contract.Files> {
  return { ...files, [SCENARIO_FILE]: parseReport<string>(await withPublicErrors(engine.withFlags(files, flags))) };
}

interface OptionType {
  description: string;
  accepts(value: unknown): boolean;
}

const TEXT: OptionType = { description: "a string", accepts: (value) => typeof value === "string" };
const FLAG: OptionType = { description: "true or false", accepts: (value) => typeof value === "boolean" };
const FLAG_OR_LOCATIONS: OptionType = {
  description: 'true, false, or a list of locations such as ["terraform.tfvars:3"]',
  accepts: (value) => FLAG.accepts(value) || TEXTS.accepts(value),
};
const WHOLE_NUMBER: OptionType = {
  description: "a whole number, 0 or more",
  accepts: (value) => Number.isSafeInteger(value) && Number(value) >= 0,
};
const TEXTS: OptionType = {
  description: "a list of strings",
  accepts: (value) => Array.isArray(value) && value.every(TEXT.accepts),
};

const FIGURE_OPTIONS: Record<keyof Contract.FigureOptions, OptionType> = {
  variants: TEXTS,
  apply: TEXT,
  views: TEXTS,
  width: WHOLE_NUMBER,
  height: WHOLE_NUMBER,
  speed: { description: "a number above 0", accepts: (value) => Number.isFinite(value) && Number(value) > 0 },
  fromMs: WHOLE_NUMBER,
  toMs: WHOLE_NUMBER,
  theme: {
    description: '"auto", "light" or "dark"',
    accepts: (value) => value === "auto" || value === "light" || value === "dark",
  },
  title: TEXT,
  captions: FLAG,
  seed: WHOLE_NUMBER,
};

/**
 * Accepts a plain object, but not an array, a Map or a promise. Unlike a test of the prototype, this also works for
 * objects from another frame.
 */
function isRecord(value: unknown): boolean {
  return typeof value === "object" && value !== null && !(Symbol.iterator in value) && !("then" in value);
}

/** Unknown options are rejected, because a misspelt one would silently give the figures of a different run. */
function checkOptions(options: object, optionTypes: Record<string, OptionType>): void {
  const known = Object.keys(optionTypes).join(", ");
  if (!isRecord(options)) throw new TypeError(`The second argument must be an object. It takes: ${known}.`);

  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(optionTypes, name)) {
      throw new TypeError(`There is no option "${name}". This call takes: ${known}.`);
    }
    if (value != null && !optionTypes[name].accepts(value)) {
      throw new TypeError(`${name} must be ${optionTypes[name].description}.`);
    }
  }
}

/** Checks the files and copies them, because the call may have to wait its turn while the caller changes its object. */
function checkedCopy(files: Contract.Files): Contract.Files {
  if (!isRecord(files)) throw new TypeError('The files must be an object such as { "main.tf": "…" }.');
  for (const [name, content] of Object.entries(files)) {
    if (typeof content !== "string" && !(content instanceof Uint8Array)) {
      throw new TypeError(`The contents of ${name} must be a string or a Uint8Array.`);
    }
  }
  return { ...files };
}

/** Turns the engine's own errors into the `PlangroundError` that the package documents. */
async function withPublicErrors<Answer>(request: Promise<Answer>): Promise<Answer> {
  try {
    return await request;
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    throw new PlangroundError(error.kind === "refused" ? "input" : "engine", error.message);
  }
}

/** Gives the result in a report, or throws the errors that it has instead. */
function parseReport<Result>(report: Report): Result {
  if ("result" in report) return JSON.parse(report.result);
  throw errorOf(JSON.parse(report.diagnostics));
}

/** Its message describes the first of the errors. */
function errorOf(diagnostics: Contract.Diagnostic[]): PlangroundError {
  const [first, ...others] = diagnostics.filter(({ severity }) => severity === "error");
  const { range, summary, detail, hints } = first;
  const location = range ? `${range.filename}:${range.start.line}:${range.start.column}: ` : "";
  const more = others.length > 0 ? `(and ${others.length} more)` : "";
  const message = [`${location}${summary}.`, detail, ...hints, more].filter(Boolean).join(" ");
  return new PlangroundError("input", message, diagnostics);
}
