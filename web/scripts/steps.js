// Runs commands side by side, each as soon as those that it needs have passed.

import { spawn } from "node:child_process";
import { announce, root } from "./shell.js";

/**
 * @typedef {object} Step
 * @property {string} name
 * @property {string[]} command the program and its arguments
 * @property {Step[]} [needs] steps that must pass first
 *
 * @typedef {{ name: string, status: "passed" | "FAILED" | "skipped", seconds: number }} Result
 */

/**
 * The output is held back until the command ends, so that the lines of different steps do not mix.
 * @param {Step} step
 * @returns {Promise<Result>}
 */
async function execute({ name, command: [program = "", ...args] }) {
  console.log(`Started ${name}`);
  const started = Date.now();
  const child = spawn(program, args, { cwd: root, stdio: ["ignore", "pipe", "pipe"] });

  /** @type {Buffer[]} */
  const printed = [];
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => printed.push(chunk));
  child.on("error", (error) => printed.push(Buffer.from(`${error.message}\n`)));
  const exitStatus = await new Promise((resolve) => child.on("close", resolve));

  announce(name);
  process.stdout.write(Buffer.concat(printed));
  return { name, status: exitStatus === 0 ? "passed" : "FAILED", seconds: Math.round((Date.now() - started) / 1000) };
}

/**
 * Runs these steps, and the steps that they need. When more are ready than may run at once, the earlier in the list
 * goes first. A failure stops only the steps that need the failed one.
 * @param {Step[]} wanted
 * @param {number} mostAtOnce
 * @returns {Promise<Result[]>}
 */
export async function runSteps(wanted, mostAtOnce) {
  /** @type {(step: Step) => Step[]} */
  const withNeeds = (step) => [...(step.needs ?? []).flatMap(withNeeds), step];
  const waiting = new Set(wanted.flatMap(withNeeds));

  /** @type {Map<Step, Result>} */
  const results = new Map();
  /** @type {Map<Step, Promise<unknown>>} */
  const running = new Map();

  while (waiting.size + running.size > 0) {
    for (const step of waiting) {
      const needed = (step.needs ?? []).map((need) => results.get(need)?.status);
      if (needed.includes(undefined) || running.size >= mostAtOnce) continue;

      waiting.delete(step);
      if (needed.every((status) => status === "passed")) {
        const finished = execute(step).then((result) => {
          results.set(step, result);
          running.delete(step);
        });
        running.set(step, finished);
      } else {
        results.set(step, { name: step.name, status: "skipped", seconds: 0 });
      }
    }
    if (running.size > 0) await Promise.race(running.values());
  }
  return [...results.values()];
}
