// What must hold of any plan, tried on generated cases. No recording is needed.

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Case, inScratchFolder } from "../conformance/runner/cases.js";
import { observeStep, readJson } from "../conformance/runner/checks.js";
import { isObject, UNKNOWN } from "../conformance/runner/json.js";
import { generateCase } from "./generate.js";
import { Random } from "./random.js";

const seeds = Array.from({ length: Number(process.env.PLANGROUND_SEEDS ?? 30) }, (_, index) => 10_001 + index);

/** Plans and applies each step. `prepare` may rewrite the files first, and `inspect` looks at the result. */
function runCase(seed, { prepare, inspect }) {
  const written = new Case(generateCase(seed));
  const dialect = written.all("oracle").includes("tofu") ? ["--dialect", "opentofu"] : [];
  return inScratchFolder(async (folder) => {
    const steps = [];
    for (const [index, flags] of written.steps().entries()) {
      written.write(folder, index + 1);
      prepare?.(folder);
      steps.push(await observeStep(folder, [...flags, ...dialect]));
      await inspect?.({ folder, flags, dialect, step: steps.at(-1) });
    }
    return steps;
  });
}

/** Deals the blocks of each main.tf, in random order, into three other files. */
function shuffleBlocks(folder, random) {
  for (const name of readdirSync(folder, { recursive: true }).filter((path) => path.endsWith("main.tf"))) {
    const path = join(folder, name);
    const files = [[], [], []];
    for (const block of readFileSync(path, "utf8").split(/^(?=[a-z])/m)) {
      const file = random.pick(files);
      file.splice(random.between(0, file.length), 0, block);
    }
    rmSync(path);
    for (const [index, blocks] of files.entries()) writeFileSync(join(dirname(path), `${index}.tf`), blocks.join("\n"));
  }
}

/** `actual`, with every part that `planned` calls unknown marked so too. */
function hideUnknown(actual, planned) {
  if (planned === UNKNOWN) return UNKNOWN;
  if (Array.isArray(actual)) return actual.map((element, index) => hideUnknown(element, planned?.[index]));
  if (!isObject(actual)) return actual;
  return Object.fromEntries(Object.entries(actual).map(([name, part]) => [name, hideUnknown(part, planned?.[name])]));
}

/** The attributes of each current object in a state file, by address, as a plan writes them. */
function storedAttributes(state) {
  const plain = (name, value) => (/^(input|output|triggers_replace)$/.test(name) ? value.value : value);
  const entries = state.resources.flatMap(({ module, mode, type, name, instances }) =>
    instances
      .filter(({ deposed }) => !deposed)
      .map(({ index_key: key, attributes }) => [
        [module, mode === "data" && mode, type, name].filter(Boolean).join(".") +
          (key === undefined ? "" : `[${JSON.stringify(key)}]`),
        Object.fromEntries(Object.entries(attributes).map(([name, value]) => [name, value && plain(name, value)])),
      ]),
  );
  return Object.fromEntries(entries);
}

const isWhole = (flags) => !flags.some((flag) => /^-(target|exclude|destroy)/.test(flag));

test("what a plan calls known is what the apply stores, and planning again changes nothing", async () => {
  let checked = 0;
  const inspect = async ({ folder, flags, dialect, step }) => {
    if (!step.applied?.succeeded || !isWhole(flags)) return;
    const stored = storedAttributes(readJson(join(folder, "simulated.json")));
    for (const [address, { after }] of Object.entries(step.changes)) {
      for (const [name, planned] of Object.entries(after)) {
        expect(hideUnknown(stored[address][name], planned), `${address}.${name}`).toEqual(planned);
      }
    }
    const again = await observeStep(folder, dialect);
    expect(Object.values(again.changes).filter(({ actions }) => actions[0] !== "no-op")).toEqual([]);
    checked++;
  };
  for (const seed of seeds) await runCase(seed, { inspect });
  expect(checked).toBeGreaterThan(seeds.length);
});

test.concurrent.each(seeds)("the order of files and blocks does not matter in seed %i", async (seed) => {
  const random = new Random(seed);
  const shuffled = await runCase(seed, { prepare: (folder) => shuffleBlocks(folder, random) });
  const withoutPlaces = (steps) => steps.map((step) => (step.errors ? "refused" : step));
  expect(withoutPlaces(shuffled)).toEqual(withoutPlaces(await runCase(seed, {})));
});
