// npm run build [-- --quick] [--wasm-only]

import { parseArgs } from "node:util";
import { main } from "./shell.js";
import { buildSite } from "./site.js";
import { ensureRust } from "./toolchain.js";
import { buildWasm } from "./wasm.js";

await main(async () => {
  const { values } = parseArgs({ options: { quick: { type: "boolean" }, "wasm-only": { type: "boolean" } } });
  ensureRust();
  await buildWasm({ quick: values.quick ?? false });
  if (!values["wasm-only"]) buildSite();
});
