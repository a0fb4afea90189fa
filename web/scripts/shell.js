// Running other programs, and ending a script with a message that a person can act on.

import { spawn, spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The top of the checkout. */
export const root = resolve(fileURLToPath(new URL("../..", import.meta.url)));

const windows = process.platform === "win32";

/** A failure whose message says it all, so that no stack is printed. */
export class Failure extends Error {}

/** @param {string} name */
export function executableName(name) {
  return windows ? `${name}.exe` : name;
}

/** @param {string} path */
export function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * The first of these programs that is on PATH.
 * @param {string[]} names
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, executableName(name)))).find(isProgram);
}

/**
 * Runs a program with its output shown, and tells whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 */
export function attempt(program, args) {
  return spawnSync(program, args, { cwd: root, stdio: "inherit" }).status === 0;
}

/**
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, args) {
  if (!attempt(program, args)) throw new Failure(`Failed: ${[program, ...args].join(" ")}`);
}

/**
 * Like `run`, but other work can go on while the program runs.
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export function runInBackground(program, args) {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Failure(`Failed: ${[program, ...args].join(" ")}`));
    spawn(program, args, { cwd: root, stdio: "inherit" })
      .on("error", fail)
      .on("close", (status) => (status === 0 ? resolve() : fail()));
  });
}

/**
 * What a program prints, or nothing if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function output(program, args) {
  const done = spawnSync(program, args, { cwd: root, encoding: "utf8", maxBuffer: 1 << 26 });
  return done.status === 0 ? done.stdout.trim() : undefined;
}

/** @param {string} title */
export function announce(title) {
  console.log(`\n== ${title}`);
}

/** @param {() => void | Promise<void>} body */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    const wrongUsage = error instanceof TypeError && "code" in error && /^ERR_PARSE_ARGS/.test(String(error.code));
    if (!(error instanceof Failure || wrongUsage)) throw error;
    console.error(`\n${error.message}`);
    process.exitCode = 1;
  }
}
