// Checks that each figure in the tables of docs/limits.md is the value of the constant that its row names.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const UNITS = { "": 1, MB: 2 ** 20, years: 365 * 24 * 3_600_000 };

const page = readFileSync("docs/limits.md", "utf8");
const rows = [...page.matchAll(/\| ([\d,]+) ?(\w*) \| `(\w+)` \|$/gm)].map(([, number, unit, name]) => ({
  name,
  documented: Number(number.replaceAll(",", "")) * UNITS[unit],
}));

const source = ["crate", "web/page"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)))
  .filter((path) => /\.(rs|ts)$/.test(path))
  .map((path) => readFileSync(path, "utf8"))
  .join("\n");

/** The value of every constant of this name, in Rust or in TypeScript. */
function valuesOf(name) {
  const declarations = source.matchAll(new RegExp(`const ${name}\\b[^=]*= (.*);$`, "gm"));
  return [...declarations].map(([, written]) => {
    const arithmetic = written.replace(/(\d+) << (\d+)/, "$1 * 2 ** $2").replace("MEGABYTE", "2 ** 20");
    return new Function(`return ${arithmetic}`)();
  });
}

test.for(rows)("docs/limits.md has the value of $name", ({ name, documented }) => {
  expect(valuesOf(name)).toEqual([documented]);
});

test("every row that names a constant is checked", () => {
  expect(rows).toHaveLength(page.match(/`[A-Z_]+` \|$/gm).length);
});
