// The configurations that the benchmark plans. Each is a function from a number of instances to files.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const resource = (name, ...settings) =>
  `resource "terraform_data" "${name}" {\n${settings.map((setting) => `  ${setting}\n`).join("")}}\n\n`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");

const step = (index) =>
  resource(
    `step${index}`,
    `input = merge(local.tags, { step = format("%s-%02d", var.name, ${index}), after = terraform_data.step${index - 1}.id })`,
  );

/** Terraform can plan these too. */
export const PLAIN = {
  wide: (size) => ({ "main.tf": resource("record", `count = ${size}`, `input = "record-\${count.index}"`) }),
  layers: (size) => ({
    "main.tf": [
      resource("disk", `count = ${size / 4}`),
      resource("nic", `count = ${size / 4}`, "input = terraform_data.disk[count.index].id"),
      resource("vm", `count = ${size / 4}`, "input = element(terraform_data.nic[*].id, count.index)"),
      resource("record", `count = ${size / 4}`, "input = terraform_data.vm.*.id[count.index]"),
    ].join(""),
  }),
  modules: (size) => ({
    "main.tf": `module "site" {\n  source = "./site"\n  count = ${size / 10}\n  name = "site-\${count.index}"\n}\n`,
    "site/main.tf": [
      'variable "name" {\n  type = string\n}\n\nlocals {\n  tags = { site = var.name }\n}\n\n',
      resource("step0"),
      times(9, (index) => step(index + 1)),
    ].join(""),
  }),
  blocks: (size) => {
    const uses = (index) => `input = [terraform_data.r${index >> 1}.id, terraform_data.r${Math.floor(index / 3)}.id]`;
    return { "main.tf": times(size, (index) => (index === 0 ? resource("r0") : resource(`r${index}`, uses(index)))) };
  },
};

/** Machines in zones of ten, each with a record that uses it. */
const fleet = (scenario) => (size) => ({
  "main.tf": `variable "image" {
  default = "new"
}

resource "acme_vm" "web" {
  count = ${size / 2}
  image = var.image
  zone  = "zone-\${floor(count.index / 10)}"
}

resource "acme_record" "web" {
  count  = ${size / 2}
  target = acme_vm.web[count.index].id
}
`,
  "scenario.hcl": `simulate "*" {
  latency            = { median = "5s", p95 = "15s" }
  forces_replacement = ["image", "target"]
}

${scenario}
`,
});

const BEFORE = 'before {\n  variables = { image = "old" }\n}\n';
const variant = (settings) => `variant "timed" {\n${settings}\n}\n`;
const THROTTLING = `simulate "provider.acme" {
  rate_limit {
    per_second = 5
    burst      = 50
  }
  retry {
    attempts  = 10000
    delay     = "500ms"
    max_delay = "30s"
  }
}
`;

/** These need the simulation, so Terraform has no figure for them. */
export const SIMULATED = {
  replaced: fleet(BEFORE),
  rollout: fleet(BEFORE + variant('rolling "acme_vm.web" {\nmax_unavailable = 5\n}')),
  "limit per key": fleet(variant('limit "acme_vm.web" {\nparallelism = 1\nper = "zone"\n}')),
  throttled: fleet(THROTTLING + variant("parallelism = 1000")),
};

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
