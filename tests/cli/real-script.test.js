// Exported scripts under real Terraform and OpenTofu: they do what was simulated, or stop before they change anything.

import { describe, expect, test } from "vitest";
import { runProgram } from "../conformance/runner/programs.js";
import { lacksRealTools, members, NEW_IMAGE, ROLLING, rolled, workspace } from "./real-script-workspace.js";

const DATABASE = 'resource "terraform_data" "database" { triggers_replace = var.image }\n';

describe.skipIf(lacksRealTools)("a script checks the real plan", () => {
  test("members with awkward keys roll one at a time, and a second run changes nothing", async () => {
    const keys = String.raw`["a  b", "it's $(touch ran)", "c \"$${"$"}{x}\" \\", "l\nCHANGES\n<é&>\u00a0😀"]`;
    const box = await workspace({
      "main.tf": members().replace("count = 3", () => `for_each = toset(${keys})`),
      "scenario.hcl": NEW_IMAGE.replace("v2", "it's $(touch ran)").replace('"rolling"', '"a\\ntouch ran"'),
    });
    await box.writeScript();

    const events = await box.finishes();
    expect(events.map((event) => event.split(" ")[0]).join(" ")).toBe("delete create health ".repeat(4).trim());
    expect(new Set(events.map((event) => event.replace(/^\w+ /, ""))).size).toBe(4);
    expect((await box.finishes()).filter((event) => !event.startsWith("health"))).toEqual([]);
    expect(box.list().filter((name) => /ran$|progress/.test(name))).toEqual([]);
  });

  test("a workspace with more or fewer members than were planned", async () => {
    const box = await workspace({
      "main.tf": members(undefined, 5),
      "scenario.hcl": NEW_IMAGE,
    });
    const writeFor = async (size) => {
      box.write("planned/main.tf", members(undefined, size));
      box.write("planned/scenario.hcl", `before {}\n${NEW_IMAGE}`);
      box.write("roll.sh", await box.text("script", "planned"));
    };

    await writeFor(2);
    await box.stopsAtOnce("not simulated: replace terraform_data.member[4]");
    await writeFor(6);
    await box.stopsAtOnce("not planned: replace terraform_data.member[5]");
  });

  test("a configuration that was edited afterwards, before the run or during it", async () => {
    const balancer = 'resource "terraform_data" "balancer" { input = var.image }\n';
    const box = await workspace({ "main.tf": members() + balancer, "scenario.hcl": NEW_IMAGE });
    await box.writeScript();

    box.write("main.tf", members() + balancer + DATABASE);
    await box.stopsAtOnce("not simulated: create terraform_data.database");
    box.write("main.tf", members() + balancer.replace("var.image", '"v1"'));
    await box.stopsAtOnce("not planned: update terraform_data.balancer");

    box.write("main.tf", members() + balancer);
    box.write("late.txt", DATABASE);
    const env = { HEALTH_CHECK: "sh -c 'cp late.txt late.tf'" };
    expect(await box.stops("stage 4 is not what", { env })).toHaveLength(6);
  });

  test("a member that is broken before its turn", async () => {
    const box = await workspace({ "main.tf": members(), "scenario.hcl": NEW_IMAGE });
    await box.writeScript();

    await box.terraform("taint", "terraform_data.member[1]");
    await box.stopsAtOnce("already tainted or gone: terraform_data.member[1]");
    await box.terraform("destroy", "-auto-approve", "-target=terraform_data.member[1]");
    await box.stopsAtOnce("already tainted or gone: terraform_data.member[1]");
  });

  test("modules as members, with a target and a variable file", async () => {
    const box = await workspace({
      "main.tf": `variable "image" { default = "v1" }
module "node" {
  source = "./node"
  count  = 2
  image  = var.image
}
${DATABASE}`,
      "node/main.tf": members(undefined, 1),
      "new image.tfvars": 'image = "v2"',
      "scenario.hcl": ROLLING.replace("terraform_data.member", "module.node"),
    });
    await box.writeScript("--target=module.node", "--var-file=new image.tfvars", "--refresh=false");

    const eventsOf = (node) => [`delete ${node}.member[0]`, `create ${node}.member[0]`, `health ${node}`];
    expect(await box.finishes()).toEqual(["module.node[0]", "module.node[1]"].flatMap(eventsOf));
  });

  test("another workspace than the simulated one", async () => {
    const box = await workspace({ "main.tf": members(), "scenario.hcl": NEW_IMAGE });
    await box.writeScript();
    await box.terraform("workspace", "new", "-state=terraform.tfstate", "production");
    await box.stopsAtOnce('The selected workspace is "production"');
  });

  test("--exclude is refused for Terraform, and kept by OpenTofu", async () => {
    const box = await workspace({ "main.tf": members() + DATABASE, "scenario.hcl": NEW_IMAGE }, { tool: "tofu" });
    const flag = "--exclude=terraform_data.database";
    const [refusal] = await box.refusal("script", "--state=terraform.tfstate", flag);
    expect(refusal.detail).toBe("The variant uses exclude, but Terraform has no -exclude flag.");

    await box.writeScript(flag, "--dialect=opentofu");
    expect(await box.finishes()).toEqual(rolled(0, 1, 2));
  });

  test("a proposed setting in the configuration is refused, as Terraform refuses it", async () => {
    const box = await workspace({ "main.tf": members() });
    box.write("main.tf", members("lifecycle {\n rolling {}\n}"));
    await expect(box.terraform("validate", "-no-color")).rejects.toThrow("Unsupported block type");
    expect(await box.refusal("script")).toMatchObject([{ summary: "There is no script for this variant" }]);
  });

  test.for(["terraform", "tofu"])("moves, imports, forgets, reads and old objects, under %s", async (tool) => {
    const disks = `resource "terraform_data" "disk" {
  count            = 2
  triggers_replace = var.image
  lifecycle { create_before_destroy = true }
}
`;
    const inModule = 'module "app" {\n source = "./app"\n image = var.image\n}\n';
    const common = disks + inModule;
    const box = await workspace(
      {
        "stack/main.tf": `${members("triggers_replace = terraform_data.disk[count.index].id", 2)}${common}
resource "terraform_data" "old" {}
resource "terraform_data" "forgotten" {}
resource "terraform_data" "dropped" {}`,
        "stack/app/main.tf": 'variable "image" {}\nresource "terraform_data" "setting" { input = var.image }',
        "scenario.hcl": NEW_IMAGE.replace(/change \{(.*) \}\n/, 'change {\n source = "stack"\n$1\n}\n'),
      },
      { tool, directory: "stack" },
    );
    const body = "triggers_replace = terraform_data.disk[count.index].id\n depends_on = [terraform_data.adopted]";
    box.write(
      "stack/main.tf",
      `${members(body, 2)}${common}
resource "terraform_data" "new" {}
resource "terraform_data" "adopted" {}
moved {
  from = terraform_data.old
  to   = terraform_data.new
}
import {
  to = terraform_data.adopted
  id = "existing"
}
removed {
  from = terraform_data.forgotten
  lifecycle { destroy = false }
}
data "terraform_remote_state" "own" {
  backend    = "local"
  config     = { path = "terraform.tfstate" }
  depends_on = [terraform_data.member]
}`,
    );
    await box.writeScript(`--dialect=${tool}`);

    const first = await box.stops("did not become healthy", { env: { UNHEALTHY: "terraform_data.member[0]" } });
    expect(first.toSorted()).toEqual(["create disk[0]", "create disk[1]", ...rolled(0)].toSorted());
    const second = await box.finishes();
    expect(second.slice(0, 4)).toEqual(["health member[0]", ...rolled(1)]);
    const rest = ["delete disk[0]", "delete disk[1]", "delete dropped", "update module.app.setting"];
    expect(second.slice(4).toSorted()).toEqual(rest);
    expect(await box.terraform("plan", "-var=image=v2")).toContain("No changes.");
  });

  test("a destroy, once a move is recorded", async () => {
    const box = await workspace({
      "main.tf": `${members()}resource "terraform_data" "old" {}`,
      "scenario.hcl": ROLLING,
    });
    const moved =
      'resource "terraform_data" "new" {}\nmoved {\n from = terraform_data.old\n to = terraform_data.new\n}';
    box.write("main.tf", members() + moved);
    const [refusal] = await box.refusal("script", "--destroy");
    expect(refusal.detail).toContain("both ends of a move");

    await box.terraform("apply", "-refresh-only", "-auto-approve");
    await box.writeScript("--destroy");
    expect(await box.finishes()).toEqual(["delete member[0]", "delete member[1]", "delete member[2]", "delete new"]);
  });
});

