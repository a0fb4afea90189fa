// Large inputs that people really bring, each with the number of operations that its run completes.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are HCL

import { block, call, changing, lines, locals, machine, moved, nestedModules } from "./writing.js";

/** @typedef {Record<string, string>} Files */

const CHAIN = 5000;

/**
 * The configuration exists already, and a new `var.image` replaces every machine that uses it.
 * @param {string} text
 * @param {string[]} variant
 */
const replacing = (text, ...variant) => ({
  "main.tf": block('variable "image"', 'default = "new"') + text,
  "scenario.hcl": [
    block("before", 'variables = { image = "old" }'),
    block('simulate "*"', 'forces_replacement = ["image"]'),
    block('variant "only"', ...variant),
  ].join(""),
});

/** @param {string[]} body */
const chainOfMachines = (...body) =>
  machine("r0", "image = var.image", ...body) +
  lines(CHAIN - 1, (n) => machine(`r${n + 1}`, `image = acme_vm.r${n}.id`, ...body));

const MODULE = `variable "in" {}\n${machine("a", "image = var.in")}${block('output "out"', "value = acme_vm.a.id")}`;

/** @param {string} module */
const chainOfModules = (module) => ({
  ...replacing(
    call("m0", "./m", "in = var.image") +
      lines(CHAIN - 1, (n) => call(`m${n + 1}`, "./m", `in = module.m${n}.out`)) +
      machine("last", `image = module.m${CHAIN - 1}.out`),
  ),
  "m/main.tf": module,
});

/** About 1 kB. */
const SETTINGS = lines(20, (n) => `  setting_${n} = "a value of an ordinary length, ${n}"`);

/** @type {Record<string, [number, () => Files]>} */
export const ordinary = {
  "a chain of 5,000 locals": [
    4,
    () =>
      replacing(
        machine("first", "image = var.image") +
          locals(CHAIN, "acme_vm.first.id", (previous) => `lower(${previous})`) +
          machine("last", `image = local.l${CHAIN}`),
      ),
  ],
  "a chain of 5,000 resources": [2 * CHAIN, () => replacing(chainOfMachines())],
  "a chain of 5,000 resources that create first": [
    2 * CHAIN,
    () => replacing(chainOfMachines(block("lifecycle", "create_before_destroy = true"))),
  ],
  "a chain of 5,000 resources in a rollout": [
    2 * CHAIN,
    () => replacing(chainOfMachines(), 'dependencies = "instance"', 'rolling "acme_vm" { max_unavailable = 1 }'),
  ],
  "a chain of 5,000 depends_on": [
    CHAIN,
    () => ({
      "main.tf": machine("r0") + lines(CHAIN - 1, (n) => machine(`r${n + 1}`, `depends_on = [acme_vm.r${n}]`)),
    }),
  ],
  "a chain of 5,000 locals that each add a resource": [
    2 * CHAIN + 2,
    () =>
      replacing(
        lines(CHAIN, (n) => machine(`r${n}`, "image = var.image")) +
          block(
            "locals",
            'l0 = ""',
            lines(CHAIN, (n) => `l${n + 1} = md5("\${local.l${n}}\${acme_vm.r${n}.id}")`),
          ) +
          machine("last", `image = local.l${CHAIN}`),
        'dependencies = "instance"',
      ),
  ],
  "a chain of 5,000 data sources": [
    CHAIN + 1,
    () => ({
      "main.tf":
        machine("a") +
        lines(CHAIN, (n) =>
          block(`data "acme_fact" "d${n}"`, `of = ${n ? `data.acme_fact.d${n - 1}` : "acme_vm.a"}.id`),
        ),
    }),
  ],
  "a chain of 5,000 triggers": [
    2 * CHAIN,
    () =>
      replacing(
        machine("r0", "image = var.image") +
          lines(CHAIN - 1, (n) => machine(`r${n + 1}`, block("lifecycle", `replace_triggered_by = [acme_vm.r${n}]`))),
      ),
  ],
  "a chain of 5,000 module outputs": [
    2,
    () => chainOfModules(`variable "in" {}\n${block('output "out"', "value = var.in")}`),
  ],
  "a chain of 5,000 modules with resources": [2 * CHAIN + 2, () => chainOfModules(MODULE)],
  "a chain of 5,000 moves": [
    0,
    () =>
      changing(machine("r0"), machine(`r${CHAIN}`) + lines(CHAIN, (n) => moved(`acme_vm.r${n}`, `acme_vm.r${n + 1}`))),
  ],
  "nesting just within every limit": [
    1,
    () =>
      nestedModules(
        62,
        (next) => call("m", next),
        locals(115, "1", (part) => `[${part}]`) +
          machine("a", "b {\n".repeat(10), `v = ${"try(".repeat(50)}local.l115${")".repeat(50)}`, "}\n".repeat(10)),
      ),
  ],
  "an output nested just within the limit": [
    1,
    () => ({
      "main.tf": machine("a") + locals(128, "1", (part) => `[${part}]`) + block('output "o"', "value = local.l128"),
    }),
  ],
  "200,000 names, sorted three times": [
    1,
    () => ({
      "main.tf":
        block(
          "locals",
          'names = toset([for pair in setproduct(range(400), range(500)) : "node-${pair[1]}.zone-${pair[0]}"])',
          "by_id = { for name in local.names : strrev(name) => name }",
        ) + machine("a", "size = length(sort(values(local.by_id)))"),
    }),
  ],
  "200,000 instances": [
    200_000,
    () => ({
      "main.tf":
        machine("a", "count = 100000", 'name = "a-${count.index}"') +
        machine("b", "count = 100000", "image = acme_vm.a[count.index].id"),
    }),
  ],
  "200,000 instances in modules, all replaced": [
    400_000,
    () => ({
      ...replacing(call("m", "./m", "count = 2000", "in = var.image")),
      "m/main.tf": `variable "in" {}\n${machine("a", "count = 100", "image = var.in")}`,
    }),
  ],
  "200,000 instances, all replaced, with names, locks and a limit per key": [
    400_000,
    () =>
      replacing(
        machine(
          "a",
          "count = 200000",
          "image = var.image",
          'name = "a-machine-with-a-name-${count.index}"',
          'network = "network-${floor(count.index / 4)}"',
        ),
        block('limit "*"', "parallelism = 1", 'per = "network"'),
        block('simulate "acme_vm"', 'unique = "name"', 'locks_on = "network"'),
      ),
  ],
  "32 MB of source in one file": [33_000, () => ({ "main.tf": lines(33_000, (n) => machine(`r${n}`, SETTINGS)) })],
  "32 MB of source in 3,300 files": [
    33_000,
    () =>
      Object.fromEntries(
        Array.from({ length: 3300 }, (_, file) => [
          `f${file}.tf`,
          lines(10, (n) => machine(`r${file}_${n}`, SETTINGS)),
        ]),
      ),
  ],
  "32 MB of variables": [
    1,
    () => ({
      "main.tf": `variable "all" { type = map(map(string)) }\n${machine("a", "size = length(var.all)")}`,
      "terraform.tfvars": block(
        "all =",
        lines(33_000, (n) => block(`k${n} =`, SETTINGS)),
      ),
    }),
  ],
};
