import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { generateCase } from "./generate.js";
import { difference, record, refusals } from "./harness.js";
import { shrink } from "./shrink.js";

const USAGE = `usage: node tests/differential/run.js [--binary FILE] [--out FOLDER] [--shrink] CASES...

CASES are seeds (17), ranges of seeds (1-600) or .case files. See tests/differential/README.md.`;

/**
 * @param {string} selection
 * @returns {Generator<{name: string, text: string}>}
 */
function* casesIn(selection) {
  if (selection.endsWith(".case")) {
    yield { name: basename(selection, ".case"), text: readFileSync(selection, "utf8") };
    return;
  }
  const [, first, last = first] = selection.match(/^(\d{1,15})(?:-(\d{1,15}))?$/) ?? [];
  if (!first || Number(last) < Number(first)) throw new Error(`"${selection}" names no cases.\n${USAGE}`);
  for (let seed = Number(first); seed <= Number(last); seed++) {
    yield { name: `seed-${String(seed).padStart(4, "0")}`, text: generateCase(seed) };
  }
}

/**
 * A smaller case that still differs. A cut that gives the real tool a new error would change the subject, so it is
 * not taken.
 * @param {string} binary
 * @param {string} path
 */
function smallerFailure(binary, path) {
  const known = new Set(refusals(path));
  const scratch = mkdtempSync(join(tmpdir(), "planground-shrink-"));
  const trial = join(scratch, "trial.case");
  try {
    return shrink(
      readFileSync(path, "utf8"),
      (text) => !record(trial, text) && refusals(trial).every((e) => known.has(e)) && !!difference(binary, trial),
    );
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/**
 * @param {string} path
 * @param {string} text
 */
function mustRecord(path, text) {
  const problem = record(path, text);
  if (problem) throw new Error(`${path} could not be recorded:\n${problem}`);
}

/** @returns {number} How many cases differ. */
function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { binary: { type: "string" }, out: { type: "string" }, shrink: { type: "boolean" } },
  });
  const { binary = "target/debug/planground", out = "target/differential" } = values;
  if (positionals.length === 0) throw new Error(USAGE);
  if (!existsSync(binary)) throw new Error(`${binary} is not there. Run "cargo build", or name one with --binary.`);
  mkdirSync(out, { recursive: true });

  let [agreeing, differing] = [0, 0];
  for (const selection of positionals) {
    for (const { name, text } of casesIn(selection)) {
      const path = join(out, `${name}.case`);
      mustRecord(path, text);
      const found = difference(binary, path);
      if (!found) {
        agreeing += 1;
        continue;
      }
      differing += 1;
      console.log(`${path}: ${found}`);
      if (values.shrink) {
        const small = join(out, `${name}-shrunk.case`);
        mustRecord(small, smallerFailure(binary, path));
        console.log(`${small}: ${difference(binary, small)}`);
      }
    }
  }
  console.log(`${agreeing} agree, ${differing} differ`);
  return differing;
}

try {
  process.exitCode = main() > 0 ? 1 : 0;
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}
