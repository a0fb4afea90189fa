// npm run dev [-- VITE'S OPTIONS]: the page with live reloading, over an unoptimised engine.

import { runTool } from "./packages.js";
import { main } from "./shell.js";
import { ensureRust } from "./toolchain.js";
import { buildWasm } from "./wasm.js";

await main(async () => {
  ensureRust();
  await buildWasm({ quick: true });
  runTool("vite", "vite", process.argv.slice(2));
});
