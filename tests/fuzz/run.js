// npm run fuzz [-- TARGET...] [--minutes N] [--no-build]: fuzzes one target after another. README.md has the rest.

import { spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { announce, executableName, Failure, main, output, run } from "../../web/scripts/shell.js";
import { targetFolder } from "../../web/scripts/toolchain.js";
import { seeds } from "./seeds.js";

const COVERAGE = ["level=4", "inline-8bit-counters", "pc-table", "trace-compares"];
/** libFuzzer stops at a hang, a stack overflow or too much memory, and is started again this often. */
const MOST_STARTS = 20;

/** @param {string} host */
function build(host) {
  const coverage = COVERAGE.map((flag) => `-Cllvm-args=-sanitizer-coverage-${flag}`);
  // Naming the target keeps these flags away from build scripts.
  process.env.RUSTFLAGS = ["-Cpasses=sancov-module", ...coverage].join(" ");
  run("cargo", ["build", "-p", "planground-fuzz", "--features", "libfuzzer", "--profile", "fuzz", "--target", host]);
}

/**
 * @param {string} program
 * @param {string} target
 * @param {string} folder
 * @param {number} seconds
 * @returns {string[]} The files that show a fault.
 */
function fuzz(program, target, folder, seconds) {
  const [corpus, findings, logPath] = ["corpus", "findings", "log"].map((name) => join(folder, name));
  mkdirSync(findings, { recursive: true });
  if (!existsSync(corpus)) {
    mkdirSync(corpus);
    for (const [index, seed] of seeds[target]().entries()) writeFileSync(join(corpus, `seed-${index}`), seed);
  }
  const log = openSync(logPath, "w");
  const end = Date.now() + seconds * 1000;
  for (let start = 0; start < MOST_STARTS && Date.now() < end; start++) {
    const flags = [
      `-max_total_time=${Math.ceil((end - Date.now()) / 1000)}`,
      `-artifact_prefix=${findings}/`,
      ...["-timeout=60", "-rss_limit_mb=2048", "-mutate_depth=3", "-print_final_stats=1"],
    ];
    const env = { ...process.env, FUZZ_TARGET: target, FUZZ_FINDINGS: findings };
    spawnSync(program, [...flags, corpus], { env, stdio: ["ignore", log, log] });
  }
  closeSync(log);
  const counts = [...readFileSync(logPath, "utf8").matchAll(/number_of_executed_units: (\d+)/g)];
  const executions = counts.reduce((sum, [, count]) => sum + Number(count), 0);
  if (executions === 0) throw new Failure(`The fuzzer ran nothing. See ${logPath}.`);
  const found = readdirSync(findings).map((name) => join(findings, name));
  console.log([`${executions} executions, ${found.length} findings`, ...found].join("\n"));
  return found;
}

await main(() => {
  const { values, positionals } = parseArgs({
    options: { minutes: { type: "string", default: "10" }, "no-build": { type: "boolean", default: false } },
    allowPositionals: true,
  });
  const known = Object.keys(seeds);
  const unknown = positionals.find((target) => !known.includes(target));
  if (unknown) throw new Failure(`There is no target "${unknown}". The targets are: ${known.join(", ")}.`);
  if (!(Number(values.minutes) > 0)) throw new Failure("--minutes takes a number above 0.");
  const host = output("rustc", ["--print", "host-tuple"]);
  if (!host) throw new Failure("Rust is missing. Install it from https://rustup.rs.");

  if (!values["no-build"]) build(host);
  const program = join(targetFolder(), host, "fuzz", executableName("planground-fuzz"));
  for (const target of positionals.length > 0 ? positionals : known) {
    announce(target);
    const found = fuzz(program, target, join(targetFolder(), "fuzzing", target), Number(values.minutes) * 60);
    if (found.length > 0) process.exitCode = 1;
  }
});
