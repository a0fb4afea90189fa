// Holds planground to the recorded and the calculated results. A check rejects with what differs.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Case, expressionConfiguration, inScratchFolder, readExpressions, recordingOf, writeFile } from "./cases.js";
import { checkCommands } from "./commands.js";
import { firstDifference, parse, parseLines, stringify } from "./json.js";
import { planground } from "./programs.js";
import { checkSecrets } from "./secrets.js";
import { summarizeErrors, summarizeGraph, summarizePlan, summarizeResult, summarizeState } from "./summaries.js";

/** The sensitive value in the imported plans. */
const SECRET = "hunter2-not-a-real-secret";

/** @type {Record<string, (a: any, b: any) => boolean>} */
const COMPARISONS = {
  "==": (a, b) => firstDifference(b, a) === undefined,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
};

/** @param {string} path */
export function readJson(path) {
  return parse(readFileSync(path, "utf8"));
}

/**
 * @param {unknown} expected
 * @param {unknown} actual
 * @param {string} where
 */
export function requireSame(expected, actual, where) {
  const difference = firstDifference(expected, actual, where);
  if (difference) throw new Error(difference);
}

/**
 * What a command prints, which must succeed.
 * @param {string} folder
 * @param {string[]} args
 */
export async function result(folder, ...args) {
  const { succeeded, output } = await planground(folder, ...args);
  if (!succeeded) throw new Error(`${args[0]} refused with ${stringify(summarizeErrors(parse(output).diagnostics))}`);
  return parse(output);
}

/**
 * Plans and applies, keeping the state in the folder for the next step.
 * @param {string} folder
 * @param {string[]} flags
 * @returns {Promise<Record<string, any>>}
 */
export async function observeStep(folder, flags) {
  const state = join(folder, "simulated.json");
  const args = existsSync(state) ? [...flags, "--state", state] : flags;
  const plan = await planground(folder, "plan", ...args);
  if (!plan.succeeded) return { errors: summarizeErrors(parse(plan.output).diagnostics) };
  const order = summarizeGraph(await result(folder, "graph", ...args));
  const { succeeded } = await planground(folder, "apply", ...args, "--state-out", state);
  return { ...summarizePlan(parse(plan.output)), order, applied: { succeeded, ...summarizeState(readJson(state)) } };
}

/**
 * An error's wording is planground's own, but it must be at one of Terraform's places.
 * @param {Record<string, any>} expected
 * @param {Record<string, any>} actual
 * @param {string} where
 */
export function requireSameStep(expected, actual, where) {
  if (!actual.errors) return requireSame(expected, actual, where);
  const [wanted, found] = [expected, actual].map(({ errors = [] }) => errors.map((/** @type {any} */ { at }) => at));
  if (found.some((/** @type {string} */ place) => wanted.includes(place) || wanted.includes(""))) return;
  const what = expected.errors ? `an error at ${wanted.join(" or ")}` : "a plan";
  throw new Error(`${where}: expected ${what}, got ${stringify(actual.errors)}`);
}

/** @param {string} path */
function checkPlan(path) {
  const written = Case.read(path);
  const recorded = readJson(recordingOf(path));
  requireSame(recorded.length, written.steps().length, "steps recorded");
  const dialect = written.all("oracle").includes("tofu") ? ["--dialect", "opentofu"] : [];
  return inScratchFolder(async (folder) => {
    for (const [index, flags] of written.steps().entries()) {
      written.write(folder, index + 1);
      requireSameStep(recorded[index], await observeStep(folder, [...flags, ...dialect]), `step ${index + 1}`);
    }
  });
}

/** @param {{ expression: string, error?: string, value?: unknown, type?: unknown } | undefined} recorded */
function checkExpression(recorded) {
  if (!recorded) throw new Error("It has not been recorded.");
  const { expression, error, value, type } = recorded;
  return inScratchFolder(async (folder) => {
    writeFile(join(folder, "main.tf"), expressionConfiguration(expression));
    if (error === undefined) return requireSame({ value, type }, summarizeResult(await result(folder, "plan")), "");
    const { succeeded, output } = await planground(folder, "plan");
    if (succeeded || summarizeErrors(parse(output).diagnostics).length === 0) {
      throw new Error(`accepted, but should fail with: ${error}`);
    }
  });
}

/** @param {string} path */
function checkSimulation(path) {
  const written = Case.read(path);
  if (written.all("expect").length === 0) throw new Error("It has no expect: line.");
  return inScratchFolder(async (folder) => {
    written.write(folder);
    /** @type {{ variants: Record<string, any>[] }} */
    const compared = await result(folder, "compare");
    if (stringify(compared) !== stringify(await result(folder, "compare"))) throw new Error("Two runs differ.");
    for (const expectation of written.all("expect")) {
      const [, name, field = "", comparison, wanted] = expectation.match(/^(\S+)\s+(\S+)\s+(\S+)\s+(.+)$/) ?? [];
      const variant = compared.variants.find((variant) => variant.name === name);
      const value = field.split(".").reduce((part, key) => part?.[key], variant);
      if (value == null || !COMPARISONS[comparison](value, parse(wanted))) {
        throw new Error(`expected ${expectation}, got ${stringify(value)}`);
      }
    }
  });
}

/**
 * A real plan and log give Terraform's order, or its times at other parallelisms, and keep no secret.
 * @param {string} source
 */
function checkImport(source) {
  return inScratchFolder(async (folder) => {
    const scenario = join(folder, "scenario");
    const configuration = existsSync(join(source, "main.tf")) ? ["--config", "."] : [];
    await result(source, "import", "plan.json", "--log", "apply.jsonl", ...configuration, "--out", scenario);
    const leak = filesIn(scenario).find((file) => readFileSync(file).includes(SECRET));
    if (leak) throw new Error(`${basename(leak)} holds a sensitive value.`);
    const order = join(source, "order.json");
    if (existsSync(order))
      return requireSame(readJson(order), summarizeGraph(await result(scenario, "graph")), "order");
    for (const [parallelism, measured] of Object.entries(readJson(join(source, "measured_ms.json")))) {
      const predicted = (await result(scenario, "compare", "--parallelism", parallelism)).variants[0].duration_ms;
      if (!(Math.abs(predicted - measured) <= measured / 10)) {
        throw new Error(`parallelism ${parallelism}: measured ${measured} ms, predicted ${predicted} ms`);
      }
    }
  });
}

/**
 * @param {string} path a file, or a folder
 * @returns {string[]}
 */
export function filesIn(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/**
 * Every check in a file, or anywhere below a folder.
 * @param {string} root
 * @returns {{ name: string, run: () => Promise<void> }[]}
 */
export function checksIn(root) {
  return filesIn(root).flatMap((path) => {
    const name = basename(path);
    if (name.endsWith(".case")) return { name, run: async () => checkPlan(path) };
    if (name.endsWith(".run")) return { name, run: async () => checkCommands(path) };
    if (name.endsWith(".secret")) return { name, run: async () => checkSecrets(path) };
    if (name.endsWith(".sim")) return { name, run: async () => checkSimulation(path) };
    if (name === "plan.json") return { name: basename(dirname(path)), run: async () => checkImport(dirname(path)) };
    if (!name.endsWith(".exprs")) return [];
    const recorded = existsSync(recordingOf(path)) ? parseLines(readFileSync(recordingOf(path), "utf8")) : [];
    return readExpressions(path).map((expression) => ({
      name: `${name}: ${expression}`,
      run: async () => checkExpression(recorded.find((entry) => entry.expression === expression)),
    }));
  });
}
