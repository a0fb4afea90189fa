// Finds a Rust toolchain that can build for wasm, or installs one.

import { existsSync, readdirSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { announce, attempt, Failure, findProgram, output, root } from "./shell.js";

export const WASM_TARGET = "wasm32-unknown-unknown";

const CONDA_PACKAGES = ["rust=1.96.0", `rust-std-${WASM_TARGET}=1.96.0`];
const ownToolchain = join(root, ".toolchain");
const ownPrograms = join(ownToolchain, process.platform === "win32" ? "Library/bin" : "bin");

/** @param {string} rustc */
function hasWasmTarget(rustc) {
  const libraries = output(rustc, ["--print", "target-libdir", "--target", WASM_TARGET]);
  return libraries !== undefined && existsSync(libraries) && readdirSync(libraries).some((f) => f.startsWith("libstd"));
}

function hasLinters() {
  return ["clippy", "fmt"].every((command) => output("cargo", [command, "--version"]) !== undefined);
}

/** Puts .toolchain/ first on the PATH of this process and its children, if it is complete. */
function useOwnToolchain() {
  if (!hasWasmTarget(join(ownPrograms, "rustc"))) return false;
  process.env.PATH = `${ownPrograms}${delimiter}${process.env.PATH}`;
  return true;
}

/** @param {boolean} linters */
function completeWithRustup(linters) {
  if (!findProgram("rustup")) return;
  if (!hasWasmTarget("rustc")) {
    announce("Adding the wasm target with rustup");
    if (!attempt("rustup", ["target", "add", WASM_TARGET])) return;
  }
  if (linters && !hasLinters()) attempt("rustup", ["component", "add", "clippy", "rustfmt"]);
}

function installOwnToolchain() {
  const conda = findProgram("micromamba", "mamba", "conda");
  if (!conda) return false;
  announce("Installing Rust with the wasm target from conda-forge, into .toolchain/");
  // An interrupted install leaves a folder that conda refuses to create again.
  rmSync(ownToolchain, { recursive: true, force: true });
  const channel = ["--override-channels", "--channel", "conda-forge"];
  return attempt(conda, ["create", "--yes", "--quiet", "--prefix", ownToolchain, ...channel, ...CONDA_PACKAGES]);
}

/**
 * Afterwards `cargo` on this process's PATH builds for wasm, and has clippy and rustfmt if `linters` is set.
 * @param {{ linters?: boolean }} needs
 */
export function ensureRust({ linters = false } = {}) {
  const ready = () => hasWasmTarget("rustc") && (!linters || hasLinters());
  // Once it exists it is always preferred, since changing compilers rebuilds everything.
  if (useOwnToolchain() || ready()) return;
  completeWithRustup(linters);
  if (ready() || (installOwnToolchain() && useOwnToolchain())) return;

  const missing = !findProgram("cargo") ? "Rust" : hasWasmTarget("rustc") ? "clippy or rustfmt" : "Rust's wasm target";
  throw new Failure(
    [
      `${missing} is missing and could not be installed. With rustup (https://rustup.rs), run:`,
      `  rustup target add ${WASM_TARGET}`,
      ...(linters ? ["  rustup component add clippy rustfmt"] : []),
      "Or, with micromamba (https://mamba.readthedocs.io):",
      `  micromamba create --prefix ./.toolchain --channel conda-forge ${CONDA_PACKAGES.join(" ")}`,
    ].join("\n"),
  );
}

/** Where cargo builds, which its settings can move. */
export function targetFolder() {
  const metadata = output("cargo", ["metadata", "--format-version=1", "--no-deps"]);
  if (metadata === undefined) throw new Failure("Cargo cannot read the workspace. To see why: cargo metadata");
  return String(JSON.parse(metadata).target_directory);
}
