// Checks the plans of public modules' examples, from checkouts that lie outside the project.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { writeFile } from "./cases.js";
import { filesIn, readJson, requireSame, result } from "./checks.js";
import { summarizeGraph, summarizePlan } from "./summaries.js";

/** Holds for files that `terraform fmt` has laid out. */
const MODULE_CALL = /^module "([^"]+)" \{\n(?:(?!\}).*\n)*? {2}source\s*=\s*"([^"]+)"/gm;

/**
 * Writes the manifest that `terraform init` leaves behind.
 * @param {string} root
 * @param {(source: string) => string} checkoutOf
 */
function writeManifest(root, checkoutOf) {
  const modules = [{ Key: "", Source: "", Dir: "." }];
  for (const { Key, Dir } of modules) {
    const folder = join(root, Dir);
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".tf"))) {
      for (const [, name, source] of readFileSync(join(folder, file), "utf8").matchAll(MODULE_CALL)) {
        const [registered, inside = ""] = source.split("//");
        const local = source.startsWith(".");
        modules.push({
          Key: Key ? `${Key}.${name}` : name,
          Source: local ? source : `registry.terraform.io/${source}`,
          Dir: relative(root, local ? join(folder, source) : join(checkoutOf(registered), inside)) || ".",
        });
      }
    }
  }
  writeFile(join(root, ".terraform/modules/modules.json"), JSON.stringify({ Modules: modules }));
}

/**
 * @param {string} checkouts
 * @param {any} expected
 */
async function checkModule(checkouts, expected) {
  /** @param {{ repo: string, commit: string }} entry */
  const checkout = ({ repo, commit }) => {
    const folder = resolve(checkouts, basename(repo));
    if (!existsSync(folder)) throw new Error(`Check out ${repo} at ${commit} as ${folder}`);
    return folder;
  };
  const root = join(checkout(expected), expected.folder);
  writeManifest(root, (source) => checkout(expected.modules[source]));
  const changes = Object.entries(summarizePlan(await result(root, "plan")).changes);
  requireSame(expected.changes, Object.fromEntries(changes.map(([name, { actions }]) => [name, actions])), "changes");
  requireSame(expected.order, summarizeGraph(await result(root, "graph")), "order");
}

/**
 * @param {string} root a recording of `modules/`, or a folder of them
 * @param {string} checkouts holds one checkout for each repository, named as the repository is
 */
export function moduleChecksIn(root, checkouts) {
  return filesIn(root).map((path) => ({ name: basename(path), run: () => checkModule(checkouts, readJson(path)) }));
}
