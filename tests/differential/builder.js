import { hasKeys, isResource, SINGLE } from "./model.js";

/** @import { Block, Module } from "./model.js" */

/** The share of cases that may use each feature. A case with few features has a difference that is easy to read. */
const FEATURES = {
  count: 0.5,
  forEach: 0.35,
  locals: 0.25,
  dependsOn: 0.5,
  modules: 0.45,
  data: 0.25,
  nullResource: 0.08,
  createBeforeDestroy: 0.4,
  ignoreChanges: 0.15,
  replaceTriggeredBy: 0.2,
  conditions: 0.17,
  refactoring: 0.25,
  targeting: 0.22,
  replaceOption: 0.15,
  noRefresh: 0.15,
  destroy: 0.45,
};

/** Makes the random parts of one case. */
export class Builder {
  #names = 0;

  /**
   * @param {import("./random.js").Random} random
   * @param {"terraform" | "tofu"} oracle
   */
  constructor(random, oracle) {
    this.random = random;
    this.oracle = oracle;
    this.features = new Set(Object.keys(FEATURES).filter((name) => random.chance(FEATURES[name])));
    if (oracle === "tofu" && random.chance(0.65)) this.features.add("enabled");
    if (oracle === "tofu" && random.chance(0.3)) this.features.add("targeting");
  }

  /** Whether to use a feature here: never, unless the case has drawn it. */
  uses(feature, probability) {
    return this.features.has(feature) && this.random.chance(probability);
  }

  /** A name not used before. Its letter is random, so that address order says nothing about dependency order. */
  name() {
    return `${this.random.pick([..."abcdefgh"])}${++this.#names}`;
  }

  repeat() {
    const { random } = this;
    if (this.uses("enabled", 0.35)) return { kind: "enabled", keys: random.chance(0.7) ? [null] : [] };
    if (this.uses("count", 0.4)) return this.instances("count");
    if (this.uses("forEach", 0.4)) return this.instances("for_each");
    return SINGLE;
  }

  /** @param {"count" | "for_each"} kind */
  instances(kind) {
    const size = this.random.pick([0, 1, 1, 2, 2, 2, 2, 2, 3]);
    if (kind === "count") return { kind, keys: [0, 1, 2].slice(0, size) };
    return { kind, keys: this.random.pick([[..."xyz"], [..."xzy"], [..."yzx"]]).slice(0, size) };
  }

  /**
   * Up to `most` references, with a bias to the nearest candidate, which makes chains.
   * @param {Block[]} candidates
   * @param {number} most
   */
  references(candidates, most) {
    const { random } = this;
    if (candidates.length === 0) return [];
    const choose = () => (random.chance(0.4) ? candidates.at(-1) : random.pick(candidates));
    return [...new Set(Array.from({ length: most }, choose))].map((target) => ({
      target,
      form: random.pick(["literal", "literal", "computed", "computed", "whole"]),
      attribute: random.pick(["id", "id", "output", "input"]),
      position: random.between(0, 2),
    }));
  }

  /** @param {Block[]} earlier */
  value(earlier, most = this.random.pick([0, 1, 1, 1, 1, 2])) {
    return { version: 1, firstOnly: this.random.chance(0.3), references: this.references(earlier, most) };
  }

  /** @param {Block[]} earlier */
  dependsOn(earlier, probability = 0.35) {
    return this.uses("dependsOn", probability) ? this.references(earlier, this.random.pick([1, 1, 2])) : [];
  }

  /** @param {Block[]} earlier */
  condition(earlier, fails = this.random.chance(0.25)) {
    const when = this.random.pick(["precondition", "postcondition"]);
    return { when, fails, value: this.value(earlier, this.random.between(0, 1)) };
  }

  /**
   * @param {Block["kind"]} kind
   * @param {Block[]} earlier
   * @returns {Block}
   */
  #block(kind, earlier) {
    return { kind, name: this.name(), repeat: SINGLE, value: this.value(earlier), dependsOn: [], triggeredBy: [] };
  }

  #repeatable(kind, earlier) {
    const block = { ...this.#block(kind, earlier), repeat: this.repeat() };
    block.dependsOn = this.dependsOn(earlier, kind === "resource" ? 0.35 : 0.55);
    if (block.dependsOn.length > 0 && this.random.chance(0.6)) block.value.references = [];
    if (hasKeys(block) && this.random.chance(0.2)) block.mirrors = this.random.pick(earlier.filter(hasKeys));
    return block;
  }

  /** @param {Block[]} earlier */
  resource(earlier) {
    const block = this.#repeatable("resource", earlier);
    block.type = this.uses("nullResource", 0.4) ? "null_resource" : "terraform_data";
    if (this.random.chance(0.3)) {
      block.trigger = this.value(earlier, 1);
      if (this.random.chance(0.6)) block.value.references = [];
    }
    if (this.uses("createBeforeDestroy", 0.3)) block.createBeforeDestroy = true;
    if (this.uses("ignoreChanges", 0.4)) block.ignoreChanges = this.random.pick(["all", "value", "trigger"]);
    if (this.uses("replaceTriggeredBy", 0.45)) block.triggeredBy = this.references(earlier.filter(isResource), 1);
    if (this.uses("conditions", 0.25)) block.condition = this.condition(earlier);
    return block;
  }

  /** @param {Block[]} earlier */
  data(earlier) {
    const block = { ...this.#repeatable("data", earlier), type: "null_data_source" };
    if (this.random.chance(0.25)) block.condition = this.condition(earlier, this.uses("conditions", 0.3));
    return block;
  }

  /**
   * A call of a new module.
   * @param {Block[]} earlier
   * @param {number} resources How many the module holds, nested ones included.
   * @param {number} depth
   */
  call(earlier, resources, depth) {
    const block = this.#repeatable("module", earlier);
    const variable = { ...this.#block("variable", []), name: "in" };
    const blocks = this.#blocks([variable], resources, depth + 1);
    const outputs = ["out", "other"].slice(0, this.random.pick([1, 1, 2])).map((name) => this.#output(blocks, name));
    block.module = { folder: `${block.name}/`, blocks: [...blocks, ...outputs], refactorings: [] };
    return block;
  }

  #output(earlier, name) {
    const value = this.value(earlier, this.random.pick([0, 1, 1, 1, 1, 1]));
    return { ...this.#block("output", []), name, value, dependsOn: this.dependsOn(earlier, 0.2) };
  }

  #blocks(blocks, resources, depth) {
    let left = resources;
    while (left > 0) {
      if (depth < 2 && this.uses("modules", depth === 0 ? 0.45 : 0.2)) {
        const size = Math.min(left, this.random.pick([0, 1, 1, 2, 2, 2, 3]));
        blocks.push(this.call(blocks, size, depth));
        left -= size;
      } else {
        blocks.push(blocks.length > 0 && this.uses("data", 0.35) ? this.data(blocks) : this.resource(blocks));
        left -= 1;
      }
      if (this.uses("locals", 0.35)) blocks.push({ ...this.#block("local", []), value: this.value(blocks, 2) });
    }
    return blocks;
  }

  /** @returns {Module} */
  root() {
    const blocks = this.#blocks([], this.random.between(3, 7), 0);
    if (this.random.chance(0.4)) blocks.push(this.#output(blocks, "result"));
    return { folder: "", blocks, refactorings: [] };
  }
}
