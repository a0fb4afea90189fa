// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are HCL templates
// A folder is read as Terraform reads it, and its link gives the same run with no flags and no environment.

import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sandbox } from "./sandbox.js";

const unix = process.platform !== "win32";

const MAIN = `variable "n" {
  default = 1
}
variable "name" {
  default = "default"
}
variable "zones" {
  type    = list(string)
  default = []
}
resource "terraform_data" "a" {
  count = var.n
  input = [var.name, var.zones, terraform.workspace]
}
`;

/** A state that holds the first `count` instances of MAIN's resource. */
function state(count, outputs = {}) {
  const instance = (_, index_key) => ({ index_key, attributes: { id: `id-${index_key}` } });
  const instances = Array.from({ length: count }, instance);
  const resources = [{ mode: "managed", type: "terraform_data", name: "a", instances }];
  return JSON.stringify({ version: 4, serial: 1, outputs, resources });
}

const existing = (plan) => plan.resource_changes.filter(({ change }) => change.before).length;
const input = (plan) => plan.resource_changes[0].change.after.input;

/** Plans each variant, and checks that the link gives the same plans and runs, in an environment that would differ. */
async function run(box, env = {}, ...args) {
  const json = async (where, options, ...words) => {
    const { status, stdout, stderr } = await where.runWith(options, ...words, "--json");
    expect(status, stderr + stdout).toBe(0);
    return { result: JSON.parse(stdout), stderr };
  };
  const { result: compared, stderr } = await json(box, { env }, "compare", ...args);
  const { link, files } = (await json(box, { env }, "share", ...args)).result;
  const elsewhere = sandbox({ "terraform.tfstate": state(9) });
  const foreign = { env: { TF_VAR_n: "9", TF_WORKSPACE: "foreign", TF_CLI_ARGS: "-destroy" } };

  const figures = ({ variants }) => variants.map(({ diagnostics, ...rest }) => rest);
  expect(figures((await json(elsewhere, foreign, "compare", link)).result)).toEqual(figures(compared));

  const plans = {};
  for (const { name } of compared.variants) {
    plans[name] = (await json(box, { env }, "plan", "--variant", name, ...args)).result;
    const linked = (await json(elsewhere, foreign, "plan", "--variant", name, link)).result;
    expect(linked.resource_changes, name).toEqual(plans[name].resource_changes);
    expect(linked.output_changes, name).toEqual(plans[name].output_changes);
  }
  return { plan: Object.values(plans)[0], plans, stderr, link, files: files.map(({ name }) => name) };
}

describe("variables", () => {
  test("TF_VAR_ is read by the variable's type, and an undeclared one is left alone", async () => {
    const box = sandbox({ "main.tf": MAIN });
    const env = { TF_VAR_name: '["${x}"]\n', TF_VAR_zones: '["a", # first\n"b"]', TF_VAR_other: "unrelated" };
    const { plan, stderr, link } = await run(box, env);
    expect(input(plan)).toEqual(['["${x}"]\n', ["a", "b"], "default"]);
    expect(stderr).toBe("Read TF_VAR_name and TF_VAR_zones. To ignore that, pass --isolated.\n");

    await box.text("unpack", link, "--out", "out");
    expect(box.read("out/scenario.hcl")).not.toContain("unrelated");
  });

  const sources = {
    "terraform.tfvars": { files: { "terraform.tfvars": 'name = "terraform.tfvars"' } },
    ".auto.tfvars": { files: { ".auto.tfvars": 'name = ".auto.tfvars"' } },
    "a.auto.tfvars": { files: { "a.auto.tfvars": 'name = "a.auto.tfvars"' } },
    scenario: { files: { "scenario.hcl": 'change {\n  variables = { name = "scenario", n = 2 }\n}\n' } },
    "--var-file": { files: { "f.tfvars": 'name = "--var-file"' }, args: ["--var-file=f.tfvars"] },
    "--var": { args: ["--var=name=--var"] },
    "a later file": { files: { "g.tfvars": 'name = "a later file"' }, args: ["--var-file=g.tfvars"] },
  };
  test.each(Object.keys(sources))("%s wins over TF_VAR_ and all that come before it", async (name) => {
    const given = Object.values(sources).slice(0, Object.keys(sources).indexOf(name) + 1);
    const box = sandbox(Object.assign({ "main.tf": MAIN }, ...given.map(({ files }) => files)));
    const { plan } = await run(box, { TF_VAR_name: "environment" }, ...given.flatMap(({ args = [] }) => args));
    expect(input(plan)[0]).toBe(name);
  });

  test("a text that is overridden is not parsed, and one that holds must parse", async () => {
    const box = sandbox({ "main.tf": MAIN });
    const env = { TF_VAR_zones: "[" };
    expect(input((await run(box, env, "--var=zones=[[", '--var=zones=["x"]')).plan)[1]).toEqual(["x"]);
    expect((await box.runWith({ env }, "plan")).status).toBe(1);
  });

  test("TF_VAR_ reaches before, as terraform.tfvars does, and flags do not", async () => {
    const box = sandbox({ "main.tf": MAIN, "scenario.hcl": "before {}\n" });
    const { plan } = await run(box, { TF_VAR_n: "3" }, "--var=n=4");
    expect([existing(plan), plan.resource_changes.length]).toEqual([3, 4]);
  });

  test("each variant keeps its own variables, however they are written", async () => {
    const scenario = `change {
  variables = { name = "shared" }
}
variant "inherits" {}
variant "own" {
  change { variables = { n = 2 } }
}
variant "computed" {
  before { variables = { n = 5 } }
  change { variables = merge({ name = "computed" }, { n = 3 }) }
}
`;
    const box = sandbox({ "main.tf": MAIN, "scenario.hcl": scenario, "f.tfvars": 'name = "file"' });
    const summary = ({ plans }) =>
      Object.values(plans).map((plan) => `${input(plan)[0]} ${plan.resource_changes.length}`);
    const env = { TF_VAR_name: "environment", TF_VAR_n: "4" };
    expect(summary(await run(box, env))).toEqual(["shared 4", "environment 2", "computed 5"]);
    expect(summary(await run(box, {}, "--var-file=f.tfvars"))).toEqual(["file 1", "file 2", "file 5"]);
  });

  test("TF_CLI_ARGS come before the flags, less those that are for Terraform alone", async () => {
    const env = {
      TF_CLI_ARGS: "-lock-timeout 5m -no-color -var n=2",
      TF_CLI_ARGS_plan: "-var 'name=two words' -var n=5",
    };
    const box = sandbox({ "main.tf": MAIN });
    const { plan, stderr } = await run(box, env);
    expect([input(plan)[0], plan.resource_changes.length]).toEqual(["two words", 2]);
    expect(stderr).toContain("Read flags from TF_CLI_ARGS and TF_CLI_ARGS_plan.");
    expect((await run(box, env, "--var=n=3")).plan.resource_changes).toHaveLength(3);
  });
});

