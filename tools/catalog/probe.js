// Works out the facts about one resource type. docs/catalog.md says what each fact means.

import { last } from "./schema.js";
import { TOO_SLOW } from "./seeds.js";
import { probeSideEffects } from "./side-effects.js";
import { probeSpellings } from "./spellings.js";
import { Trials } from "./trials.js";
import { prepare } from "./valid.js";
import { containsUnknown, isEmpty, isSame, isUnknown, UNKNOWN, valueAt, zeroOf } from "./values.js";

/** @typedef {import("./schema.js").Field} Field */
/** @typedef {import("./schema.js").Path} Path */
/** @typedef {import("./trials.js").Effect} Effect */
/** @typedef {import("./trials.js").Trial} Trial */

/**
 * @typedef {object} Facts
 * @property {boolean} [computed] Set where the schema does not tell it.
 * @property {unknown} [default]
 * @property {string} [inherits]
 * @property {Effect} [change]
 * @property {Effect} [set]
 * @property {Effect} [unset]
 * @property {Effect} [unknown]
 * @property {Effect} [decrease]
 * @property {Effect} [grow]
 * @property {[unknown, unknown, Effect][]} [except]
 * @property {string[]} [replaces_when]
 * @property {string[]} [same]
 * @property {{ changes?: string[], when?: string }[]} [unknown_after]
 */

/**
 * What the parts of the probe share.
 * @typedef {object} Study
 * @property {import("./specimen.js").Specimen} specimen
 * @property {Trials} trials
 * @property {(field: Field) => Facts} factsOf
 * @property {Set<Field>} contextual The arguments that behave differently when others are set.
 */

/** How many of an argument's choices are tried against their neighbours, and how many against each other. */
const CHOICES_WALKED = 6;
const CHOICES_PAIRED = 10;

/**
 * @param {import("./specimen.js").Specimen} specimen
 * @param {Record<string, string>} providerSettings The settings that an argument may inherit.
 */
export async function probe(specimen, providerSettings) {
  /** @type {Map<Field, Facts>} */
  const facts = new Map();
  if (TOO_SLOW.has(specimen.type)) return { facts, refusals: new Map() };

  await prepare(specimen);
  /** @type {Study} */
  const study = {
    specimen,
    trials: new Trials(specimen),
    factsOf: (field) => facts.get(field) ?? /** @type {Facts} */ (facts.set(field, {}).get(field)),
    contextual: new Set(),
  };

  await probeArguments(study, providerSettings);
  await probeBlocks(study);
  if (!specimen.isHuge) {
    await probeSideEffects(study);
    // The newer SDK compares spellings only when it refreshes.
    if (specimen.isLegacy) await probeSpellings(study);
  }
  return { facts, refusals: study.trials.refusals };
}

/**
 * The edits tried on one argument, and their effects.
 * @typedef {{ path: Path, samples: any[], effects: Map<Trial, Effect>, named: Record<string, Trial> }} Evidence
 */

