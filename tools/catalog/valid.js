// Finds values and configurations that a provider accepts, by reading its complaints about others.

import { Refused } from "./plugin.js";
import { primitiveOf, suggestedSeries, wrap } from "./samples.js";
import { dotted, last } from "./schema.js";
import { SEEDS } from "./seeds.js";
import { refusalOf } from "./specimen.js";
import { isSame, valueAt } from "./values.js";

/** @typedef {import("./schema.js").Path} Path */
/** @typedef {import("./specimen.js").Specimen} Specimen */
/** @typedef {import("./specimen.js").Setting} Setting */

/** A complaint about which arguments are set together, which says nothing of the value. */
const ABOUT_COMBINATION = /conflicts with|must be specified|can be specified|Attribute Combination|only one of/i;

/**
 * Chooses the specimen's sample values and its base configuration.
 * @param {Specimen} specimen
 */
export async function prepare(specimen) {
  const seeded = plantSeeds(specimen);
  await refusalOf(async () => {
    const hidden = await learnValues(specimen, specimen.leaves, seeded);
    if (!specimen.isHuge) for (const path of hidden) await learnValues(specimen, [path], seeded);
  });

  if (!specimen.isHuge) await learnFromPlans(specimen);

  const planUnchanged = (/** @type {Setting[]} */ settings) => {
    const config = specimen.configure(settings);
    return refusalOf(() => specimen.update(config, config));
  };
  specimen.base.push(...((await repair(specimen, planUnchanged, { attempts: 80 })) ?? []));
}

/**
 * Applies the type's seeds, and returns the fields whose sample values they give.
 * @param {Specimen} specimen
 */
function plantSeeds(specimen) {
  const seeds = SEEDS.filter(([types]) => types.test(specimen.type)).flatMap(([, seeds]) => Object.entries(seeds));
  const seeded = new Set();

  for (const [name, seed] of seeds.flatMap(([names, seed]) =>
    names.split(" ").map((name) => /** @type {const} */ ([name, seed])),
  )) {
    const path = specimen.pathNamed(name);
    if (!path) continue;
    if ("set" in seed) specimen.base.push({ path, value: seed.set });
    if (seed.beside) {
      const settings = Object.entries(seed.beside).map(([name, value]) => ({ path: specimen.pathNamed(name), value }));
      specimen.contexts.set(
        last(path),
        settings.flatMap(({ path, value }) => (path ? [{ path, value }] : [])),
      );
    }
    if (seed.values) {
      specimen.series.set(last(path), { values: seed.values, isChoice: seed.isChoice });
      seeded.add(last(path));
    }
  }
  return seeded;
}

/**
 * Sets all the arguments at once, and gives each one that the validator rejects another series, until none is left to
 * try. It returns the arguments whose values were not checked, because they conflict with others.
 * @param {Specimen} specimen
 * @param {Path[]} paths
 * @param {Set<import("./schema.js").Field>} seeded
 */
async function learnValues(specimen, paths, seeded) {
  const byName = new Map(paths.map((path) => [dotted(path), path]));
  const rejected = new Set();
  /** @type {Set<Path>} */
  const hidden = new Set();

  for (let pending = paths, round = 0; pending.length > 0 && round < 10; round++) {
    const config = specimen.configure(pending.map((path) => ({ path, value: specimen.samples(last(path))[0] })));
    /** @type {Set<Path>} */
    const changed = new Set();

    for (const problem of await specimen.validate(config)) {
      const path = subjectOf(problem, byName);
      if (!path || changed.has(path) || seeded.has(last(path)) || last(path).type === "bool") continue;
      if (ABOUT_COMBINATION.test(problem.text)) {
        hidden.add(path);
        continue;
      }

      const field = last(path);
      const key = (/** @type {import("./samples.js").Series} */ series) => `${dotted(path)} ${series.values}`;
      rejected.add(key(specimen.seriesOf(field)));
      const suggestions = suggestedSeries(problem.text, primitiveOf(field.type ?? "string") ?? "string");
      const next = suggestions.find((series) => series.values.length > 0 && !rejected.has(key(series)));
      if (next) {
        specimen.series.set(field, next);
        changed.add(path);
      }
    }
    pending = [...changed];
  }
  return [...hidden].filter((path) => !specimen.series.has(last(path)) && last(path).type !== "bool");
}

/**
 * The newer SDK checks some values only while it plans, one at a time. That includes those of computed attributes.
 * @param {Specimen} specimen
 */
async function learnFromPlans(specimen) {
  const rejected = new Set();
  for (const paths of [[], specimen.leaves]) {
    for (let round = 0; round < 100; round++) {
      const config = specimen.configure(paths.map((path) => ({ path, value: specimen.samples(last(path))[0] })));
      const complaint = (await refusalOf(() => specimen.update(config, config))) ?? "";
      if (specimen.isLegacy) return;

      const field = /Invalid [\w ]+ Value/.test(complaint) ? fieldIn(specimen, complaint) : undefined;
      if (!field) break;
      const key = (/** @type {import("./samples.js").Series} */ series) => `${field.name} ${series.values}`;
      rejected.add(key(specimen.seriesOf(field)));
      const next = suggestedSeries(complaint, "string").find((series) => !rejected.has(key(series)));
      specimen.series.set(field, next ?? { values: [] });
    }
  }
}

/**
 * The field in a complaint's line such as `Path: rule[Value({"id":["a"]})].action`.
 * @type {(specimen: Specimen, complaint: string) => import("./schema.js").Field | undefined}
 */
