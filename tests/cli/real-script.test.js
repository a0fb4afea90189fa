// Runs an exported script under real Terraform. It needs `terraform`, and in TF_PLUGINS a mirror of hashicorp/time.

import { expect, test } from "vitest";
import { findProgram } from "../../web/scripts/shell.js";
import { runProgram } from "../conformance/runner/programs.js";
import { sandbox } from "./sandbox.js";

const FILES = {
  "main.tf": `variable "image" { default = "v1" }

resource "time_sleep" "member" {
  for_each = toset(["a", "it's $(b)", "c \\"$\${x}\\""])

  create_duration  = "2s"
  destroy_duration = "1s"
  triggers         = { image = var.image }
}
`,
  "scenario.hcl": `before {}
change { variables = { image = "v2" } }
variant "rolling" {
  rolling "time_sleep.member" { max_unavailable = 1 }
}
`,
};

/** How many members are down after each change. One is down from the start of its destroy to the end of its create. */
function membersDown(log) {
  const events = log.split("\n").flatMap((line) => (line.startsWith("{") ? [JSON.parse(line)] : []));
  const shifts = { "apply_start delete": 1, "apply_complete create": -1 };
  const counts = [0];
  for (const { type, hook } of events) {
    const shift = shifts[`${type} ${hook?.action}`];
    if (shift) counts.push(counts.at(-1) + shift);
  }
  return counts.slice(1);
}

test.skipIf(!process.env.TF_PLUGINS || !findProgram("terraform"))(
  "never two members down, where a plain apply takes all three",
  async () => {
    const box = sandbox(FILES);
    const run = async (program, ...args) => {
      const env = { CHECKPOINT_DISABLE: "1", HEALTH_CHECK: "true" };
      const { status, stdout, stderr } = await runProgram(program, args, { cwd: box.path("."), env });
      expect(status, stdout + stderr).toBe(0);
      return stdout;
    };
    await run("terraform", "init", `-plugin-dir=${process.env.TF_PLUGINS}`);
    await run("terraform", "apply", "-auto-approve");

    const scripted = await run("sh", "-c", await box.text("script"), "script", "-auto-approve", "-json");
    expect(membersDown(scripted)).toEqual([1, 0, 1, 0, 1, 0]);
    const plain = await run("terraform", "apply", "-auto-approve", "-json", "-var=image=v3");
    expect(Math.max(...membersDown(plain))).toBe(3);
  },
  300_000,
);
