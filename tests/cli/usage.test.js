import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync } from "node:fs";
import { expect, test } from "vitest";
import { BINARY } from "../conformance/runner/programs.js";
import { PAIRS, sandbox, simulation } from "./sandbox.js";

const ESCAPE = "\u001b";
const plannedN = (plan) => plan.planned_values.outputs.n.value;

test("every command's help has examples", async () => {
  const box = sandbox();
  const overview = await box.text("--help");
  const commands = [
    ...overview
      .split("Commands:")[1]
      .split("\n\n")[0]
      .matchAll(/^ {2}(\w+)/gm),
  ].map(([, name]) => name);
  expect(commands).toEqual(expect.arrayContaining(["plan", "graph", "apply", "compare", "share", "unpack"]));
  for (const command of commands.filter((name) => name !== "help")) {
    expect(await box.text(command, "-help")).toContain(`Examples:\n  planground ${command}`);
  }
  expect(await box.text("-version")).toMatch(/^planground \d+\.\d+\.\d+\n$/);
});

test.each([
  [[]],
  [["destroy"]],
  [["plan", "--paralelism=2"]],
  [["plan", "-parallelism=0"]],
  [["plan", "--dialect", "pulumi"]],
  [["plan", "--state-out", "x"]],
  [["graph", "--format", "png"]],
  [["unpack", "link"]],
])("%j is wrong usage", async (args) => {
  const { status, stdout, stderr } = await sandbox({ "main.tf": PAIRS }).run(...args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("--help");
});

test("Terraform's spellings work", async () => {
  const box = sandbox({ "app/main.tf": PAIRS });
  for (const flags of [["-var=n=2"], ["-var", "n=2"], ["--var=n=2"], ["--var", "n=2"]]) {
    expect(plannedN(await box.json("plan", "app", ...flags))).toBe(2);
  }
  const habits = ["-auto-approve", "-input=false", "-lock=false", "-no-color", "-refresh=false", "-destroy=false"];
  expect(await box.text("-chdir=app", "apply", ...habits)).toContain("2 added");
  expect(JSON.parse(await box.text("graph", "-json", "-destroy", "app")).nodes).toEqual([]);
});

test("a later variable wins, whether it comes from a flag or a file", async () => {
  const box = sandbox({ "app/main.tf": PAIRS, "three.tfvars": "n = 3", "app/four.tfvars": "n = 4" });
  expect(plannedN(await box.json("plan", "app", "--var=n=2", "--var-file=three.tfvars"))).toBe(3);
  expect(plannedN(await box.json("plan", "app", "--var-file", box.path("three.tfvars"), "--var=n=2"))).toBe(2);
  expect(plannedN(await box.json("plan", "app", "--var-file=four.tfvars"))).toBe(4);
});

test("flags override scenario.hcl, and pick variants", async () => {
  const box = sandbox(simulation("rolling-keeps-a-quorum"));
  const durations = async (...flags) => (await box.json("compare", ...flags)).variants.map((it) => it.duration_ms);
  expect(await durations("--variant", "rolling", "--variant", "serial")).toEqual([250_000, 210_000]);
  expect(await durations("--variant", "serial", "--parallelism", "3")).toEqual([70_000]);
  expect(await durations("--var", "image=v1")).toEqual([0, 0, 0, 0]);
  expect((await box.refusal("plan", "--variant", "roling"))[0].hints.join()).toContain("rolling");
});

test("the seed decides what is random", async () => {
  const box = sandbox({
    "main.tf": PAIRS,
    "scenario.hcl": 'simulate "*" {\n  latency = { min = "1s", max = "1h" }\n}',
  });
  const [first, again, other] = await Promise.all(["7", "7", "8"].map((seed) => box.text("apply", "--seed", seed)));
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

test.each([
  [["plan", "absent"], "absent"],
  [["plan", "main.tf"], "not a scenario"],
  [["plan", "--state", "absent.tfstate"], "absent.tfstate"],
  [["plan", "--var-file", "absent.tfvars"], "absent.tfvars"],
  [["plan", "--var", "n"], "--var"],
  [["plan", "--target", "acme_vm.web["], "--target"],
  [["compare", "--replace", "?"], "--replace"],
  [["plan", "https://example.com/#pg1.abc"], "cut off"],
])("%j is an error in the input", async (args, mention) => {
  const box = sandbox({ "main.tf": PAIRS });
  expect((await box.refusal(...args))[0]).toMatchObject({
    severity: "error",
    summary: expect.stringContaining(mention),
  });
  expect(await box.run(...args)).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining(mention) });
});

test.each(["plan", "graph", "apply", "compare", "share"])("%s says where a syntax error is", async (command) => {
  const box = sandbox({
    "app/main.tf": 'module "m" {\n  source = "../m"\n}\n',
    "m/main.tf": "locals {\n  a = = 1\n}\n",
  });
  const range = { filename: "../m/main.tf", start: { line: 2 } };
  expect(await box.refusal(command, "app")).toMatchObject([{ severity: "error", range }]);
  expect((await box.run(command, "app")).stderr).toMatch(/\.\.\/m\/main\.tf:2:\d+\n {3}2 \| {3}a = = 1\n {5}\| +\^/);
});

test("a cycle is an error for plan, and a result for compare", async () => {
  const box = sandbox({
    "main.tf": 'resource "a_b" "x" {\n  y = a_b.y.id\n}\nresource "a_b" "y" {\n  x = a_b.x.id\n}\n',
  });
  expect((await box.refusal("plan"))[0].summary).toContain("Cycle");
  expect((await box.json("compare")).variants).toMatchObject([
    { name: "default", status: "refused", duration_ms: 0, diagnostics: [{ severity: "error" }] },
  ]);
});

test("colour is for terminals, or for those who ask", async () => {
  const box = sandbox({ "main.tf": PAIRS });
  const forced = { env: { CLICOLOR_FORCE: "1" } };
  for (const command of ["plan", "apply", "compare"]) {
    expect(await box.text(command)).not.toContain(ESCAPE);
    expect((await box.runWith(forced, command)).stdout).toContain(ESCAPE);
    expect((await box.runWith(forced, command, "-no-color")).stdout).not.toContain(ESCAPE);
    expect((await box.runWith(forced, command, "--json")).stdout).not.toContain(ESCAPE);
  }
});

test("a scenario's text cannot control the terminal", async () => {
  const box = sandbox({ "main.tf": PAIRS, "scenario.hcl": 'title = "a\\u001b[2Jb"' });
  expect(await box.text("compare")).toContain("a\ufffd[2Jb");
});

async function runInto(box, stdout, args, started = () => {}) {
  const child = spawn(BINARY, args, { cwd: box.path("."), stdio: ["ignore", stdout, "pipe"] });
  started(child);
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  return { status, stderr: stderr.join("") };
}

test("a closed pipe ends the output quietly, and the state is still written", async () => {
  const box = sandbox({ "main.tf": PAIRS });
  const args = ["apply", "--var=n=1000", "--state-out=after.json"];
  expect(await runInto(box, "pipe", args, (child) => child.stdout.destroy())).toEqual({ status: 0, stderr: "" });
  expect(JSON.parse(box.read("after.json")).resources[0].instances).toHaveLength(1000);
});

test.runIf(existsSync("/dev/full"))("output that is lost to a full disk is an error", async () => {
  const full = openSync("/dev/full", "w");
  const { status, stderr } = await runInto(sandbox({ "main.tf": PAIRS }), full, ["plan"]);
  closeSync(full);
  expect([status, stderr]).toEqual([1, expect.stringContaining("Cannot write the output")]);
});
