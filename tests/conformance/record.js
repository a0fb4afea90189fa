// npm run record -- FILE...: writes what real Terraform or OpenTofu does beside each .case, .exprs or .steps file.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Failure, main } from "../../web/scripts/shell.js";
import { Case, readExpressions, recordingOf } from "./runner/cases.js";
import { recordImport } from "./runner/imports.js";
import { maskDifferences, parse, stringify } from "./runner/json.js";
import { observeRealCase, observeRealExpression } from "./runner/real.js";

/** @param {string} path */
async function recordCase(path) {
  const written = Case.read(path);
  return stringify(maskDifferences(await observeRealCase(written), await observeRealCase(written)), 1);
}

/**
 * Expressions that are recorded already keep their lines.
 * @param {string} path
 */
async function recordExpressions(path) {
  const old = existsSync(recordingOf(path)) ? readFileSync(recordingOf(path), "utf8").split("\n").filter(Boolean) : [];
  const known = new Map(old.map((line) => [parse(line).expression, line]));
  const lines = [];
  for (const expression of readExpressions(path)) {
    lines.push(known.get(expression) ?? stringify(await observeRealExpression(expression)));
  }
  return lines.join("\n");
}

await main(async () => {
  const paths = process.argv.slice(2);
  if (paths.length === 0) throw new Failure("Usage: npm run record -- FILE.case FILE.exprs ...");
  for (const path of paths) {
    if (path.endsWith(".steps") && existsSync(path)) {
      console.log(`Recorded ${await recordImport(path)}`);
      continue;
    }
    if (recordingOf(path) === path || !existsSync(path))
      throw new Failure(`${path} is not a .case, .exprs or .steps file.`);
    writeFileSync(
      recordingOf(path),
      `${await (path.endsWith(".case") ? recordCase(path) : recordExpressions(path))}\n`,
    );
    console.log(`Recorded ${recordingOf(path)}`);
  }
});
