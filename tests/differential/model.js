// A configuration is a tree of modules, each a list of blocks. A block refers only to the blocks before it, so no
// single step has a cycle. Every value is a string, so any reference fits anywhere.

/**
 * @typedef {{kind: "single" | "count" | "for_each" | "enabled", keys: (number | string | null)[]}} Repeat
 *   `keys` has one entry per instance.
 * @typedef {{target: Block, form: "literal" | "computed" | "whole", attribute: string, position: number}} Reference
 *   A wish, which is written in whatever way is valid for the instances that its target has at that step.
 * @typedef {{version: number, firstOnly: boolean, references: Reference[]}} Value
 *   With `firstOnly`, a new version changes the first instance alone.
 * @typedef {{when: "precondition" | "postcondition", fails: boolean, value: Value}} Condition
 * @typedef {object} Block
 * @property {"variable" | "local" | "resource" | "data" | "module" | "output"} kind
 * @property {string} name
 * @property {Repeat} repeat
 * @property {Value} value What an update changes.
 * @property {Reference[]} dependsOn
 * @property {Reference[]} triggeredBy
 * @property {string} [type]
 * @property {Value} [trigger] What a replacement changes.
 * @property {Block} [mirrors] The block whose instances this one's count or for_each reads.
 * @property {boolean} [createBeforeDestroy]
 * @property {string} [ignoreChanges]
 * @property {Condition} [condition]
 * @property {Module} [module]
 * @typedef {{from: string, to: string} | {from: string, destroy: boolean}} Refactoring A moved or a removed block.
 * @typedef {{folder: string, blocks: Block[], refactorings: Refactoring[]}} Module
 */

/** @type {Repeat} */
export const SINGLE = { kind: "single", keys: [null] };

/** @param {Block} block */
export const isResource = (block) => block.kind === "resource";

/** @param {Block} block */
export const isRepeatable = (block) => ["resource", "data", "module"].includes(block.kind);

/** @param {Block} block */
export const hasKeys = (block) => ["count", "for_each"].includes(block.repeat.kind);

/**
 * The address within the block's own module.
 * @param {Block} block
 * @param {number | string | null} [key]
 */
export function addressOf(block, key = null) {
  const prefix = { variable: "var", resource: block.type, data: `data.${block.type}` }[block.kind] ?? block.kind;
  return `${prefix}.${block.name}${key === null ? "" : `[${JSON.stringify(key)}]`}`;
}

/**
 * @param {Module} module
 * @returns {Module[]} The module and all below it.
 */
export function modulesOf(module) {
  return [module, ...module.blocks.flatMap((block) => (block.module ? modulesOf(block.module) : []))];
}

/**
 * Drops each reference whose target an edit has removed or put later.
 * @param {Module} module
 */
export function dropStaleReferences(module) {
  const earlier = new Set();
  const valid = (references) => references.filter(({ target }) => earlier.has(target));
  for (const block of module.blocks) {
    for (const value of [block.value, block.trigger, block.condition?.value]) {
      if (value) value.references = valid(value.references);
    }
    block.dependsOn = valid(block.dependsOn);
    block.triggeredBy = valid(block.triggeredBy);
    if (earlier.has(block.mirrors) && hasKeys(block.mirrors)) block.repeat = block.mirrors.repeat;
    else block.mirrors = undefined;
    earlier.add(block);
  }
}
