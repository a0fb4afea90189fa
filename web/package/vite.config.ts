// Builds the package's Node side into dist/node/, once the site is built.

import { readdirSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

/** The package holds the engine once: Node reads the site's copy. */
function siteWasm(): Plugin {
  return {
    name: "site-wasm",
    renderChunk(code) {
      const built = readdirSync("dist/site/assets").find((name) => /^planground_wasm_bg-.*\.wasm$/.test(name));
      if (!built) this.error("dist/site/ has no engine. Run npm run build.");
      return code.replace("./generated/planground_wasm_bg.wasm", `../site/assets/${built}`);
    },
  };
}

export default defineConfig({
  publicDir: false,
  plugins: [siteWasm()],
  build: {
    ssr: true,
    outDir: "dist/node",
    target: "node20",
    rolldownOptions: { input: { index: "web/package/node.ts", "node-worker": "web/engine/node-worker.js" } },
  },
});
