// Builds what is published: the static site, the package's Node side, and the site with its documentation.

import { appendFileSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { crateLicences } from "./licences.js";
import { runTool } from "./packages.js";
import { announce, root } from "./shell.js";

/** Writes dist/site/ and dist/node/. Needs the wasm to have been built. */
export function buildSite() {
  announce("Building the site");
  runTool("vite", "vite", ["build"]);
  appendFileSync(join(root, "dist/site/licenses.md"), crateLicences());
  runTool("vite", "vite", ["build", "--config", "web/package/vite.config.ts"]);
}

/**
 * Writes dist/pages/: the built site, with the documentation below it.
 * @param {string} base the path that it will be served from, which VitePress writes into every page
 */
export function buildPages(base) {
  announce("Building the documentation");
  const pages = join(root, "dist/pages");
  rmSync(pages, { recursive: true, force: true });
  cpSync(join(root, "dist/site"), pages, { recursive: true });
  process.env.PLANGROUND_SITE_PATH = base;
  runTool("vitepress", "vitepress", ["build", "docs"]);
}
