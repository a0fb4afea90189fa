// The notices that must go with copies of the crates that are compiled into the wasm.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, output } from "./shell.js";
import { WASM_TARGET } from "./toolchain.js";

/**
 * @typedef {Record<"name" | "version" | "license" | "manifest_path", string> & Origin} Crate
 * @typedef {{ authors: string[], source: string | null }} Origin
 */

/** @returns {Crate[]} */
function linkedCrates() {
  const selection = ["--package", "planground-wasm", "--target", WASM_TARGET, "--edges", "normal,no-proc-macro"];
  const tree = output("cargo", ["tree", ...selection, "--prefix", "none", "--color", "never"]);
  const metadata = output("cargo", ["metadata", "--format-version=1", "--filter-platform", WASM_TARGET]);
  if (!tree || !metadata) throw new Failure("Cargo cannot list the engine's crates. To see why: cargo tree");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {Crate[]} */
  const all = JSON.parse(metadata).packages;
  return all.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`));
}

/**
 * Where a crate offers a choice, its MIT notice is enough.
 * @param {Crate} crate
 */
function notices({ license, authors, manifest_path }) {
  const folder = dirname(manifest_path);
  const all = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => /^\.?(licen[sc]e|copying|copyright|notice)/i.test(path) && statSync(join(folder, path)).isFile())
    .sort();
  if (all.length === 0) return [`The crate holds no notice. Its authors: ${authors.join(", ")}`];
  const chosen = license.includes(" AND ") ? [] : all.filter((path) => /mit/i.test(path));
  return (chosen.length > 0 ? chosen : all).map((path) => readFileSync(join(folder, path), "utf8").trim());
}

/** Markdown, in the form that Vite gives the npm packages' notices. */
export function crateLicences() {
  /** @param {Crate} crate */
  const section = (crate) => [`\n## ${crate.name} - ${crate.version} (${crate.license})`, ...notices(crate)];
  return `${linkedCrates().flatMap(section).join("\n\n")}\n`;
}
