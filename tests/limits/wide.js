// Generated configuration, with a block or a flag for each of many objects. None may take time in proportion to the
// square of their number. Each has the number of operations that its run completes.

import { block, call, changing, lines, list, machine, moved } from "./writing.js";

const REPLACING = block('simulate "*"', 'forces_replacement = ["image"]');

/**
 * @param {number} size
 * @returns {Record<string, [number, () => Record<string, string>]>}
 */
export function wide(size) {
  /** @type {(line: (index: number) => string) => string} */
  const each = (line) => lines(size, line);
  /** @type {(...body: string[]) => string} */
  const machines = (...body) => each((n) => machine(`r${n}`, `name = "n${n}"`, ...body));
  const renamed = () => each((n) => machine(`s${n}`, `name = "n${n}"`) + moved(`acme_vm.r${n}`, `acme_vm.s${n}`));
  const calls = () => each((n) => call(`m${n}`, "./m"));
  const providers = () => each((n) => block('provider "acme"', `alias = "p${n}"`));
  const keys = () => `for_each = toset(${list(size, (n) => `"k${n}"`)})`;
  const addresses = () => list(size, (n) => `"acme_vm.r${n}"`);
  /** @type {(before: string, after: string) => Record<string, string>} */
  const module = (before, after) => ({ "old/m/main.tf": before, "m/main.tf": after });

  return {
    "an import for each resource": [
      0,
      () => ({ "main.tf": machines() + each((n) => block("import", `to = acme_vm.r${n}`, `id = "i${n}"`)) }),
    ],
    "a move for each resource": [0, () => changing(machines(), renamed())],
    "a move for each resource of a module": [
      0,
      () => ({ ...changing(call("m", "./m"), call("m", "./m")), ...module(machines(), renamed()) }),
    ],
    "a move for each index": [
      0,
      () =>
        changing(
          machine("a", `count = ${size}`),
          machine("a", keys()) + each((n) => moved(`acme_vm.a[${n}]`, `acme_vm.a["k${n}"]`)),
        ),
    ],
    "a move for each module instance": [
      0,
      () => ({
        ...changing(
          call("m", "./m", `count = ${size}`),
          call("m", "./m", keys()) + each((n) => moved(`module.m[${n}]`, `module.m["k${n}"]`)),
        ),
        ...module(machine("a"), machine("a")),
      }),
    ],
    "a move in each module call": [
      0,
      () => ({
        ...changing(calls(), calls()),
        ...module(machine("a"), machine("b") + moved("acme_vm.a", "acme_vm.b")),
      }),
    ],
    "a new count in each module call": [
      0,
      () => ({ ...changing(calls(), calls()), ...module(machine("a"), machine("a", "count = 1")) }),
    ],
    "a removed block for each resource": [
      0,
      () =>
        changing(
          machines(),
          each((n) => block("removed", `from = acme_vm.r${n}`, block("lifecycle", "destroy = false"))),
        ),
    ],
    "an override for each resource and local": [
      size,
      () => ({
        "main.tf":
          machines("count = 0") +
          block(
            "locals",
            each((n) => `l${n} = 0`),
          ),
        "override.tf":
          each((n) => machine(`r${n}`, `count = local.l${n}`)) +
          block(
            "locals",
            each((n) => `l${n} = 1`),
          ),
      }),
    ],
    "a provider for each destroyed resource": [
      size,
      () => changing(providers() + each((n) => machine(`r${n}`, `provider = acme.p${n}`)), providers()),
    ],
    "a provider for each module call": [
      size,
      () => ({
        "main.tf": providers() + each((n) => call(`m${n}`, "./m", `providers = { acme = acme.p${n} }`)),
        "m/main.tf": machine("a"),
      }),
    ],
    "a target for each resource": [
      size,
      () => ({ "main.tf": machines() + machine("other"), "scenario.hcl": block("change", `target = ${addresses()}`) }),
    ],
    "a request to replace each resource": [
      2 * size,
      () => changing(machines(), machines(), block("change", `replace = ${addresses()}`)),
    ],
    "a nested block for each rule": [
      1,
      () => ({
        "main.tf": machine(
          "a",
          each((n) => `rule { port = ${n} }`),
        ),
      }),
    ],
    "data sources after a large module": [
      2 * size,
      () => ({
        "main.tf": call("m", "./m") + each((n) => block(`data "acme_fact" "d${n}"`, "depends_on = [module.m]")),
        "m/main.tf": machines(),
      }),
    ],
    "a checked data source for each link of a chain": [
      2 * size + 1,
      () => {
        const check = block("lifecycle", block("postcondition", 'condition = self.id != ""', 'error_message = "No."'));
        const link = (/** @type {number} */ n) =>
          machine(`r${n + 1}`, `after = acme_vm.r${n}.id`) +
          block(`data "acme_fact" "d${n}"`, `depends_on = [acme_vm.r${n}]`, check);
        return { "main.tf": machine("r0") + each(link) };
      },
    ],
    "a dependency on each resource": [
      2 * size,
      () => ({
        "main.tf":
          machines() + machine("last", `count = ${size}`, `depends_on = ${list(size, (n) => `acme_vm.r${n}`)}`),
      }),
    ],
    "a simulate block for each resource": [
      2 * size,
      () =>
        changing(
          machines("image = 1"),
          machines("image = 2"),
          each((n) => block(`simulate "acme_vm.r${n}"`, 'forces_replacement = ["image"]')),
        ),
    ],
    "a limit and a rollout for each resource": [
      2 * size,
      () => {
        const own = block("lifecycle", "parallelism = 2", block("rolling", "max_unavailable = 1"));
        const variant = block(
          'variant "only"',
          each((n) => `limit "acme_vm.r${n}" { parallelism = 1 }`),
        );
        return changing(machines("image = 1"), machines("image = 2", own), REPLACING, variant);
      },
    ],
    "a file for each resource": [
      size,
      () => ({
        ...Object.fromEntries(Array.from({ length: size }, (_, n) => [`f${n}.tf`, machine(`r${n}`)])),
        "scenario.hcl": 'variant "only" { dialect = "opentofu" }',
      }),
    ],
  };
}
