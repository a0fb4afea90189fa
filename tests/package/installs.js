// npm run check-installs [-- CHECK...] [--quick]: installs the last commit in four ways, and compares with each.

import { deepStrictEqual, match, ok } from "node:assert";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { announce, executableName, Failure, findProgram, main, root } from "../../web/scripts/shell.js";
import { ensureRust } from "../../web/scripts/toolchain.js";
import { install, OUTSIDE, pack, runIn, startServer, temporaryFolder } from "./project.js";

/** The crates that are published together with the command line. */
const LIBRARIES = [
  "import",
  "lang",
  "lesson",
  "link",
  "planner",
  "playground",
  "provider",
  "report",
  "review",
  "scenario",
  "secrets",
  "sim",
  "tune",
];

/** It uses a built-in profile, so a package that lacks its data files cannot give these results. */
const GOLDEN = JSON.parse(readFileSync(join(root, "tests/links/golden/v1-aws-profile.json"), "utf8"));

/**
 * @typedef {object} Setting
 * @property {string} clone of the last commit
 * @property {string} folder new and empty
 * @property {NodeJS.ProcessEnv} env
 * @property {string[]} cargoInstall
 */

/** @param {string} json what a comparison of the golden link printed */
function expectResults(json) {
  /** @param {{ variants: Record<string, unknown>[] }} comparison */
  const figures = ({ variants }) => variants.map((it) => [it.name, it.status, it.duration_ms, it.completed]);
  deepStrictEqual(figures(JSON.parse(json)), figures(GOLDEN));
}

/**
 * A PATH with Node, npm and a shell, and so without Rust. Windows would need rights to make the links.
 * @param {string} folder
 */
function pathWithoutRust(folder) {
  if (process.platform === "win32")
    return [dirname(process.execPath), dirname(findProgram("cmd") ?? "")].join(delimiter);
  const programs = join(folder, "programs");
  mkdirSync(programs);
  symlinkSync(process.execPath, join(programs, "node"));
  for (const name of ["npm", "sh"]) symlinkSync(findProgram(name) ?? name, join(programs, name));
  return programs;
}

/**
 * @param {string} folder
 * @param {NodeJS.ProcessEnv} env
 */
async function useNpmPackage(folder, env) {
  const program = `import { compare, decodeLink } from "planground";
    console.log(JSON.stringify(await compare((await decodeLink(process.argv[1])).files)));`;
  expectResults(runIn(folder, [process.execPath, "--input-type=module", "--eval", program, GOLDEN.link], env));
  match(runIn(folder, ["npm", "exec", "--no", "--", "planground", "--version"], env), /^planground \d/);
  const { address, stop } = await startServer(folder, [], env);
  try {
    for (const file of ["", "embed.js", "api.js", "docs/"])
      ok((await fetch(address + file)).ok, `${address}${file} is missing`);
  } finally {
    stop();
  }
}

/** @param {string} folder where cargo has installed */
function useProgram(folder) {
  expectResults(runIn(folder, [join(folder, "bin", executableName("planground")), "compare", "--json", GOLDEN.link]));
}

/** @type {Record<string, (setting: Setting) => void | Promise<void>>} */
const CHECKS = {
  async "npm-pack"({ clone, folder, env }) {
    const tarball = pack(clone, folder, [], env);
    const withoutRust = { ...env, PATH: pathWithoutRust(folder) };
    install(folder, tarball, withoutRust);
    await useNpmPackage(folder, withoutRust);
  },

  async "npm-git"({ clone, folder, env }) {
    install(folder, `git+${pathToFileURL(clone)}`, env);
    await useNpmPackage(folder, env);
  },

  "cargo-git"({ clone, folder, env, cargoInstall }) {
    // Cargo takes files in its own folder for unchanged, so it would use libraries built from an earlier commit.
    const libraries = LIBRARIES.flatMap((name) => ["--package", `planground-${name}`]);
    const profile = cargoInstall.includes("--debug") ? "dev" : "release";
    runIn(clone, ["cargo", "clean", "--profile", profile, "--package", "planground", ...libraries], env);
    runIn(folder, [...cargoInstall, "--locked", "--git", pathToFileURL(clone).href, "planground"], env);
    useProgram(folder);
  },

  "cargo-package"({ clone, folder, env, cargoInstall }) {
    // Building the unpacked crates below verifies more than cargo would.
    const packed = join(folder, "packed");
    runIn(clone, ["cargo", "package", "--locked", "--no-verify", "--target-dir", packed], env);
    const crates = readdirSync(join(packed, "package")).filter((file) => file.endsWith(".crate"));
    const unpacked = crates.map((file) => {
      cpSync(join(packed, "package", file), join(folder, file));
      runIn(folder, ["tar", "-xzmf", file]);
      const path = join(folder, file.replace(/\.crate$/, ""));
      for (const needed of ["README.md", "LICENSE-MIT", "LICENSE-APACHE"]) {
        ok(existsSync(join(path, needed)), `${file} lacks ${needed}`);
      }
      return { name: file.replace(/-\d.*/, ""), path };
    });
    // The libraries stand in for what the registry would hold.
    const patches = unpacked
      .filter(({ name }) => name !== "planground")
      .flatMap(({ name, path }) => ["--config", `patch.crates-io.${name}.path=${JSON.stringify(path)}`]);
    const program = unpacked.find(({ name }) => name === "planground");
    ok(program, "cargo package left out the command line");
    runIn(folder, [...cargoInstall, "--path", program.path, ...patches], env);
    useProgram(folder);
  },
};

await main(async () => {
  const { values, positionals } = parseArgs({ options: { quick: { type: "boolean" } }, allowPositionals: true });
  const known = Object.keys(CHECKS);
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Failure(`There is no check "${unknown}". The checks are: ${known.join(", ")}.`);

  ensureRust();
  const env = {
    ...OUTSIDE,
    PATH: process.env.PATH,
    // Not the checkout's own: cargo would take what was built from the clone for the working files' build.
    CARGO_TARGET_DIR: resolve(process.env.CARGO_TARGET_DIR ?? join(root, "target/installs")),
    PLANGROUND_QUICK: values.quick ? "1" : "",
  };
  const scratch = temporaryFolder();
  try {
    const clone = join(scratch, "clone");
    runIn(scratch, ["git", "clone", "--quiet", root, clone]);
    for (const name of positionals.length > 0 ? positionals : known) {
      announce(name);
      const folder = join(scratch, name);
      mkdirSync(folder);
      const cargoInstall = ["cargo", "install", "--root", folder, ...(values.quick ? ["--debug"] : [])];
      try {
        await CHECKS[name]({ clone, folder, env, cargoInstall });
        console.log("passed");
      } catch (error) {
        console.error(`${error instanceof Error ? error.message : error}\nFAILED`);
        process.exitCode = 1;
      }
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
});
