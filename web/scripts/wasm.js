// Builds the engine into web/engine/generated/.

import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { split } from "../engine/streams.js";
import { toolPath } from "./packages.js";
import { announce, executableName, Failure, output, root, run, runBeside } from "./shell.js";
import { targetFolder, WASM_TARGET } from "./toolchain.js";

const generated = join(root, "web/engine/generated");
const wasm = join(generated, "planground_wasm_bg.wasm");
const embedWasm = join(generated, "planground_embed.wasm");
const bindings = join(generated, "planground_wasm.js");
const stamp = join(generated, "built-from.txt");

/** What an embed calls. Its build leaves out every other export, with the code that only those need. */
const EMBED_CALLS =
  "update close explain planText log cloud edit complete encodeLink decodeLink decodeFile lastPanic".split(" ");

/** Similar functions compress best when they stay apart, unmerged and not inlined, and lie next to each other. */
const FOR_COMPRESSION = [
  "-Oz",
  "--one-caller-inline-max-function-size=0",
  "--skip-pass=merge-similar-functions",
  "--reorder-functions-by-name",
];

const RECIPE = ["web/scripts/wasm.js", "web/engine/streams.js"].map((path) => join(root, path));

/** Panic messages hold source paths, which would otherwise name folders of the machine that built them. */
function pathRemapping() {
  const folders = [
    [root, "planground"],
    [process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "cargo"],
    [output("rustc", ["--print", "sysroot"]), "rust"],
    ...registryFolders().map((folder) => [folder, "crates"]),
  ];
  const flags = folders.map(([from, to]) => `--remap-path-prefix=${from}=${to}`);
  return ["--config", `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`];
}

/** The folders that hold downloaded crates. Their names give away which registry or mirror was used. */
function registryFolders() {
  const metadata = output("cargo", ["metadata", "--format-version=1", "--filter-platform", WASM_TARGET]);
  /** @type {{ source: string | null, manifest_path: string }[]} */
  const packages = metadata ? JSON.parse(metadata).packages : [];
  return [...new Set(packages.filter((found) => found.source).map((found) => join(found.manifest_path, "../..")))];
}

/**
 * The build for embeds: small rather than fast, with fewer calls, and compressed.
 * @param {string} compiled
 * @param {(name: string) => string} tool
 */
async function packForEmbeds(compiled, tool) {
  const folder = join(dirname(compiled), "bound");
  run(tool("planground-bindgen"), [compiled, folder]);
  const [text, module] = [readFileSync(bindings, "utf8"), join(folder, basename(wasm))];
  if (readFileSync(join(folder, basename(bindings)), "utf8") !== text) {
    throw new Failure(`The two builds share their bindings, but those in ${folder} differ from ${bindings}.`);
  }
  const calls = [...text.matchAll(/^export function (\w+)/gm)].map(([, name]) => name);
  const removals = calls.filter((name) => !EMBED_CALLS.includes(name)).map((name) => `--remove-exports=${name}`);
  await optimise(module, [...removals, ...FOR_COMPRESSION]);
  writeFileSync(module, split(readFileSync(module)));
  run(tool("planground-pack"), [module, embedWasm]);
}

/**
 * @param {string} module
 * @param {string[]} passes
 */
function optimise(module, passes) {
  const args = [...passes, "--strip-debug", "--strip-producers", module, "-o", module];
  return runBeside(process.execPath, [toolPath("binaryen", "wasm-opt"), ...args]);
}

/**
 * Cargo decides what to compile again; the later steps are skipped while its output is unchanged.
 * @param {{ quick: boolean }} options `quick` leaves out every optimisation, for development
 */
export async function buildWasm({ quick }) {
  announce(`Building the engine for wasm${quick ? ", unoptimised" : ""}`);
  const build = ["build", "--package", "planground-wasm", "--target", WASM_TARGET];
  const profiles = quick ? ["debug"] : ["wasm", "embed"];
  const flags = quick ? [] : pathRemapping();
  // Most of each build is on one core.
  await Promise.all(
    profiles.map((name) => runBeside("cargo", quick ? build : [...build, "--profile", name, ...flags])),
  );

  const target = targetFolder();
  const compiled = profiles.map((name) => join(target, WASM_TARGET, name, "planground_wasm.wasm"));
  const hash = createHash("sha256");
  for (const file of [...compiled, ...RECIPE]) hash.update(readFileSync(file));
  const fingerprint = hash.digest("hex");
  const isBuilt = [wasm, embedWasm, bindings, stamp].every((file) => existsSync(file));
  if (isBuilt && readFileSync(stamp, "utf8") === fingerprint) return;

  mkdirSync(generated, { recursive: true });
  rmSync(stamp, { force: true });
  // Selecting the whole workspace gives dependencies the features that the tests' build has, so they are shared.
  run("cargo", ["build", "--workspace", "--bin", "planground-bindgen", "--bin", "planground-pack"]);
  /** @param {string} name */
  const tool = (name) => join(target, "debug", executableName(name));
  run(tool("planground-bindgen"), [compiled[0], generated]);
  if (quick) {
    copyFileSync(wasm, embedWasm);
  } else {
    announce("Optimising the wasm");
    await Promise.all([optimise(wasm, ["-O1"]), packForEmbeds(compiled[1], tool)]);
  }
  writeFileSync(stamp, fingerprint);
}
