import { addressOf, dropStaleReferences, hasKeys, isRepeatable, isResource, modulesOf } from "./model.js";

/**
 * @typedef {object} Site The block that an edit changes.
 * @property {import("./builder.js").Builder} builder
 * @property {import("./model.js").Module} module
 * @property {import("./model.js").Block} block
 * @property {import("./model.js").Block[]} earlier
 * @typedef {{weight: number, feature?: string, fits: (block: Site["block"]) => boolean, apply: (site: Site) => void}} Edit
 */

const isMovable = (block) => isResource(block) || block.kind === "module";

function take({ module, block }) {
  module.blocks.splice(module.blocks.indexOf(block), 1);
}

function update({ block }) {
  block.value.version += 1;
}

function replace({ builder, block }) {
  block.trigger ??= builder.value([], 0);
  block.trigger.version += 1;
}

function add({ builder, module, block, earlier }) {
  const added = builder.uses("modules", 0.2) ? builder.call(earlier, 1, 1) : builder.resource(earlier);
  module.blocks.splice(earlier.length, 0, added);
  if (builder.random.chance(0.5)) block.value.references.push(...builder.references([added], 1));
}

function rewire({ builder, block, earlier }) {
  block.value.references = builder.value(earlier).references;
}

/** Puts a block before one that it used, which then uses it. */
function reverse(site) {
  const { builder, module, block } = site;
  const used = block.value.references.find(({ target }) => isRepeatable(target))?.target;
  if (!used) return;
  take(site);
  module.blocks.splice(module.blocks.indexOf(used), 0, block);
  used.value.references.push(...builder.references([block], 1));
}

function resize({ builder, block }) {
  block.mirrors = undefined;
  block.repeat = builder.instances(block.repeat.kind);
}

function toggle({ block }) {
  block.repeat = { kind: "enabled", keys: block.repeat.keys.length > 0 ? [] : [null] };
}

function changeKind({ builder, block }) {
  block.mirrors = undefined;
  block.repeat = builder.repeat();
}

function moveKey(site) {
  const { module, block } = site;
  const before = block.repeat;
  changeKind(site);
  const [from, to] = [before.keys[0], block.repeat.keys[0]];
  if (before.kind === block.repeat.kind || from === undefined || to === undefined || from === to) return;
  module.refactorings.push({ from: addressOf(block, from), to: addressOf(block, to) });
}

function rename({ builder, module, block }) {
  const from = addressOf(block);
  block.name = builder.name();
  if (builder.uses("refactoring", 0.85)) module.refactorings.push({ from, to: addressOf(block) });
}

function moveIntoModule(site) {
  const { builder, module, block } = site;
  const call = builder.random.pick(module.blocks.filter((other) => other.module && other.repeat.keys.length > 0));
  if (!call) return;
  take(site);
  call.module.blocks.splice(1, 0, block);
  const to = `${addressOf(call, call.repeat.keys[0])}.${addressOf(block)}`;
  module.refactorings.push({ from: addressOf(block), to });
}

function forget(site) {
  take(site);
  site.module.refactorings.push({ from: addressOf(site.block), destroy: site.builder.random.chance(0.25) });
}

function changeDependsOn({ builder, block, earlier }) {
  block.dependsOn = builder.dependsOn(earlier, block.dependsOn.length > 0 ? 0.3 : 1);
}

function toggleCreateBeforeDestroy(site) {
  site.block.createBeforeDestroy = !site.block.createBeforeDestroy;
  if (site.builder.random.chance(0.5)) replace(site);
}

function fail(site) {
  site.block.condition = site.builder.condition(site.earlier, true);
  site.builder.random.pick([update, replace, replace])(site);
}

/** @type {Edit[]} */
const EDITS = [
  { weight: 6, fits: (block) => !["variable", "output"].includes(block.kind), apply: update },
  { weight: 9, fits: isResource, apply: replace },
  { weight: 4, fits: isRepeatable, apply: take },
  { weight: 2, fits: (block) => block.kind !== "variable", apply: add },
  { weight: 3, fits: (block) => block.kind !== "variable", apply: rewire },
  { weight: 1, fits: isRepeatable, apply: reverse },
  { weight: 1, fits: isMovable, apply: rename },
  { weight: 6, fits: hasKeys, apply: resize },
  { weight: 2, fits: isRepeatable, apply: changeKind },
  { weight: 8, fits: (block) => block.repeat.kind === "enabled", apply: toggle },
  { weight: 2, feature: "enabled", fits: isRepeatable, apply: changeKind },
  { weight: 2, feature: "dependsOn", fits: isRepeatable, apply: changeDependsOn },
  { weight: 4, feature: "createBeforeDestroy", fits: isResource, apply: toggleCreateBeforeDestroy },
  { weight: 6, feature: "conditions", fits: isResource, apply: fail },
  { weight: 5, feature: "refactoring", fits: isMovable, apply: rename },
  { weight: 4, feature: "refactoring", fits: isMovable, apply: moveKey },
  { weight: 3, feature: "refactoring", fits: isResource, apply: moveIntoModule },
  { weight: 4, feature: "refactoring", fits: isMovable, apply: forget },
];

/**
 * Changes a configuration in a few places, as a commit would.
 * @param {Site["builder"]} builder
 * @param {Site["module"]} root
 */
export function edit(builder, root) {
  const { random } = builder;
  for (const module of modulesOf(root)) {
    module.refactorings = [];
    for (const { condition } of module.blocks) if (condition?.fails) condition.fails = random.chance(0.2);
  }
  for (let left = random.between(2, 4); left > 0; left--) {
    const sites = modulesOf(root).flatMap((module) =>
      module.blocks.map((block, index) => ({ builder, module, block, earlier: module.blocks.slice(0, index) })),
    );
    const possible = EDITS.filter(
      ({ feature, fits }) => (!feature || builder.features.has(feature)) && sites.some(({ block }) => fits(block)),
    );
    const chosen = random.pick(possible.flatMap((entry) => Array(entry.weight).fill(entry)));
    if (!chosen) return;
    const site = random.pick(sites.filter(({ block }) => chosen.fits(block)));
    chosen.apply({ ...site, earlier: site.earlier.filter(({ kind }) => kind !== "output") });
    for (const module of modulesOf(root)) dropStaleReferences(module);
  }
}
