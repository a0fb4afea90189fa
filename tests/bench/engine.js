// Times `planground compare` on each shape: natively, as wasm in Chromium, and beside `terraform plan` if installed.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "@playwright/test";
import { findChromium } from "../../web/scripts/browsers.js";
import { serve } from "../../web/scripts/server.js";
import { executableName, findProgram, root } from "../../web/scripts/shell.js";
import { targetFolder } from "../../web/scripts/toolchain.js";
import { measure, median } from "./native.js";
import { PLAIN, SIMULATED, writeFiles } from "./shapes.js";

const [PEER_SIZE, SMALL, LARGE] = [1000, 10_000, 100_000];
const [RUNS, SLOW_RUNS] = [5, 3];

const scratch = mkdtempSync(join(tmpdir(), "planground-bench-"));
const folderOf = (files) => writeFiles(mkdtempSync(join(scratch, "shape-")), files);
const binary = join(targetFolder(), "release", executableName("planground"));
const terraform = findProgram("terraform");

function timeTerraform(files) {
  const folder = folderOf(files);
  measure([terraform, "init", "-input=false"], folder, 1);
  return measure([terraform, "plan", "-input=false", "-no-color"], folder, SLOW_RUNS).seconds;
}

function timeNative(files) {
  const { stdout, ...figures } = measure([binary, "compare", "--json"], folderOf(files), RUNS);
  const result = JSON.parse(stdout);
  if (result.variants[0].status !== "succeeded") throw new Error(`The run did not succeed: ${stdout}`);
  return { ...figures, result };
}

/** In a new page, after a small run has loaded the engine. */
async function timeWasm(browser, url, shape, expected) {
  const page = await browser.newPage();
  await page.goto(`${url}licenses.md`);
  const runs = await page.evaluate(
    async ([module, sizes]) => {
      const { compare } = await import(module);
      const runs = [];
      for (const files of sizes) {
        const started = performance.now();
        runs.push({ result: await compare(files), seconds: (performance.now() - started) / 1000 });
      }
      return runs.slice(1);
    },
    [`${url}api.js`, [shape(SMALL), ...Array(SLOW_RUNS).fill(shape(LARGE))]],
  );
  await page.close();
  if (!isDeepStrictEqual(runs[0].result, expected)) throw new Error("wasm and the native binary disagree.");
  return median(runs.map(({ seconds }) => seconds));
}

const shown = (number, digits, unit) => (Number.isFinite(number) ? `${number.toFixed(digits)}${unit}` : "");
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

const { server, port } = await serve(join(root, "dist/site"));
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
try {
  const columns = "shape,time,Terraform on 1%,against Terraform,time growth,memory,memory growth,wasm against native";
  printRow(...columns.split(","));
  printRow(...columns.split(",").fill("---"));
  for (const [name, shape] of Object.entries({ ...PLAIN, ...SIMULATED })) {
    const [small, large] = [SMALL, LARGE].map((size) => timeNative(shape(size)));
    const peer = terraform && name in PLAIN ? timeTerraform(shape(PEER_SIZE)) : Number.NaN;
    const wasm = await timeWasm(browser, `http://127.0.0.1:${port}/`, shape, large.result);
    printRow(
      name,
      shown(large.seconds, 2, " s"),
      shown(peer, 2, " s"),
      shown(large.seconds / peer, 2, "×"),
      shown(large.seconds / small.seconds, 1, "×"),
      shown(large.megabytes, 0, " MB"),
      shown(large.megabytes / small.megabytes, 1, "×"),
      shown(wasm / large.seconds, 1, "×"),
    );
  }
} finally {
  await browser.close();
  server.close();
  rmSync(scratch, { recursive: true });
}
