// Builds the static site into dist/site/.

import { runTool } from "./packages.js";
import { announce } from "./shell.js";

/** Needs the wasm to have been built. */
export function buildSite() {
  announce("Building the site");
  runTool("vite", "vite", ["build"]);
}
