// Builds the engine, and the providers' data that it fetches, into web/engine/generated/.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { deflateSync } from "node:zlib";
import { ensurePackages, runTool } from "./packages.js";
import { announce, executableName, output, root, run, runInBackground } from "./shell.js";
import { targetFolder, WASM_TARGET } from "./toolchain.js";

const generated = join(root, "web/engine/generated");
const wasm = join(generated, "planground_wasm_bg.wasm");
const bindings = join(generated, "planground_wasm.js");
const stamp = join(generated, "built-from.txt");

/**
 * Sorting by name puts the copies of a generic function side by side, which gzip rewards. These few passes give a smaller
 * download than any of the -O levels, in a fraction of the time.
 */
const WASM_OPT_PASSES = [
  "--duplicate-function-elimination",
  "--reorder-locals",
  "--reorder-functions-by-name",
  "--strip-debug",
  "--strip-producers",
];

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

/** The files are compressed here, so that they are small also on a host that compresses nothing. */
function compressCatalog() {
  const catalog = join(root, "crate/provider/catalog");
  mkdirSync(generated, { recursive: true });
  for (const file of readdirSync(catalog).filter((name) => name.endsWith(".json"))) {
    const compressed = deflateSync(readFileSync(join(catalog, file)), { level: 9 });
    writeFileSync(join(generated, `provider-${basename(file, ".json")}.bin`), compressed);
  }
}

/**
 * Builds the engine, and installs the npm packages meanwhile. Cargo decides what to compile again, and the later steps
 * are skipped while its output is unchanged.
 * @param {{ quick: boolean }} options `quick` leaves out every optimisation, for development
 */
export async function buildWasm({ quick }) {
  announce(`Building the engine for wasm${quick ? ", unoptimised" : ""}`);
  const optimisation = quick ? [] : ["--profile", "wasm", ...pathRemapping()];

  // Much of the engine's build can use only one core, so the other jobs run beside it. Selecting the whole workspace
  // gives the generator's dependencies the features that the tests' build has, so that they are compiled only once.
  await Promise.all([
    runInBackground("cargo", ["build", "--package", "planground-wasm", "--target", WASM_TARGET, ...optimisation]),
    runInBackground("cargo", ["build", "--quiet", "--workspace", "--bin", "planground-bindgen"]),
    Promise.resolve().then(ensurePackages),
  ]);

  compressCatalog();

  const target = targetFolder();
  const compiled = join(target, WASM_TARGET, quick ? "debug" : "wasm", "planground_wasm.wasm");
  const fingerprint = createHash("sha256").update(readFileSync(compiled)).update(WASM_OPT_PASSES.join()).digest("hex");
  const isBuilt = [wasm, bindings, stamp].every((file) => existsSync(file));
  if (isBuilt && readFileSync(stamp, "utf8") === fingerprint) return;

  rmSync(stamp, { force: true });
  run(join(target, "debug", executableName("planground-bindgen")), [compiled, generated]);
  if (!quick) {
    announce("Optimising the wasm");
    runTool("binaryen", "wasm-opt", [...WASM_OPT_PASSES, wasm, "-o", wasm]);
  }
  writeFileSync(stamp, fingerprint);
}
