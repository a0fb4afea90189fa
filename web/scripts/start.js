// npm start [-- --port N] [--base /PATH/] [--quick] [--no-build]

import { join, posix } from "node:path";
import { parseArgs } from "node:util";
import { ensurePackages } from "./packages.js";
import { serve } from "./server.js";
import { Failure, main, root } from "./shell.js";
import { buildSite } from "./site.js";
import { ensureRust } from "./toolchain.js";
import { buildWasm } from "./wasm.js";

/** `planground share` writes links to this port unless it is given `--base`. */
const DEFAULT_PORT = "4173";

await main(async () => {
  const { values } = parseArgs({
    options: {
      port: { type: "string", default: DEFAULT_PORT },
      base: { type: "string", default: "/" },
      quick: { type: "boolean", default: false },
      "no-build": { type: "boolean", default: false },
    },
  });
  if (!/^\d+$/.test(values.port) || Number(values.port) > 65535) {
    throw new Failure(`--port takes a number up to 65535, not "${values.port}".`);
  }
  if (!values["no-build"]) {
    ensurePackages();
    ensureRust();
    buildWasm({ quick: values.quick });
    buildSite();
  }
  const base = posix.join("/", values.base, "/");
  const { port } = await serve(join(root, "dist/site"), { port: Number(values.port), base }).catch((error) => {
    throw new Failure(`Cannot serve on port ${values.port} (${error.code}). Choose another: npm start -- --port 8080`);
  });
  console.log(`\nplanground is at http://localhost:${port}${base} (Ctrl+C stops it)`);
});
