// Helpers for writing large inputs.

/**
 * @param {number} count
 * @param {(index: number) => string} line
 */
export const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

/**
 * @param {string} header
 * @param {string[]} body
 */
export const block = (header, ...body) => `${header} {\n${body.join("\n")}\n}\n`;

/**
 * @param {string} name
 * @param {string[]} body
 */
export const machine = (name, ...body) => block(`resource "acme_vm" "${name}"`, ...body);

/**
 * @param {string} name
 * @param {string} source
 * @param {string[]} body
 */
export const call = (name, source, ...body) => block(`module "${name}"`, `source = "${source}"`, ...body);

/**
 * Locals `l0` to `l${count}`, each made from the one before it.
 * @param {number} count
 * @param {string} first
 * @param {(previous: string) => string} step
 */
export function locals(count, first, step) {
  const link = (/** @type {number} */ index) => `l${index + 1} = ${step(`local.l${index}`)}`;
  return block("locals", `l0 = ${first}`, lines(count, link));
}

/**
 * Modules `m0` to `m${depth}`, of which the root calls the first.
 * @param {number} depth
 * @param {(next: string) => string} caller
 * @param {string} last
 */
export function nestedModules(depth, caller, last) {
  const files = Array.from({ length: depth }, (_, index) => [`m${index}/main.tf`, caller(`../m${index + 1}`)]);
  return { "main.tf": caller("./m0"), ...Object.fromEntries(files), [`m${depth}/main.tf`]: last };
}

/**
 * @param {number} count
 * @param {(index: number) => string} element
 */
export const list = (count, element) => `[\n${lines(count, (index) => `${element(index)},`)}]`;

/**
 * @param {string} from
 * @param {string} to
 */
export const moved = (from, to) => block("moved", `from = ${from}`, `to = ${to}`);

/**
 * A change from one root module to another.
 * @param {string} before
 * @param {string} after
 * @param {string[]} scenario
 */
export const changing = (before, after, ...scenario) => ({
  "old/main.tf": before,
  "main.tf": after,
  "scenario.hcl": block("before", 'source = "old"') + scenario.join(""),
});