function fieldIn(specimen, complaint) {
  let path = complaint.match(/^Path: (.*)/m)?.[1] ?? complaint.split(" ")[0];
  while (/\[[^[\]]*\]/.test(path)) path = path.replace(/\[[^[\]]*\]/g, "");

  /** @type {(fields: import("./schema.js").Field[], names: string[]) => import("./schema.js").Field | undefined} */
  const find = (fields, [name, ...rest]) => {
    const field = fields.find((field) => field.name === name);
    return rest.length > 0 ? find(field?.fields ?? [], rest) : field;
  };
  const field = find(specimen.fields, path.split("."));
  return field && specimen.samples(field).length > 0 && !field.fields ? field : undefined;
}

/**
 * The setting that makes the provider heed a block, such as `type = "redirect"` beside a `redirect` block.
 * @type {(specimen: Specimen, block: Path) => Setting | undefined}
 */
export function selectorOf(specimen, block) {
  const slug = (/** @type {unknown} */ text) =>
    String(text)
      .toLowerCase()
      .replace(/[^a-z0-9]/g, "");
  const name = slug(last(block).name.replace(/_(config|configuration|settings)$/, ""));
  const parent = block.slice(0, -1);
  const siblings = parent.length > 0 ? (last(parent).fields ?? []) : specimen.fields;

  for (const field of siblings.filter((field) => field.type === "string" && specimen.seriesOf(field).isChoice)) {
    const value = specimen.samples(field).find((choice) => slug(choice) === name);
    if (value !== undefined) return { path: [...parent, field], value };
  }
  return undefined;
}

/**
 * The argument that a problem is about. The older SDK cuts a path short at a set, but its text has all of it.
 * @type {(problem: import("./plugin.js").Problem, byName: Map<string, Path>) => Path | undefined}
 */
function subjectOf({ path, text }, byName) {
  const inText = text.match(/\w+(\.\d+\.\w+)+/)?.[0].replace(/\.\d+\./g, ".");
  return byName.get(path.join(".")) ?? byName.get(inText ?? "");
}

/**
 * Searches for settings that make a provider accept a configuration. It tries to set, change or remove each argument
 * that a complaint names, and goes on from every attempt that brings a new complaint.
 * @param {Specimen} specimen
 * @param {(settings: Setting[]) => Promise<string | undefined>} complain
 * @param {{ attempts: number, fixed?: Setting[] }} options `fixed` are the settings under study, which must stay.
 * @returns {Promise<Setting[] | undefined>}
 */
export async function repair(specimen, complain, { attempts, fixed = [] }) {
  const heard = new Set();
  /** @type {Setting[][]} */
  const queue = [[]];

  for (let attempt = 0; attempt < attempts; attempt++) {
    const settings = queue.shift();
    if (!settings) break;
    const complaint = await complain(settings);
    if (complaint === undefined) return settings;
    if (heard.has(complaint)) continue;

    heard.add(complaint);
    const remedies = remediesFor(specimen, complaint, [...settings, ...fixed]);
    queue.unshift(...remedies.map((remedy) => [...settings, ...remedy]));
  }
  return undefined;
}

/** @type {(specimen: Specimen, complaint: string, settings: Setting[]) => Setting[][]} */
function remediesFor(specimen, complaint, settings) {
  const config = specimen.configure(settings);
  const isSet = (/** @type {Path} */ path) => path.length === 0 || valueAt(config, path) !== undefined;
  const isTaken = (/** @type {Path} */ path) => settings.some((setting) => setting.path.includes(last(path)));
  const mentions = (/** @type {Path} */ path) => new RegExp(`\\b${last(path).name}\\b`, "i").test(complaint);

  const named = specimen.paths.filter((path) => !isTaken(path) && isSet(path.slice(0, -1)) && mentions(path));
  const numbers = [...new Set(complaint.match(/\b\d+\b/g))].map(Number).filter(Boolean).slice(0, 4);

  /** @type {(path: Path) => Setting[]} */
  const otherValues = (path) => {
    const field = last(path);
    const samples = specimen.samples(field);
    const isChoice = !field.fields && specimen.seriesOf(field).isChoice;
    const values = isChoice ? samples.slice(0, 4) : isSet(path) ? [] : samples.slice(0, 1);
    if (field.type === "number") values.push(...numbers.map((number) => wrap("number", number)));
    if (field.type === "bool") values.reverse();
    return values.filter((value) => !isSame(value, valueAt(config, path))).map((value) => ({ path, value }));
  };
  const removable = named.filter((path) => isSet(path) && !last(path).required);
  const missing = named.filter((path) => !isSet(path));
  const allMissing = missing.flatMap((path) => otherValues(path).slice(0, 1));
  return [
    ...missing.flatMap(otherValues).map((setting) => [setting]),
    ...(allMissing.length > 1 ? [allMissing] : []),
    ...removable.map((path) => [{ path, value: undefined }]),
    ...named.filter(isSet).flatMap((path) => otherValues(path).map((setting) => [setting])),
  ];
}

/**
 * Rejects unless the configuration passes the provider's validation.
 * @type {(specimen: Specimen, config: import("./values.js").Values) => Promise<void>}
 */
export async function requireValid(specimen, config) {
  const [problem] = await specimen.validate(config);
  if (problem) throw new Refused(`${problem.path.join(".")} ${problem.text}`);
}
