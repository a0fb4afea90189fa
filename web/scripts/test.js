// npm test [-- STAGE...] [--quick]: every stage runs, even after one has failed, so that one run shows all faults.

import { join } from "node:path";
import { parseArgs } from "node:util";
import { ensureChromium } from "./browsers.js";
import { ensurePackages, runTool } from "./packages.js";
import { announce, executableName, Failure, main, run } from "./shell.js";
import { buildPages, buildSite } from "./site.js";
import { ensureRust, targetFolder } from "./toolchain.js";
import { buildWasm } from "./wasm.js";

/** @typedef {() => void | Promise<void>} Step */

/**
 * A step that several checks need. It runs once, and its failure is theirs.
 * @param {Step} step
 * @returns {Step}
 */
function shared(step) {
  /** @type {Promise<void> | undefined} */
  let outcome;
  return () => (outcome ??= Promise.resolve().then(step));
}

/**
 * @param {boolean} quick
 * @returns {{ stage: string, name: string, steps: Step[] }[]}
 */
function allChecks(quick) {
  /** @type {(...args: string[]) => () => void} */
  const cargo =
    (...args) =>
    () =>
      run("cargo", args);
  /** @type {(name: string, program: string, ...args: string[]) => () => void} */
  const tool =
    (name, program, ...args) =>
    () =>
      runTool(name, program, args);

  const wasm = shared(() => buildWasm({ quick }));
  const binary = shared(() => {
    run("cargo", ["build", "--workspace", "--all-targets"]);
    process.env.PLANGROUND_BIN = join(targetFolder(), "debug", executableName("planground"));
  });
  const site = shared(buildSite);
  const pages = () => buildPages("/some/sub-path/");
  const clippy = cargo("clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings");
  const playwright = tool("@playwright/test", "playwright", "test");
  return [
    { stage: "lint", name: "rustfmt", steps: [cargo("fmt", "--all", "--check")] },
    { stage: "lint", name: "Biome", steps: [tool("@biomejs/biome", "biome", "check", "--error-on-warnings")] },
    { stage: "lint", name: "clippy", steps: [clippy] },
    { stage: "lint", name: "tsc", steps: [wasm, tool("typescript", "tsc")] },
    { stage: "rust", name: "cargo test", steps: [cargo("test", "--workspace", "--no-fail-fast")] },
    { stage: "node", name: "vitest", steps: [binary, wasm, site, tool("vitest", "vitest", "run")] },
    { stage: "browser", name: "VitePress", steps: [wasm, site, pages] },
    { stage: "browser", name: "Playwright", steps: [binary, wasm, site, playwright] },
  ];
}

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { quick: { type: "boolean", default: false } },
    allowPositionals: true,
  });
  const all = allChecks(values.quick);
  const known = [...new Set(all.map((check) => check.stage))];
  const stages = positionals.length > 0 ? positionals : known;
  const unknown = stages.find((stage) => !known.includes(stage));
  if (unknown) throw new Failure(`There is no stage "${unknown}". The stages are: ${known.join(", ")}.`);

  ensurePackages();
  ensureRust({ linters: stages.includes("lint") });
  if (stages.includes("browser")) await ensureChromium();

  const results = [];
  for (const { name, steps } of all.filter((check) => stages.includes(check.stage))) {
    announce(name);
    const started = Date.now();
    let passed = true;
    try {
      for (const step of steps) await step();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      console.error(error.message);
      passed = false;
    }
    results.push({ name, passed, seconds: Math.round((Date.now() - started) / 1000) });
  }

  announce("Results");
  for (const { name, passed, seconds } of results)
    console.log(`${passed ? "passed" : "FAILED"}  ${name} (${seconds} s)`);
  if (results.some((result) => !result.passed)) process.exitCode = 1;
});