describe("workspaces and their states", () => {
  const STATES = {
    "main.tf": MAIN,
    "terraform.tfstate": state(1),
    "terraform.tfstate.d/dev/terraform.tfstate": state(2),
    "terraform.tfstate.d/prod/terraform.tfstate": state(3),
  };
  const selected = { ".terraform/environment": "dev\n" };

  test.each([
    ["default", 1, {}, {}],
    ["dev", 2, selected, {}],
    ["dev", 2, selected, { TF_WORKSPACE: "" }],
    ["prod", 3, selected, { TF_WORKSPACE: "prod" }],
    ["new", 0, selected, { TF_WORKSPACE: "new" }],
    ["prod", 3, { ...selected, "data/environment": "prod" }, { TF_DATA_DIR: "data" }],
    ["prod", 3, { "scenario.hcl": 'change { workspace = "prod" }' }, { TF_WORKSPACE: "dev" }],
  ])("%s, with %i objects, from %j and %j", async (workspace, count, files, env) => {
    const { plan } = await run(sandbox({ ...STATES, ...files }), env);
    expect([input(plan)[2], existing(plan)]).toEqual([workspace, count]);
  });

  test("it says what it read, and --isolated reads none of it", async () => {
    const box = sandbox({ ...STATES, ...selected, ".auto.tfvars": "n = 2" });
    const env = { TF_VAR_name: "x" };
    expect((await run(box, env)).stderr).toContain(
      'Read TF_VAR_name, .auto.tfvars, the workspace "dev" from .terraform/environment and the state in terraform.tfstate.d/dev/terraform.tfstate.',
    );

    const { plan, stderr, files } = await run(box, { ...env, TF_CLI_ARGS: "-destroy" }, "--isolated");
    expect([input(plan), existing(plan), stderr, files]).toEqual([["default", [], "default"], 0, "", ["main.tf"]]);
    expect(plan.resource_changes).toHaveLength(1);
  });

  test("a name that Terraform refuses is refused", async () => {
    const { status, stderr } = await sandbox(STATES).runWith({ env: { TF_WORKSPACE: "../a" } }, "plan");
    expect([status, stderr]).toEqual([1, expect.stringContaining("Invalid workspace name")]);
  });

  test("only a variant with no before starts from the state, and --state replaces both", async () => {
    const scenario = 'variant "real" {}\nvariant "made" {\n  before {\n    variables = { n = 4 }\n  }\n}\n';
    const box = sandbox({ ...STATES, "scenario.hcl": scenario, "other.tfstate": state(6) });
    expect(Object.values((await run(box)).plans).map(existing)).toEqual([1, 4]);

    const { plans, files } = await run(box, {}, "--state=other.tfstate");
    expect(Object.values(plans).map(existing)).toEqual([6, 6]);
    expect(files).toEqual(["main.tf", "other.tfstate", "scenario.hcl"]);
  });

  test("a local backend says where the states are, and what init recorded wins", async () => {
    const backend = 'terraform {\n  backend "local" {\n    path = "a.tfstate"\n    workspace_dir = "all"\n  }\n}\n';
    const files = { ...STATES, "backend.tf": backend, "a.tfstate": state(4), "all/dev/terraform.tfstate": state(5) };
    expect(existing((await run(sandbox(files))).plan)).toBe(4);
    expect(existing((await run(sandbox(files), { TF_WORKSPACE: "dev" })).plan)).toBe(5);

    const path = sandbox({ "far.tfstate": state(6) }).path("far.tfstate");
    const record = JSON.stringify({ version: 3, backend: { type: "local", config: { path, workspace_dir: null } } });
    const recorded = await run(sandbox({ ...files, ".terraform/terraform.tfstate": record }));
    expect(existing(recorded.plan)).toBe(6);
    expect(recorded.files).toEqual(["backend.tf", "inputs/far.tfstate", "main.tf", "scenario.hcl"]);
  });

  test.each([
    ["s3", { "backend.tf": 'terraform {\n  backend "s3" {}\n}' }],
    ["gcs", { "backend.tf.json": '{"terraform": {"backend": {"gcs": {}}}}' }],
    ["cloud", { "backend.tf": "terraform {\n  cloud {}\n}" }],
  ])("with the %s backend it says that it plans from nothing, unless it is given a state", async (kind, files) => {
    const box = sandbox({ ...STATES, ...files });
    const { plan, stderr } = await run(box);
    expect(existing(plan)).toBe(0);
    expect(stderr).toMatch(new RegExp(`"${kind}" backend.* plans from nothing.\n.*terraform state pull.*--state`));
    expect((await run(box, {}, "--state=terraform.tfstate")).stderr).toBe("");
  });
});