/** @type {(study: Study, providerSettings: Record<string, string>) => Promise<void>} */
async function probeArguments(study, providerSettings) {
  const { specimen, trials, factsOf } = study;
  /** @type {Evidence[]} */
  const records = specimen.leaves.map((path) => ({
    path,
    samples: specimen.samples(last(path)),
    effects: new Map(),
    named: {},
  }));

  /** @type {(name: string, edit: (record: Evidence, field: Field) => false | unknown[]) => Promise<Map<Trial, import("./trials.js").Result>>} */
  const round = async (name, edit) => {
    const included = records.filter((record) => {
      const values = edit(record, last(record.path));
      if (values) record.named[name] = { path: record.path, from: values[0], to: values[1] };
      return values;
    });
    const results = await trials.together(included.map((record) => record.named[name]));
    for (const { named, effects } of included) {
      const result = results.get(named[name]);
      if (result) effects.set(named[name], result.effect);
    }
    return results;
  };

  await round("forward", ({ samples }) => samples.length > 1 && [samples[0], samples[1]]);
  const whenSet = await round("set", ({ samples }, field) => !field.required && [undefined, samples.at(-1)]);
  for (const [trial, inGroup] of whenSet) {
    // A block that was added for another trial may have hidden the default.
    const mayBeHidden = inGroup.effect === "none" && isEmpty(inGroup.atCreation) && !specimen.isHuge;
    const { atCreation } = (mayBeHidden && (await trials.alone(trial))) || inGroup;
    Object.assign(factsOf(last(trial.path)), defaultFacts(specimen, trial.path, atCreation, providerSettings));
  }

  if (specimen.isLegacy && !specimen.isHuge) await probeHiddenDefaults(study);

  const unlikeDefault = (/** @type {Evidence} */ { path, samples }) =>
    samples.findLast((sample) => !isSame(sample, factsOf(last(path)).default));
  await round("unset", (record, field) => !field.required && [unlikeDefault(record), undefined]);

  if (!specimen.isHuge) {
    const isChoice = (/** @type {Field} */ field) => specimen.seriesOf(field).isChoice;
    await round("backward", ({ samples }) => samples.length > 1 && [samples[1], samples[0]]);
    for (let index = 2; index < CHOICES_WALKED; index++) {
      const has = (/** @type {unknown[]} */ samples, /** @type {Field} */ field) =>
        Boolean(isChoice(field)) && index < samples.length;
      await round(`to ${index}`, ({ samples }, field) => has(samples, field) && [samples[index - 1], samples[index]]);
      await round(`from ${index}`, ({ samples }, field) => has(samples, field) && [samples[index], samples[0]]);
    }
    await round("grow", ({ samples, named, effects }) => {
      const mayDiffer = Array.isArray(samples[0]) && effects.get(named.forward) === "replace";
      return mayDiffer && [samples[0], [...samples[0], ...samples[1]]];
    });
  }

  for (const record of records) await conclude(study, record);
}

/**
 * What the planned value of an argument that was left out tells.
 * @param {import("./specimen.js").Specimen} specimen
 * @param {Path} path
 * @param {unknown} planned
 * @param {Record<string, string>} providerSettings
 * @returns {Facts}
 */
function defaultFacts(specimen, path, planned, providerSettings) {
  const field = last(path);
  if (containsUnknown(planned)) return field.computed ? {} : { computed: true };

  const inherits = Object.keys(providerSettings).find((name) => providerSettings[name] === planned);
  if (inherits) return { inherits };

  // The older SDK plans a zero for many a computed attribute that it will fill in later.
  const isPlaceholder = specimen.isLegacy && (isEmpty(planned) || (field.computed && !planned));
  return planned === undefined || planned === null || isPlaceholder ? {} : { default: planned };
}

/**
 * Finds the defaults that the cloud fills in. No plan shows such a default, but leaving it out is no change.
 * @param {Study} study
 */
async function probeHiddenDefaults({ specimen, trials, factsOf }) {
  const choices = specimen.leaves.filter((path) => {
    const field = last(path);
    const hasNone = field.optional && !field.computed && Object.keys(factsOf(field)).length === 0;
    return hasNone && field.type === "string" && specimen.seriesOf(field).isChoice;
  });

  for (let index = 0; index < CHOICES_WALKED; index++) {
    const removals = choices.map((path) => ({ path, from: specimen.samples(last(path))[index], to: undefined }));
    for (const [trial, { effect }] of await trials.together(removals.filter(({ from }) => from !== undefined))) {
      const other = specimen.samples(last(trial.path)).find((choice) => choice !== trial.from);
      if (effect !== "none" || other === undefined || (await trials.alone(trial))?.effect !== "none") continue;

      const ofOther = await trials.alone({ ...trial, from: other });
      if (ofOther && ofOther.effect !== "none") factsOf(last(trial.path)).default ??= trial.from;
    }
  }
}

/**
 * Turns an argument's trials into facts. If they disagree, each is repeated alone, since the arguments that were set
 * beside it may be the cause.
 * @type {(study: Study, record: Evidence) => Promise<void>}
 */
