// Checks a `.run` file: a folder as people have it, commands, and what each must print. ../README.md has the format.

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { Case, inScratchFolder, shellWords } from "./cases.js";
import { BINARY, runProgram } from "./programs.js";

/**
 * Each `run:` line, with the `status:` and `has:` lines that follow it.
 * @param {Case} written
 */
function runsOf(written) {
  /** @type {{ command: string, status: number, texts: string[] }[]} */
  const runs = [];
  for (const line of written.header) {
    const [, key, value] = line.match(/^(\w+):\s*(.*?)\s*$/) ?? [];
    if (key === "run") runs.push({ command: value, status: 0, texts: [] });
    else if (key === "status") runs[runs.length - 1].status = Number(value);
    else if (key === "has") runs[runs.length - 1].texts.push(value);
    else if (key !== "env" && key !== "symlink") throw new Error(`This is not a header line: ${line}`);
  }
  if (runs.length === 0) throw new Error("It has no run: line.");
  return runs;
}

/** @param {string} path */
export function checkCommands(path) {
  const written = Case.read(path);
  const runs = runsOf(written);
  const env = Object.fromEntries(written.all("env").map((line) => line.split(/=(.*)/, 2)));

  return inScratchFolder(async (folder) => {
    written.write(folder);
    for (const [name, target] of written.all("symlink").map(shellWords)) symlinkSync(target, join(folder, name));

    for (const { command, status, texts } of runs) {
      const done = await runProgram(BINARY, shellWords(command), { cwd: folder, env });
      const output = done.stdout + done.stderr;
      if (done.status !== status)
        throw new Error(`${command}: expected status ${status}, got ${done.status}:\n${output}`);

      const missing = texts.find((text) => !output.includes(text));
      if (missing !== undefined) throw new Error(`${command}: expected "${missing}" in:\n${output}`);
    }
  });
}
