// npm's `prepare`: builds what the package holds, for `npm pack` and for an install from git.

import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.js";

const { npm_command: command = "", npm_config_local_prefix: project, npm_config_global: global } = process.env;

// npm also runs this after it has installed a checkout's own dependencies, when nobody has asked for a build.
const isOwnProject = project !== undefined && realpathSync(project) === realpathSync(root) && global !== "true";
// npm 10 runs it for `npm pack` in spite of --ignore-scripts.
const isAskedFor = ["pack", "publish", "link"].includes(command) && process.env.npm_config_ignore_scripts !== "true";

if (!isOwnProject || isAskedFor) {
  const build = [join(root, "web/scripts/build.js"), ...(process.env.PLANGROUND_QUICK ? ["--quick"] : [])];
  // Programs read the tarball's name from the standard output of `npm pack`.
  process.exitCode = spawnSync(process.execPath, build, { stdio: ["ignore", 2, 2] }).status ?? 1;
}
