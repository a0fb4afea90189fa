// Runs a folder as the page's worker does, and prints the errors and figures. measure.js times this program.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import init, { update } from "../../web/engine/generated/planground_wasm.js";

const folder = process.argv[2];
const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((name) => statSync(join(folder, name)).isFile())
  .map((name) => [name.replaceAll("\\", "/"), readFileSync(join(folder, name))]);
const wasm = readFileSync(new URL("../../web/engine/generated/planground_wasm_bg.wasm", import.meta.url));
await init({ module_or_path: wasm });

/** @type {import("../../web/engine/wire.ts").Update} */
const { diagnostics, run } = update(1, files, [], null).update;
console.log(JSON.stringify({ diagnostics, figures: run?.lanes.map((lane) => lane.summary) }));
