import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** @param {string} path */
const recordingOf = (path) => path.replace(/\.case$/, ".json");

/**
 * @param {string} name A script in tests/conformance.
 * @param {string} path The case.
 * @param {Record<string, string>} [variables] Added to the environment.
 */
function runScript(name, path, variables) {
  const script = fileURLToPath(new URL(`../conformance/${name}`, import.meta.url));
  const env = { ...process.env, ...variables };
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, path], { encoding: "utf8", env });
  return { succeeded: status === 0, output: `${stdout}${stderr}`.trim() };
}

/**
 * Writes a case and records it, unless the same text is already there with its recording.
 * @param {string} path
 * @param {string} text
 * @returns {string | null} Why it could not be recorded.
 */
export function record(path, text) {
  if (existsSync(path) && existsSync(recordingOf(path)) && readFileSync(path, "utf8") === text) return null;
  rmSync(recordingOf(path), { force: true });
  writeFileSync(path, text);
  const { succeeded, output } = runScript("record.js", resolve(path));
  return succeeded ? null : output;
}

/**
 * @param {string} binary
 * @param {string} path A recorded case.
 * @returns {string | null} The first place where the binary differs from the recording.
 */
export function difference(binary, path) {
  const { succeeded, output } = runScript("check.js", resolve(path), { PLANGROUND_BIN: resolve(binary) });
  if (succeeded) return null;
  const found = output.match(/^FAIL .*?\.case: (.*)/m);
  if (!found) throw new Error(`${path} could not be checked:\n${output}`);
  return found[1];
}

/**
 * The summaries of the errors with which the real tool refused to plan.
 * @param {string} path A recorded case.
 */
export function refusals(path) {
  /** @type {{errors?: {summary: string}[]}[]} */
  const steps = JSON.parse(readFileSync(recordingOf(path), "utf8"));
  return steps.flatMap(({ errors = [] }) => errors.map(({ summary }) => summary));
}