describe("a link holds the effect of", () => {
  test("every flag", async () => {
    const scenario =
      'before {\n  variables = { n = 3 }\n}\nsimulate "*" {\n  latency = { min = "1s", max = "9s" }\n}\n';
    const box = sandbox({ "main.tf": MAIN, "scenario.hcl": scenario });
    const tuning = ["--seed=7", "--parallelism=2", "--dialect=opentofu", "--refresh=false", "--var=n=6"];
    await run(box, {}, ...tuning, "--replace=terraform_data.a[0]", "--exclude=terraform_data.a[5]");
    const { plan } = await run(box, {}, "--destroy", "--target=terraform_data.a[1]");
    expect(plan.resource_changes.map(({ change }) => change.actions)).toEqual([["delete"]]);
  });

  test("files from outside the folder, under paths inside it", async () => {
    const box = sandbox({ "app/main.tf": MAIN, "a/v.tfvars": "n = 2", "b/v.tfvars": 'name = "b"', "s.json": state(1) });
    const { files } = await run(box, {}, "app", "--var-file=a/v.tfvars", "--var-file=b/v.tfvars", "--state=s.json");
    expect(files.map((name) => name.replace(/^inputs[^/]*/, "inputs")).sort()).toEqual([
      "inputs/s.json",
      "inputs/v.tfvars",
      "inputs/v.tfvars",
      "main.tf",
      "scenario.hcl",
    ]);
  });

  test.runIf(unix)("a symbolic link on a module's path", async () => {
    const box = sandbox({
      "root/main.tf": 'module "app" {\n  source = "./linked/app"\n}',
      "shared/modules/app/main.tf": 'module "common" {\n  source = "../../common"\n}',
      "shared/common/main.tf": 'resource "terraform_data" "a" {\n  input = path.module\n}',
    });
    symlinkSync("../shared/modules", box.path("root/linked"));
    const { plan, link } = await run(box, {}, "root");
    expect(input(plan)).toBe("../shared/common");

    await box.text("unpack", link, "--out", "out");
    expect(input(await box.json("plan", "out"))).toBe("../shared/common");
  });

  test("modules below an absolute TF_DATA_DIR", async () => {
    const box = sandbox({ "app/main.tf": 'module "m" {\n  source = "a/b/c"\n}', "data/modules/m/main.tf": MAIN });
    const Modules = [{ Key: "m", Source: "registry.terraform.io/a/b/c", Dir: box.path("data/modules/m") }];
    const data = sandbox({ "modules/modules.json": JSON.stringify({ Modules }) });
    expect((await run(box, { TF_DATA_DIR: data.path(".") }, "app")).plan.resource_changes).toHaveLength(1);
  });
});

