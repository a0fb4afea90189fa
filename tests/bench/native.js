// Times programs from start to exit.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const GNU_TIME = process.platform === "linux" && existsSync("/usr/bin/time") ? ["/usr/bin/time", "-f", "%M"] : [];

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function once(command, folder) {
  const [program, ...args] = [...GNU_TIME, ...command];
  const env = { ...process.env, CHECKPOINT_DISABLE: "1" };
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: folder,
    env,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${command.join(" ")} failed in ${folder}:\n${stdout}${stderr}`);
  const megabytes = GNU_TIME.length > 0 ? Number(stderr.trim().split("\n").at(-1)) / 1000 : Number.NaN;
  return { seconds, megabytes, stdout };
}

/** The median time and peak memory of several runs. Memory needs GNU time, and is otherwise NaN. */
export function measure(command, folder, runs) {
  const all = Array.from({ length: runs }, () => once(command, folder));
  const [seconds, megabytes] = ["seconds", "megabytes"].map((name) => median(all.map((run) => run[name])));
  return { seconds, megabytes, stdout: all[0].stdout };
}
