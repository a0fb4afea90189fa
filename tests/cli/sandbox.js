import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { expect, onTestFinished } from "vitest";
import { root } from "../../web/scripts/shell.js";
import { Case, writeFile } from "../conformance/runner/cases.js";
import { filesIn } from "../conformance/runner/checks.js";
import { BINARY, runProgram } from "../conformance/runner/programs.js";

/** A folder with these files, in which to run planground. It is removed after the test. */
export function sandbox(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "planground-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, contents] of Object.entries(files)) writeFile(join(folder, name), contents);
  const env = { PLANGROUND_BASE: undefined, NO_COLOR: undefined, CLICOLOR_FORCE: undefined };
  const runWith = (options, ...args) =>
    runProgram(BINARY, args, { cwd: folder, ...options, env: { ...env, ...options.env } });
  const run = (...args) => runWith({}, ...args);
  const text = async (...args) => {
    const { status, stdout, stderr } = await run(...args);
    expect(status, stderr + stdout).toBe(0);
    return stdout;
  };
  const path = (name) => join(folder, name);
  return {
    path,
    run,
    runWith,
    text,
    json: async (...args) => JSON.parse(await text(...args, "--json")),
    /** The diagnostics of a command that must be refused. */
    refusal: async (...args) => {
      const { status, stdout, stderr } = await run(...args, "--json");
      expect(status, stderr).toBe(1);
      return JSON.parse(stdout).diagnostics;
    },
    read: (name) => readFileSync(path(name), "utf8"),
    list: (name = ".") => filesIn(path(name)).map((file) => relative(path(name), file).replaceAll("\\", "/")),
  };
}

/** The files of one of the conformance simulations. */
export function simulation(name) {
  const { files } = Case.read(join(root, "tests/conformance/simulations", `${name}.sim`));
  return Object.fromEntries(files.map(({ name, text }) => [name, text]));
}

/** A chain of `n` pairs, each operation taking one second. */
export const PAIRS = `variable "n" {
  type    = number
  default = 1
}

resource "acme_disk" "data" {
  count = var.n
}

resource "acme_vm" "web" {
  count = var.n
  disk  = acme_disk.data[count.index].id
}

output "n" {
  value = var.n
}
`;
