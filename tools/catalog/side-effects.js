// Finds the attributes that an update makes unknown, and the switches that turn an update into a replacement.

import { last } from "./schema.js";
import { refusalOf } from "./specimen.js";

/** @typedef {import("./trials.js").Trial} Trial */

/** @param {import("./probe.js").Study} study */
export async function probeSideEffects(study) {
  const { specimen, trials, factsOf } = study;
  const updates = specimen.leaves.flatMap((path) => {
    const [from, to] = specimen.samples(last(path));
    return factsOf(last(path)).change === "update" && to !== undefined ? [{ path, from, to }] : [];
  });

  // Some attributes are unknown even if nothing changes, because the state is made up.
  /** @type {string[]} */
  let noise = [];
  const base = specimen.configure([]);
  await refusalOf(async () => {
    noise = (await specimen.update(base, base)).unknown;
  });

  /** @type {(results: Map<Trial, import("./trials.js").Result>) => string[]} */
  const unknownIn = (results) => {
    const updated = [...results.values()].filter((result) => result.effect === "update");
    return [...new Set(updated.flatMap((result) => result.unknown))].filter((name) => !noise.includes(name));
  };
  const all = await trials.together(updates);
  const isContextual = [...all.values()].some((result) => result.effect === "replace") || study.contextual.size > 0;
  if (unknownIn(all).length === 0 && !isContextual) return;

  /**
   * For each attribute, the top-level arguments whose update makes it unknown.
   * @param {import("./specimen.js").Setting[]} context
   */
  const findCauses = async (context) => {
    const tried = new Set(updates.map(({ path }) => path[0]).filter((field) => field !== context[0]?.path[0]));
    /** @type {Map<string, string[]>} */
    const causes = new Map();
    let updated = 0;
    for (const field of tried) {
      const within = updates.filter(({ path }) => path[0] === field);
      const results = await trials.together(within, context);
      if ([...results.values()].some((result) => result.effect === "update")) updated++;
      for (const name of unknownIn(results).filter((name) => name !== field.name)) {
        causes.set(name, [...(causes.get(name) ?? []), field.name]);
      }
    }
    return { causes, updated };
  };

  /** @type {(name: string) => import("./probe.js").Facts} */
  const factsNamed = (name) => factsOf(specimen.fields.filter((field) => field.name === name)[0]);
  const plain = unknownIn(all).length > 0 ? await findCauses([]) : { causes: new Map(), updated: 0 };
  for (const [name, changes] of plain.causes) {
    // An optional attribute cannot be its own cause, so one argument fewer still means "any".
    const isAny = changes.length >= plain.updated - (factsNamed(name).change === "update" ? 1 : 0);
    factsNamed(name).unknown_after = [isAny ? {} : { changes }];
  }

  const switches = specimen.leaves.filter((path) => path.length === 1 && path[0].type === "bool");
  for (const path of switches.filter(([field]) => factsOf(field).default !== true)) {
    const when = path[0].name;
    const context = [{ path, value: true }];
    const others = updates.filter((trial) => trial.path[0].type !== "bool");
    const results = await trials.together(others, context);

    for (const [trial, { effect }] of results) {
      if (effect !== "replace" || (await trials.alone(trial))?.effect !== "update") continue;
      if ((await trials.alone(trial, context))?.effect !== "replace") continue;
      const facts = factsOf(last(trial.path));
      facts.replaces_when = [...(facts.replaces_when ?? []), when];
    }

    const causedByOthers = (/** @type {string} */ name) =>
      plain.causes.get(name)?.some((/** @type {string} */ cause) => others.some(({ path }) => path[0].name === cause));
    if (unknownIn(results).every(causedByOthers)) continue;
    for (const [name, all] of (await findCauses(context)).causes) {
      const changes = all.filter((cause) => !plain.causes.get(name)?.includes(cause));
      const facts = factsNamed(name);
      if (changes.length > 0) facts.unknown_after = [...(facts.unknown_after ?? []), { changes, when }];
    }
  }
}
