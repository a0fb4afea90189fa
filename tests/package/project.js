// Someone else's project, outside the checkout, that uses the npm package.

import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Failure, root } from "../../web/scripts/shell.js";

/** Without what `npm run` adds, which would point a nested npm at the checkout. */
export const OUTSIDE = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(command|package_|lifecycle_|config_local_prefix)|INIT_CWD$|NODE_ENV$)/.test(name),
  ),
);

export function temporaryFolder() {
  return realpathSync(mkdtempSync(join(tmpdir(), "planground-")));
}

/**
 * What a program prints. If it fails, the error holds all that it said.
 * @param {string} cwd
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} env
 */
export function runIn(cwd, [program, ...args], env = OUTSIDE) {
  const npm = process.env.npm_execpath;
  // On Windows `npm` is a batch file, which cannot be started without a shell.
  const [file, ...first] = program === "npm" && npm?.endsWith("npm-cli.js") ? [process.execPath, npm] : [program];
  const done = spawnSync(file, [...first, ...args], { cwd, env, encoding: "utf8", maxBuffer: 1 << 26 });
  if (done.status === 0) return done.stdout.trim();
  throw new Failure(`Failed: ${[program, ...args].join(" ")}\n${done.error ?? done.stdout + done.stderr}`);
}

/**
 * Makes a new project in a folder, with the package installed.
 * @param {string} folder
 * @param {string} source a tarball or a git URL
 */
export function install(folder, source, env = OUTSIDE) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }\n');
  runIn(folder, ["npm", "install", "--no-audit", "--no-fund", source], env);
}

/**
 * Packs a checkout into a folder, and gives the tarball's path.
 * @param {string} checkout
 * @param {string} folder
 * @param {string[]} flags
 */
export function pack(checkout, folder, flags = [], env = OUTSIDE) {
  // npm first names the scripts that it runs.
  const printed = runIn(checkout, ["npm", "pack", ...flags, "--pack-destination", folder], env);
  return join(folder, printed.slice(printed.lastIndexOf("\n") + 1));
}

/** A new project with the checkout's package as it was last built. The caller removes it. */
export function projectWithBuiltPackage() {
  const folder = temporaryFolder();
  install(folder, pack(root, folder, ["--ignore-scripts"]));
  return folder;
}

/**
 * Starts the installed command on a free port.
 * @param {string} folder
 * @param {string[]} flags
 */
export async function startServer(folder, flags = [], env = OUTSIDE) {
  const program = join(folder, "node_modules/planground/dist/node/bin.js");
  const server = spawn(process.execPath, [program, "--port", "0", ...flags], { env, stdio: ["ignore", "pipe", 2] });
  for await (const line of createInterface(/** @type {import("node:stream").Readable} */ (server.stdout))) {
    const address = /http:\S+/.exec(line)?.[0];
    if (address) return { address, stop: () => void server.kill() };
  }
  throw new Failure("npx planground ended without giving its address.");
}
