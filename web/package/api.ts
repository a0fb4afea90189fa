/** The functions of index.d.ts, over the engine of either platform. */

import type { Engine } from "../engine/engine.ts";
import { EngineError } from "../engine/error.ts";
import type { Report } from "../engine/protocol.ts";
import type * as Contract from "./index.js";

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
      return resultOf(await answerOf(engine.planReport(checked(files), options.variant ?? undefined)));
    },

    async compare(files, options = {}) {
      checkOptions(options, { seed: WHOLE_NUMBER });
      return resultOf(await answerOf(engine.compareReport(checked(files), options.seed ?? undefined)));
    },

    async encodeLink(files, options = {}) {
      const kinds = { atMs: WHOLE_NUMBER, variant: TEXT, selection: TEXT };
      checkOptions(options, { ...kinds, includeSecrets: FLAG_OR_PLACES, allowDifferentRun: FLAG });

      const { atMs = null, variant = null, selection = null, includeSecrets, allowDifferentRun } = options;
      const choices = {
        includeAll: includeSecrets === true,
        included: Array.isArray(includeSecrets) ? [...includeSecrets] : [],
        allowDifferentRun: allowDifferentRun ?? false,
      };
      return answerOf(engine.encodeLink(checked(files), { atMs, variant, selection }, choices));
    },

    async decodeLink(link) {
      if (typeof link !== "string") throw new TypeError("The link must be a string.");
      return answerOf(engine.decodeLink(link));
    },
  };
}

interface Kind {
  words: string;
  holds(value: unknown): boolean;
}

const TEXT: Kind = { words: "a string", holds: (value) => typeof value === "string" };
const FLAG: Kind = { words: "true or false", holds: (value) => typeof value === "boolean" };
const FLAG_OR_PLACES: Kind = {
  words: 'true, false, or a list of places such as ["terraform.tfvars:3"]',
  holds: (value) => FLAG.holds(value) || (Array.isArray(value) && value.every(TEXT.holds)),
};
const WHOLE_NUMBER: Kind = {
  words: "a whole number, 0 or more",
  holds: (value) => Number.isSafeInteger(value) && Number(value) >= 0,
};

/** Not an array or a Map. Unlike a test of the prototype, this holds for objects from another frame. */
function isRecord(value: unknown): boolean {
  return typeof value === "object" && value !== null && !(Symbol.iterator in value) && !("then" in value);
}

/** A misspelt option would otherwise give the figures of another run. */
function checkOptions(options: object, kinds: Record<string, Kind>): void {
  const known = Object.keys(kinds).join(", ");
  if (!isRecord(options)) throw new TypeError(`The second argument must be an object. It takes: ${known}.`);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(kinds, name)) throw new TypeError(`There is no option "${name}". This call takes: ${known}.`);
    if (value != null && !kinds[name].holds(value)) throw new TypeError(`${name} must be ${kinds[name].words}.`);
  }
}

/** A copy, since the call may wait its turn while the caller changes its object. */
function checked(files: Contract.Files): Contract.Files {
  if (!isRecord(files)) throw new TypeError('The files must be an object such as { "main.tf": "…" }.');
  for (const [name, content] of Object.entries(files)) {
    if (typeof content !== "string" && !(content instanceof Uint8Array)) {
      throw new TypeError(`The contents of ${name} must be a string or a Uint8Array.`);
    }
  }
  return { ...files };
}

async function answerOf<Answer>(request: Promise<Answer>): Promise<Answer> {
  try {
    return await request;
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    throw new PlangroundError(error.kind === "refused" ? "input" : "engine", error.message);
  }
}

function resultOf<Result>(report: Report): Result {
  if ("result" in report) return JSON.parse(report.result);
  const diagnostics: Contract.Diagnostic[] = JSON.parse(report.diagnostics);
  const [first, ...others] = diagnostics.filter(({ severity }) => severity === "error");
  const { range, summary, detail, hints } = first;
  const place = range ? `${range.filename}:${range.start.line}:${range.start.column}: ` : "";
  const more = others.length > 0 ? `(and ${others.length} more)` : "";
  const message = [`${place}${summary}.`, detail, ...hints, more].filter(Boolean).join(" ");
  throw new PlangroundError("input", message, diagnostics);
}
