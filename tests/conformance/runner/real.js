// Asks real Terraform or OpenTofu what it does with a case or an expression.

import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { Failure, findProgram } from "../../../web/scripts/shell.js";
import { expressionConfiguration, inScratchFolder, writeFile } from "./cases.js";
import { readJson } from "./checks.js";
import { parse, parseLines } from "./json.js";
import { runProgram } from "./programs.js";
import { directOrder, summarizeErrors, summarizePlan, summarizeResult, summarizeState } from "./summaries.js";

const NODE = String.raw`"\[root\] ((?:[^"\\]|\\.)*)"`;

/**
 * @param {string} tool
 * @param {string} folder
 */
function toolIn(tool, folder) {
  if (!findProgram(tool)) throw new Failure(`Recording needs ${tool} on PATH: see tests/conformance/README.md.`);
  const env = { CHECKPOINT_DISABLE: "1", TF_CLI_CONFIG_FILE: devNull };
  return (/** @type {string[]} */ ...args) => runProgram(tool, args, { cwd: folder, env });
}

/** @param {{ stdout: string, stderr: string }} failed */
function errorsOf({ stdout, stderr }) {
  const errors = summarizeErrors(parseLines(stdout).flatMap((event) => event.diagnostic ?? []));
  if (errors.length === 0) throw new Failure(`The plan failed without a diagnostic:\n${stdout}${stderr}`);
  return errors;
}

/**
 * Reads `graph -type=apply`, keeping the nodes that call a provider.
 * @param {string} dot
 * @param {ReturnType<typeof summarizePlan>["changes"]} changes
 */
function orderIn(dot, changes) {
  /** @type {[string, string][]} */
  const edges = [...dot.matchAll(new RegExp(`${NODE} -> ${NODE}`, "g"))].map(([, later, earlier]) => [
    JSON.parse(`"${earlier}"`),
    JSON.parse(`"${later}"`),
  ]);
  /** @type {Map<string, string>} */
  const operations = new Map();
  for (const node of edges.flat()) {
    const address = node.replace(/ \(destroy( deposed \w+)?\)$/, "");
    const action =
      address === node
        ? changes[node]?.actions.find((action) => ["create", "update", "read"].includes(action))
        : (changes[address] ?? changes[`${address} (deposed)`]) && "delete";
    if (action) operations.set(node, `${action} ${address}`);
  }
  return directOrder(operations, edges);
}

/**
 * Plans and applies, keeping the state in the folder for the next step.
 * @param {string} tool
 * @param {string} folder
 * @param {string[]} flags
 * @param {{ asText?: boolean, keep?: (plan: string, log: string) => void }} [output] For what the tool printed.
 */
export async function observeRealStep(tool, folder, flags, { asText, keep } = {}) {
  const run = toolIn(tool, folder);
  // With a plugin folder, init downloads no provider.
  const init = await run("init", "-input=false", "-no-color", `-plugin-dir=${process.env.TF_PLUGINS ?? folder}`);
  if (/Failed to query available provider/.test(init.stderr)) {
    throw new Failure(
      `${init.stderr}\nSet TF_PLUGINS to a folder that holds the provider: see tests/conformance/README.md.`,
    );
  }
  const planned = await run("plan", "-input=false", "-json", "-out=saved", ...flags);
  if (planned.stdout.includes("Module not installed")) {
    throw new Failure("init failed, which hides the real error. Start the case with a valid step.");
  }
  if (planned.status !== 0) return { errors: errorsOf(planned) };
  const shown = (await run("show", "-json", "saved")).stdout;
  const plan = summarizePlan(parse(shown));
  const order = orderIn((await run("graph", "-type=apply", "-plan=saved")).stdout, plan.changes);
  const { status, stdout, stderr } = await run("apply", ...(asText ? [] : ["-json"]), "saved");
  keep?.(shown, stdout + stderr);
  const succeeded = status === 0;
  const state = join(folder, "terraform.tfstate");
  return { ...plan, order, applied: { succeeded, ...summarizeState(existsSync(state) ? readJson(state) : {}) } };
}

/** @param {import("./cases.js").Case} written */
export function observeRealCase(written) {
  const [tool = "terraform"] = written.all("oracle");
  if (!["terraform", "tofu"].includes(tool)) throw new Failure(`The oracle is terraform or tofu, not "${tool}".`);
  if (written.steps().length === 0) throw new Failure("A case needs at least one step: line.");
  return inScratchFolder(async (folder) => {
    const steps = [];
    for (const [index, flags] of written.steps().entries()) {
      written.write(folder, index + 1);
      steps.push(await observeRealStep(tool, folder, flags));
    }
    return steps;
  });
}

/** @param {string} expression */
export function observeRealExpression(expression) {
  return inScratchFolder(async (folder) => {
    const run = toolIn("terraform", folder);
    writeFile(join(folder, "main.tf"), expressionConfiguration(expression));
    const planned = await run("plan", "-json", "-out=saved");
    if (planned.status !== 0) return { expression, error: errorsOf(planned)[0].summary };
    return { expression, ...summarizeResult(parse((await run("show", "-json", "saved")).stdout)) };
  });
}
