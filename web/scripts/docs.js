// npm run docs [-- --base /PATH/] [--serve] [--port N] [--quick] [--no-build]

import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ensurePackages } from "./packages.js";
import { basePath, SERVING_OPTIONS, serveForUser } from "./server.js";
import { Failure, main, root } from "./shell.js";
import { buildPages, buildSite } from "./site.js";
import { ensureRust } from "./toolchain.js";
import { buildWasm } from "./wasm.js";

await main(async () => {
  const { values } = parseArgs({
    options: {
      ...SERVING_OPTIONS,
      serve: { type: "boolean", default: false },
      quick: { type: "boolean", default: false },
      "no-build": { type: "boolean", default: false },
    },
  });
  ensurePackages();
  if (!values["no-build"]) {
    ensureRust();
    await buildWasm({ quick: values.quick });
    buildSite();
  }
  if (!existsSync(join(root, "dist/node"))) throw new Failure("The site is not built. Leave out --no-build.");
  buildPages(basePath(values.base));
  if (values.serve) await serveForUser("dist/pages", values, "docs/");
});