async function conclude(study, { path, samples, effects, named }) {
  const { specimen, trials } = study;
  const field = last(path);
  const facts = study.factsOf(field);
  const isComputed = field.computed || facts.computed;
  const hasDefault = "default" in facts || "inherits" in facts;
  const keepsStored = isComputed && !hasDefault;

  // What a computed argument held before it was set is made up, and setting the default is no change.
  if (isComputed || hasDefault) effects.delete(named.set);
  const isTelling = (/** @type {[Trial, Effect]} */ [trial, effect]) =>
    !(trial === named.unset && isComputed && effect === "none");
  const distinct = () => new Set([...effects].filter(isTelling).map(([, effect]) => effect));

  // In a group, a computed argument may become unknown because of the others, so its removal is checked too.
  const isRemovalNoticed = isComputed && !("default" in facts) && (effects.get(named.unset) ?? "none") !== "none";
  // The older SDK overlooks a change within a set unless it changes the block's hash, as another in the group may have.
  const isInSet = specimen.isLegacy && path.some((step) => step.nesting === "set");
  const isOverlooked = async () =>
    isInSet && !specimen.isHuge && effects.has(named.forward) && (await trials.alone(named.forward))?.effect === "none";

  if (distinct().size > 1 || distinct().has("none") || isRemovalNoticed || (await isOverlooked())) {
    let isIgnoredAlone = false;
    for (const [trial, inGroup] of specimen.isHuge ? [] : [...effects].filter(isTelling)) {
      const effect = (await trials.alone(trial))?.effect ?? inGroup;
      if (effect !== inGroup && trial !== named.unset) study.contextual.add(field);

      // An argument that is ignored unless another is set has the effect that it shows beside that one.
      isIgnoredAlone ||= trial === named.forward && effect === "none" && inGroup !== "none" && !isInSet;
      if (effect !== "none" || !isIgnoredAlone) effects.set(trial, effect);
    }
  }

  const ofValues = [...effects].filter(([trial]) => ![named.set, named.unset, named.grow].includes(trial));
  const isChoice = specimen.seriesOf(field).isChoice;
  const isMixed = new Set(ofValues.map(([, effect]) => effect)).size > 1;
  if (isChoice && isMixed && field.type !== "number") {
    Object.assign(facts, await pairChoices(trials, path, samples.slice(0, CHOICES_PAIRED)));
  } else {
    const seen = [...ofValues.map(([, effect]) => effect), effects.get(named.set), effects.get(named.unset)];
    facts.change = seen.find((effect) => effect && effect !== "none");
    const backward = effects.get(named.backward);
    if (field.type === "number" && facts.change && backward && backward !== facts.change) facts.decrease = backward;
  }

  if (isInSet && ofValues.length > 1 && [...effects.values()].every((effect) => effect === "none")) {
    facts.change = "none";
  }

  if (!specimen.isHuge && (!facts.change || facts.change === "none" || distinct().size > 1)) {
    const unknown = (await trials.alone({ path, from: samples[0], to: UNKNOWN }))?.effect;
    if (unknown !== "none") facts.change ??= unknown;
    if (unknown && unknown !== "none" && unknown !== facts.change) facts.unknown = unknown;
  }
  // A number that may only be zero cannot change, since the older SDK does not tell zero from a missing value.
  if (specimen.isLegacy && isSame(samples, [0])) facts.change ??= "none";
  if (!facts.change) return;

  const [set, unset, grow] = [named.set, named.unset, named.grow].map((trial) => effects.get(trial));
  const followsFromValues = (hasDefault || field.type === "bool") && Boolean(facts.except || facts.decrease);
  if (set && set !== facts.change && !followsFromValues) facts.set = set;
  if (grow && grow !== facts.change) facts.grow = grow;
  if (unset && unset !== (keepsStored ? "none" : facts.change)) {
    if (unset === "none" || keepsStored || !followsFromValues) facts.unset = unset;
  }
}

/**
 * Tries every change from one choice to another. The most common effect is the rule, and the others are exceptions.
 * @type {(trials: Trials, path: Path, choices: unknown[]) => Promise<Facts>}
 */
async function pairChoices(trials, path, choices) {
  /** @type {[unknown, unknown, Effect][]} */
  const pairs = [];
  for (const from of choices) {
    for (const to of choices.filter((choice) => choice !== from)) {
      const result = await trials.alone({ path, from, to });
      if (result) pairs.push([from, to, result.effect]);
    }
  }

  const count = (/** @type {Effect} */ wanted) => pairs.filter(([, , effect]) => effect === wanted).length;
  if (count("none") === pairs.length) return {};
  const change = count("replace") > count("update") ? "replace" : "update";
  const except = pairs.filter(([, , effect]) => effect !== change);
  return except.length > 0 ? { change, except } : { change };
}

