import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

/** Every constant in these is a limit. */
const LIMIT_FILES = ["lang", "planner", "scenario"].map((crate) => `crate/${crate}/src/limits.rs`);
const OTHER_FILES = [
  "crate/sim/src/scheduler/mod.rs",
  "crate/import/src/lib.rs",
  "crate/link/src/lib.rs",
  "crate/link/src/layout.rs",
  "crate/scenario/src/settings/convert.rs",
  "crate/tune/src/script/mod.rs",
  "crate/tune/src/sweep/mod.rs",
  "web/page/files/open.ts",
];
const UNITS = { "": 1, MB: 2 ** 20, years: 365 * 24 * 3_600_000 };

const constantsIn = (path) =>
  [...readFileSync(path, "utf8").matchAll(/^(pub )?const (\w+)(?:: \w+)? = (.*);$/gm)].map(
    ([, isPublic, name, written]) => ({
      name,
      written,
      isLimit: LIMIT_FILES.includes(path) || (isPublic && /^MAX_/.test(name)),
    }),
  );
const constants = [...LIMIT_FILES, ...OTHER_FILES].flatMap(constantsIn);

function evaluated(written) {
  const arithmetic = written.replace(/(\d+) << (\d+)/, "$1 * 2 ** $2").replace("MEGABYTE", "2 ** 20");
  return new Function(`return ${arithmetic}`)();
}

const rows = [...readFileSync("docs/limits.md", "utf8").matchAll(/\| ([\d,]+) ?(\w*) \| `(\w+)` \|$/gm)].map(
  ([, number, unit, name]) => [name, Number(number.replaceAll(",", "")) * UNITS[unit]],
);

test.each(rows)("docs/limits.md has the value of %s", (name, documented) => {
  expect(constants.filter((it) => it.name === name).map(({ written }) => evaluated(written))).toEqual([documented]);
});

test("docs/limits.md names every limit once", () => {
  const times = (name) => rows.filter(([documented]) => documented === name).length;
  expect(constants.filter(({ isLimit, name }) => isLimit && times(name) !== 1)).toEqual([]);
});