describe("terraform_remote_state with the local backend", () => {
  const reading = (settings) => `data "terraform_remote_state" "r" {
  backend = "local"
  ${settings}
}
resource "terraform_data" "a" {
  input = data.terraform_remote_state.r.outputs
}
`;
  const stored = (zone) => state(0, { zone: { value: zone, type: "string" }, none: { value: null, type: "string" } });

  test.each([
    ['config = { path = "../net/terraform.tfstate" }', { zone: "default", none: null }],
    ['config = { workspace_dir = "../net/all" }\nworkspace = "dev"', { zone: "dev", none: null }],
    [
      'config = { path = "${path.cwd}/own.json" }\ndefaults = { none = 1, more = 2 }',
      { zone: "own", none: null, more: 2 },
    ],
  ])("%s", async (settings, outputs) => {
    const box = sandbox({
      "app/main.tf": reading(settings),
      "app/own.json": stored("own"),
      "net/terraform.tfstate": stored("default"),
      "net/all/dev/terraform.tfstate": stored("dev"),
    });
    expect(input((await run(box, { TF_WORKSPACE: "other" }, "app")).plan)).toEqual(outputs);
  });

  test("a missing file is an error, unless simulate gives the outputs or the files may be only a part", async () => {
    const files = { "main.tf": reading('config = { path = "absent.tfstate" }') };
    const box = sandbox(files);
    expect((await box.refusal("plan"))[0].summary).toBe("Unable to find remote state");

    const linked = await box.run("plan", (await box.text("share", "--isolated")).trim());
    expect([linked.status, linked.stderr]).toEqual([0, expect.stringContaining("are made up")]);

    const scenario = 'simulate "data.terraform_remote_state.r" {\n  values = { outputs = { zone = "given" } }\n}';
    expect(input((await run(sandbox({ ...files, "scenario.hcl": scenario }))).plan)).toEqual({ zone: "given" });
  });
});

test("with exists = false, a local state is not read", async () => {
  const files = { "main.tf": MAIN, "terraform.tfstate": state(1) };
  expect(existing((await run(sandbox(files))).plan)).toBe(1);
  expect(existing((await run(sandbox({ ...files, "scenario.hcl": "before {\n  exists = false\n}\n" }))).plan)).toBe(0);
});

test.runIf(unix)("a file at an absolute path is never taken for absent", async () => {
  const main = 'variable "p" {}\noutput "o" {\n  value = [fileexists(var.p), try(file(var.p), "none")]\n}\n';
  const box = sandbox({ "app/main.tf": main, "home/key.pub": "sesame" });
  const plan = (...args) => box.runWith({ env: { HOME: box.path("home") } }, "plan", "app", ...args);

  for (const path of [box.path("home/key.pub"), "~/key.pub"]) {
    const { status, stderr } = await plan(`--var=p=${path}`);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`Cannot read ${path}`)]);
    expect((await plan(`--var=p=${path}`, "--isolated")).stdout).toContain('"none"');
    expect((await plan(`--var=p=${path}.absent`)).stdout).toContain('"none"');
  }
});

test("what Terraform compressed into a real state is no change", async () => {
  const attributes = { id: "a", user_data: "H4sIAAAAAAAA/0okEgAAAAD//wEAAP//JYpbySgAAAA=" };
  const resources = [{ mode: "managed", type: "acme_vm", name: "a", instances: [{ attributes }] }];
  const box = sandbox({
    "main.tf": 'variable "text" {}\nresource "acme_vm" "a" {\n  user_data = base64gzip(var.text)\n}\n',
    "terraform.tfstate": JSON.stringify({ version: 4, resources }),
  });
  expect(await box.text("plan", `--var=text=${"a".repeat(40)}`)).toContain("No changes");
  expect(await box.text("plan", `--var=text=${"b".repeat(40)}`)).toContain("1 to change");
});

test("a real state's line endings and absolute paths are no change", async () => {
  const attributes = { id: "a", boot: "one\r\ntwo\r\n", command: "sh C:/Users/me/stack/run.sh /srv/stacks" };
  const resources = [{ mode: "managed", type: "acme_vm", name: "a", instances: [{ attributes }] }];
  const main = (script) =>
    `resource "acme_vm" "a" {\n  boot = <<EOT\none\ntwo\nEOT\n  command = "sh \${abspath("${script}")} /srv/stacks"\n}\n`;
  const changed = async (text) => {
    const box = sandbox({
      "stack/main.tf": text,
      "stack/terraform.tfstate": JSON.stringify({ version: 4, resources }),
    });
    return (await box.json("plan", "stack")).resource_changes[0].change.guessed_arguments;
  };

  expect(await changed(main("run.sh").replaceAll("\n", "\r\n"))).toBeUndefined();
  expect(await changed(main("other.sh").replaceAll("\n", "\r\n"))).toEqual(["command"]);
  expect(await changed(main("run.sh"))).toEqual(["boot"]);
});