describe.skipIf(lacksRealTools)("a script checks its settings", () => {
  test("wrong ones stop it at once, and a timeout with a unit and a check with arguments work", async () => {
    const box = await workspace({ "main.tf": members(undefined, 2), "scenario.hcl": NEW_IMAGE });
    await box.writeScript();

    await box.stopsAtOnce('HEALTH_TIMEOUT is "soon"', { env: { HEALTH_TIMEOUT: "soon" } });
    await box.stopsAtOnce('starts with "./missing"', { env: { HEALTH_CHECK: "./missing --port 80" } });
    await box.stopsAtOnce('starts with "./main.tf"', { env: { HEALTH_CHECK: "./main.tf" } });
    await box.stopsAtOnce("not a valid shell command", { env: { HEALTH_CHECK: "true 'open" } });
    await box.stopsAtOnce("not a valid shell command", { env: { HEALTH_CHECK: "true;" } });
    await box.stopsAtOnce("Set HEALTH_CHECK", { env: { HEALTH_CHECK: "" } });
    await box.stopsAtOnce("There is no program", { env: { TERRAFORM: "no-such-program" } });
    await box.stopsAtOnce("TF_CLI_ARGS", { env: { TF_CLI_ARGS_plan: "-target=terraform_data.member" } });
    await box.stopsAtOnce("cannot take -parallelism", { args: ["-auto-approve", "-parallelism=50"] });
    await box.stopsAtOnce("cannot take -destroy", { args: ["-auto-approve", "-destroy"] });
    await box.stopsAtOnce("was not approved", { args: [], input: "no\n" });

    const env = { HEALTH_TIMEOUT: "10m", HEALTH_CHECK: "'./bin/health check' --port 80" };
    expect(await box.finishes({ env, args: [], input: "yes\nyes\n" })).toEqual(rolled(0, 1));
  });

  test("a plan that cannot be read is not taken for one without changes", async () => {
    const box = await workspace({ "main.tf": members(), "scenario.hcl": NEW_IMAGE });
    await box.writeScript();
    box.write("cut", '#!/bin/sh\nif [ "$2" = show ]; then terraform "$@" | head -c 300; else terraform "$@"; fi\n');
    await runProgram("chmod", ["+x", box.path("cut")]);
    await box.stopsAtOnce("could not be read", { env: { TERRAFORM: "./cut" } });
  });

  test("secrets come from the environment, win over terraform.tfvars, and stay private", async () => {
    const box = await workspace({
      "main.tf": `variable "db-password" { sensitive = true }
variable "keys" {
  type      = list(string)
  sensitive = true
}
variable "token" {
  ephemeral = true
  default   = ""
}
resource "terraform_data" "login" { input = [var.db-password, var.keys] }`,
      "terraform.tfvars": 'db-password = "old"\nkeys = []',
      "scenario.hcl": 'change { variables = { db-password = "CANARY", token = "CANARY" } }',
      // It notes the command line, and the permissions of the folder with the saved plans.
      spy: '#!/bin/sh\necho "$@" >>seen\nls -ld "$TMPDIR"/planground.* >>seen\nexec terraform "$@"\n',
    });
    await runProgram("chmod", ["+x", box.path("spy")]);
    expect(await box.writeScript('--var=keys=["CANARY"]')).not.toContain("CANARY");

    const password = `CANARY "$(x)" \\ '\${y}' é\n\tend\n`;
    const env = { TERRAFORM: "./spy", TF_VAR_db_password: password, TF_VAR_keys: '["CANARY"]' };
    await box.stopsAtOnce("Set TF_VAR_token", { env });
    expect(await box.finishes({ env: { ...env, TF_VAR_token: "CANARY" } })).toEqual(["update login"]);

    const { values } = JSON.parse(await box.terraform("show", "-json"));
    expect(values.root_module.resources[0].values.input).toEqual([password, ["CANARY"]]);
    expect(box.read("seen")).not.toContain("CANARY");
    expect(new Set(box.read("seen").match(/^d\S{9}/gm))).toEqual(new Set(["drwx------"]));
  });

  test("ShellCheck finds nothing in a script", async () => {
    const box = await workspace({ "main.tf": members(), "scenario.hcl": NEW_IMAGE });
    await box.writeScript();
    expect(await runProgram("shellcheck", ["--shell=sh", box.path("roll.sh")])).toMatchObject({
      status: 0,
      stdout: "",
    });
  });
});
