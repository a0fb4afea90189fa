// npm run limits [-- WORDS] [--only native|wasm]: the elapsed time and peak memory of each case, by GNU time.
// It first builds what it measures. PLANGROUND_BIN names another binary.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ensurePackages } from "../../web/scripts/packages.js";
import { Failure, findProgram, main, root, run } from "../../web/scripts/shell.js";
import { ensureRust } from "../../web/scripts/toolchain.js";
import { buildWasm } from "../../web/scripts/wasm.js";
import { inScratchFolder, writeFile } from "../conformance/runner/cases.js";
import { excessive } from "./excessive.js";
import { ordinary } from "./ordinary.js";
import { wide } from "./wide.js";

const COMMANDS = {
  native: [process.env.PLANGROUND_BIN ?? join(root, "target/release/planground"), "compare", "--json"],
  wasm: [process.execPath, fileURLToPath(new URL("./in-wasm.js", import.meta.url))],
};

/**
 * @param {string[]} command
 * @param {string | number} expected The summary or the detail of an error, or the operations completed.
 */
function measure(command, expected) {
  const time = findProgram("gtime", "time");
  if (!time) throw new Failure("GNU time is missing. Install the package time, or gnu-time.");
  const { stdout, stderr } = spawnSync(time, ["-f", "%e %M", ...command], { encoding: "utf8", maxBuffer: 1 << 28 });
  const [seconds, kilobytes] = (stderr.trim().split("\n").at(-1) ?? "").split(" ").map(Number);
  const fields = typeof expected === "string" ? ["summary", "detail"] : ["completed"];
  const compact = stdout.replaceAll('": ', '":');
  const isRight = fields.some((field) => compact.includes(`"${field}":${JSON.stringify(expected).replace(/"$/, "")}`));
  if (!isRight) process.exitCode = 1;
  const figures = `${seconds.toFixed(2).padStart(6)} s ${String(kilobytes >> 10).padStart(5)} MB`;
  return `${figures}${isRight ? "" : " WRONG RESULT"}`;
}

await main(async () => {
  const { values, positionals } = parseArgs({ options: { only: { type: "string" } }, allowPositionals: true });
  const commands = Object.entries(COMMANDS).filter(([name]) => (values.only ?? name) === name);
  if (commands.length === 0) throw new Failure(`--only takes native or wasm, not "${values.only}".`);
  ensurePackages();
  ensureRust();
  if (values.only !== "wasm" && !process.env.PLANGROUND_BIN) run("cargo", ["build", "--release"]);
  if (values.only !== "native") await buildWasm({ quick: false });
  const cases = Object.entries({ ...excessive, ...ordinary, ...wide(20_000) }).filter(([name]) =>
    name.includes(positionals.join(" ")),
  );
  console.log(["".padEnd(50), ...commands.map(([name]) => name.padStart(17))].join("  "));
  for (const [name, [expected, files]] of cases) {
    await inScratchFolder((folder) => {
      for (const [path, text] of Object.entries(files())) writeFile(join(folder, path), text);
      const figures = commands.map(([, command]) => measure([...command, folder], expected));
      console.log([name.padEnd(50), ...figures].join("  "));
    });
  }
});