/**
 * Adds and removes each nested block, one level at a time.
 * @param {Study} study
 */
async function probeBlocks({ specimen, trials, factsOf }) {
  const blocks = specimen.paths.filter((path) => last(path).fields);

  for (const depth of new Set(blocks.map((path) => path.length))) {
    const atDepth = blocks.filter((path) => path.length === depth);
    const one = (/** @type {Path} */ path) => valueAt(specimen.configure([]), path) ?? specimen.samples(last(path))[0];

    const optional = atDepth.filter((path) => !last(path).required);
    const added = await trials.together(optional.map((path) => ({ path, from: undefined, to: one(path) })));
    for (const [{ path }, { effect, atCreation }] of added) {
      if (isUnknown(atCreation) && !last(path).computed) factsOf(last(path)).computed = true;
      factsOf(last(path)).set = effect;
    }

    const removed = await trials.together(optional.map((path) => ({ path, from: one(path), to: undefined })));
    for (const [trial, inGroup] of removed) {
      // Every real state has a computed block, so a removal that only seemed to be noticed would be a false change.
      const facts = factsOf(last(trial.path));
      const needsCheck = (facts.computed || last(trial.path).computed) && inGroup.effect !== "none";
      facts.unset = ((needsCheck && (await trials.alone(trial))) || inGroup).effect;
    }

    // The older SDK stores a block of zeros for one that is not configured, and may be made to overlook that block.
    const noticed = optional.filter((path) => specimen.isLegacy && factsOf(last(path)).unset !== "none");
    const zeroed = await trials.together(noticed.map((path) => ({ path, from: [zeros(last(path))], to: undefined })));
    for (const [{ path }, { effect }] of zeroed) if (effect === "none") factsOf(last(path)).unset = "none";

    // If only an empty block can be removed unnoticed, the block has no effect of its own, and its arguments decide.
    const unnoticed = optional.filter((path) => factsOf(last(path)).unset === "none");
    const filled = (/** @type {Path} */ path) => {
      const switches = (last(path).fields ?? []).filter((field) => field.type === "bool" && factsOf(field).change);
      const flipped = switches.map((field) => [field.name, !factsOf(field).default]);
      return [{ ...anotherBlock(specimen, last(path), factsOf), ...Object.fromEntries(flipped) }];
    };
    const emptied = await trials.together(unnoticed.map((path) => ({ path, from: filled(path), to: undefined })));
    for (const [{ path }, { effect }] of emptied) if (effect !== "none") factsOf(last(path)).unset = undefined;

    const repeatable = atDepth.filter((path) => last(path).nesting !== "single" && last(path).max !== 1);
    const twice = (/** @type {Path} */ path) => [...one(path), anotherBlock(specimen, last(path), factsOf)];
    const grown = await trials.together(repeatable.map((path) => ({ path, from: one(path), to: twice(path) })));
    for (const [{ path }, { effect }] of grown) if (effect !== "none") factsOf(last(path)).change = effect;
  }
}

/**
 * A block in which everything that is required has its zero value.
 * @type {(block: Field) => object}
 */
function zeros({ fields = [] }) {
  const zero = (/** @type {Field} */ field) => (field.fields ? [zeros(field)] : zeroOf(field.type));
  return Object.fromEntries(fields.filter((field) => field.required).map((field) => [field.name, zero(field)]));
}

/**
 * A block that differs from the least one, so that a set holds both. If possible, the difference itself replaces nothing.
 * @type {(specimen: import("./specimen.js").Specimen, block: Field, factsOf: Study["factsOf"]) => object}
 */
function anotherBlock(specimen, { fields = [] }, factsOf) {
  const variable = fields.filter((field) => factsOf(field).change && specimen.samples(field).length > 1);
  const required = variable.filter((field) => field.required);
  const updatable = variable.filter((field) => factsOf(field).change === "update");
  const varied = required.length > 0 ? required : [...updatable, ...variable].slice(0, 1);
  const values = varied.map((field) => [field.name, specimen.samples(field)[1]]);
  return { ...specimen.leastOf(fields), ...Object.fromEntries(values) };
}
