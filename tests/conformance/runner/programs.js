// Runs planground and the real tools.

import { execFile } from "node:child_process";
import { join, resolve } from "node:path";
import { executableName, root } from "../../../web/scripts/shell.js";

/** `npm test` builds the binary and names it in this setting. */
export const BINARY = resolve(process.env.PLANGROUND_BIN ?? join(root, "target/debug", executableName("planground")));

/** Only ends a hang. */
const TIME_LIMIT_MS = 120_000;

/**
 * Rejects if the program cannot be started, is killed or hangs.
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, input?: string }} options
 * @returns {Promise<{ status: number, stdout: string, stderr: string }>}
 */
export function runProgram(program, args, { cwd, env, input } = {}) {
  return new Promise((resolve, reject) => {
    // A developer's own TF_VAR_ or TF_WORKSPACE must not decide a test.
    const own = Object.entries(process.env).filter(([name]) => program !== BINARY || !name.startsWith("TF_"));
    const inherited = Object.fromEntries(own);
    const options = { cwd, env: { ...inherited, ...env }, maxBuffer: 1 << 28, timeout: TIME_LIMIT_MS };
    // Terraform can ignore a gentler signal for minutes.
    const child = execFile(program, args, { ...options, killSignal: "SIGKILL" }, (error, stdout, stderr) => {
      const status = error ? error.code : 0;
      if (typeof status === "number") resolve({ status, stdout, stderr });
      else reject(error);
    });
    // A program may end without reading its input.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/**
 * Runs a command of planground with `--json`. A crash or a usage error rejects.
 * @param {string} folder
 * @param {string[]} args
 */
export async function planground(folder, ...args) {
  const { status, stdout, stderr } = await runProgram(BINARY, [...args, "--json"], { cwd: folder });
  if (status > 1) throw new Error(`${args[0]} exited with ${status}: ${stderr.trim()}`);
  return { succeeded: status === 0, output: stdout };
}
