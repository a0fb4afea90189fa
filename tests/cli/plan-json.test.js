// `plan --json` has what policies read in the output of `terraform show -json`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../web/scripts/shell.js";
import { sandbox } from "./sandbox.js";

const HIDDEN = "(sensitive value)";

/** The plan that Terraform recorded for a stack, and planground's plan of the same folder. */
async function bothPlans(name, ...flags) {
  const stack = join(root, "tests/conformance/imports", name);
  const recorded = readFileSync(join(stack, "plan.json"), "utf8");
  const ours = await sandbox().text("plan", stack, "--isolated", "--json", ...flags);

  // Only a provider knows the version of its schemas.
  const parse = (text) => JSON.parse(text, (key, value) => (key === "schema_version" ? undefined : value));
  return [parse(recorded.replaceAll("hunter2-not-a-real-secret", HIDDEN)), parse(ours)];
}

/** What `describe` gives for each resource in a module and those below it, under the module's address. */
function resourcesIn(module, describe) {
  const own = (module.resources ?? []).map((resource) => [`${module.address} ${resource.address}`, describe(resource)]);
  return Object.assign(
    Object.fromEntries(own),
    ...(module.child_modules ?? []).map((child) => resourcesIn(child, describe)),
  );
}

const identity = ({ mode, type, name, index, provider_name }) => ({ mode, type, name, index, provider_name });

test("the variables and the configuration are those that Terraform recorded", async () => {
  const [real, ours] = await bothPlans("aws-web-create");
  expect(ours.variables).toEqual(real.variables);
  expect(ours.configuration).toEqual(real.configuration);
});

test("the planned values and the prior state have the objects that Terraform recorded", async () => {
  const [real, ours] = await bothPlans("aws-web-change", "--state=before.tfstate");
  const planned = (resource) => ({ ...identity(resource), cidr: resource.values.cidr_block ?? null });
  const stored = (resource) => ({ ...identity(resource), id: resource.values.id, depends_on: resource.depends_on });

  const [realPlanned, ourPlanned] = [real, ours].map((plan) => resourcesIn(plan.planned_values.root_module, planned));
  expect(ourPlanned).toEqual(realPlanned);
  expect(Object.keys(ourPlanned).length).toBeGreaterThan(40);

  const [realPrior, ourPrior] = [real, ours].map((plan) => resourcesIn(plan.prior_state.values.root_module, identity));
  expect(ourPrior).toEqual(realPrior);
  const key = "module.network module.network.aws_subnet.public[0]";
  const [realSubnet, ourSubnet] = [real, ours].map(
    (plan) => resourcesIn(plan.prior_state.values.root_module, stored)[key],
  );
  expect(ourSubnet).toEqual({ ...realSubnet, id: expect.stringMatching(/^subnet-/) });
});

test("none of those sections shows a secret", async () => {
  const box = sandbox({
    "main.tf": `variable "given" {
  sensitive = true
}
variable "by_default" {
  default   = "CANARY-default"
  sensitive = true
}
variable "short_lived" {
  default   = "CANARY-ephemeral"
  ephemeral = true
}
variable "login" {}
variable "db_password" {
  default = "CANARY-named"
}
provider "acme" {
  region  = "north"
  user    = var.login
  app_key = "CANARY-provider"
  login {
    phrase = "CANARY-nested"
  }
}
resource "terraform_data" "a" {
  input = { plain = "shown", given = var.given, inline = sensitive("CANARY-function") }
}
resource "acme_db" "a" {
  pin_wo   = "CANARY-write-only"
  password = var.db_password
}
module "m" {
  source = "git::https://me:CANARY-url@example.com/m.git?ref=v1&sshkey=CANARY-key"
  inner  = "CANARY-argument"
}
output "o" {
  value     = "CANARY-output"
  sensitive = true
}
`,
    ".terraform/modules/modules.json": '{"Modules": [{"Key": "m", "Dir": "m"}]}',
    "m/main.tf": 'variable "inner" {\n  sensitive = true\n}\n',
    "terraform.tfvars": 'given = "CANARY-given"\nlogin = "CANARY-login"',
    "scenario.hcl": "before {}",
  });
  const { variables, planned_values, prior_state, configuration } = await box.json("plan");
  expect(JSON.stringify([variables, planned_values.root_module, prior_state, configuration])).not.toContain("CANARY");

  const data = planned_values.root_module.resources.find(({ type }) => type === "terraform_data");
  expect(data.values.input).toEqual({ plain: "shown", given: HIDDEN, inline: HIDDEN });
  expect(data.sensitive_values.input).toEqual({ given: true, inline: true });
  expect(configuration.provider_config.acme.expressions.region).toEqual({ constant_value: "north" });
  expect(configuration.root_module.module_calls.m.source).toBe("git::https://example.com/m.git?ref=v1");
});

test("a destroy plans no values, and with nothing before there is no prior state", async () => {
  const main = 'resource "terraform_data" "a" {\n  provisioner "local-exec" {\n    command = "true"\n  }\n}\n';
  const created = await sandbox({ "main.tf": main }).json("plan");
  expect(created.prior_state).toBeUndefined();
  expect(created.configuration.root_module.resources[0].provisioners).toEqual([
    { type: "local-exec", expressions: { command: { constant_value: "true" } } },
  ]);

  const destroyed = await sandbox({ "main.tf": main, "scenario.hcl": "before {}" }).json("plan", "--destroy");
  expect(destroyed.planned_values.root_module).toEqual({});
  expect(destroyed.prior_state.values.root_module.resources).toHaveLength(1);
});

test("a sensitive import id is accepted as Terraform does, and is shown nowhere", async () => {
  const box = sandbox({
    "main.tf": 'resource "acme_vm" "a" {}\nimport {\n  to = acme_vm.a\n  id = sensitive(local.id)\n}\n',
    "locals.tf": 'locals {\n  id = "CANARY"\n}\n',
  });
  for (const command of [["plan"], ["plan", "--json"], ["apply", "--json"]]) {
    expect(await box.text(...command)).not.toContain("CANARY");
  }
  expect((await box.refusal("plan", "--dialect=opentofu"))[0].summary).toBe("Invalid import id argument");
});
