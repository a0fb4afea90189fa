// The npm packages: installing them, and running their programs.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { announce, attempt, Failure, root, run } from "./shell.js";

/** These would otherwise be inherited from `npm install --global` or `npm pack --dry-run`. */
const OWN_SETTINGS = ["--global=false", "--dry-run=false", `--prefix=${root}`];

/** @param {string} folder */
function manifest(folder) {
  const file = join(folder, "package.json");
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

/** Installs the locked packages, unless each is there at the version that package.json pins. */
export function ensurePackages() {
  if (Number.parseInt(process.versions.node, 10) < 20) {
    throw new Failure(`Node 20 or later is needed, and this is ${process.version}. Get it from https://nodejs.org.`);
  }
  const { dependencies, devDependencies } = manifest(root);
  const wanted = Object.entries({ ...dependencies, ...devDependencies });
  if (wanted.every(([name, version]) => manifest(join(root, "node_modules", name))?.version === version)) return;

  announce("Installing npm packages");
  const args = ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", ...OWN_SETTINGS];
  // On Windows `npm` is a batch file, which cannot be started without a shell.
  const npm = process.env.npm_execpath;
  const installed = npm?.endsWith("npm-cli.js") ? attempt(process.execPath, [npm, ...args]) : attempt("npm", args);
  if (!installed) throw new Failure("The npm packages could not be installed. To try again: npm ci");
}

/**
 * The script behind a package's program.
 * @param {string} name the package
 * @param {string} program
 */
export function toolPath(name, program) {
  const folder = join(root, "node_modules", name);
  const { bin } = manifest(folder);
  return join(folder, typeof bin === "string" ? bin : bin[program]);
}

/**
 * @param {string} name the package
 * @param {string} program
 * @param {string[]} args
 */
export function runTool(name, program, args) {
  run(process.execPath, [toolPath(name, program), ...args]);
}
