// npm run conformance -- [--checkouts FOLDER] FILE_OR_FOLDER...: checks cases wherever they lie, a line for each failure.

import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { Failure, main, run } from "../../web/scripts/shell.js";
import { checksIn } from "./runner/checks.js";
import { moduleChecksIn } from "./runner/modules.js";

await main(async () => {
  const { values, positionals } = parseArgs({ options: { checkouts: { type: "string" } }, allowPositionals: true });
  const missing = positionals.find((path) => !existsSync(path));
  if (missing) throw new Failure(`There is no file or folder ${missing}.`);
  const { checkouts } = values;
  const checks = positionals.flatMap((path) => (checkouts ? moduleChecksIn(path, checkouts) : checksIn(path)));
  if (checks.length === 0) throw new Failure("No cases. Name some: npm run conformance -- tests/conformance/plans");
  if (!process.env.PLANGROUND_BIN) run("cargo", ["build", "--quiet"]);

  let failed = 0;
  const queue = checks.values();
  const work = async () => {
    for (const { name, run } of queue) {
      await run().catch((error) => {
        console.log(`FAIL ${name}: ${error.message}`.replaceAll("\n", " ").slice(0, 400));
        failed += 1;
      });
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  console.log(`${checks.length - failed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
});
