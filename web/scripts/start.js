// npm start [-- --port N] [--base /PATH/] [--quick] [--no-build]

import { parseArgs } from "node:util";
import { portNumber, SERVING_OPTIONS, serveForUser } from "./server.js";
import { main } from "./shell.js";
import { buildSite } from "./site.js";
import { ensureRust } from "./toolchain.js";
import { buildWasm } from "./wasm.js";

await main(async () => {
  const { values } = parseArgs({
    options: {
      ...SERVING_OPTIONS,
      quick: { type: "boolean", default: false },
      "no-build": { type: "boolean", default: false },
    },
  });
  // A mistake should show before the build, not after it.
  portNumber(values.port);
  if (!values["no-build"]) {
    ensureRust();
    await buildWasm({ quick: values.quick });
    buildSite();
  }
  await serveForUser("dist/site", values);
});
