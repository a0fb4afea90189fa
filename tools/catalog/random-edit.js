// Makes a random valid configuration of a type, and a random valid edit to it.

import { last } from "./schema.js";
import { refusalOf } from "./specimen.js";
import { repair, requireValid } from "./valid.js";
import { isSame, valueAt } from "./values.js";

/** @typedef {import("./schema.js").Path} Path */
/** @typedef {import("./specimen.js").Setting} Setting */
/** @typedef {import("./specimen.js").Specimen} Specimen */
/** @typedef {import("./values.js").Values} Values */
/** @typedef {import("../../tests/differential/random.js").Random} Random */

/**
 * @typedef {object} Edit
 * @property {string} type
 * @property {string} kind
 * @property {Path} path
 * @property {Values} before
 * @property {Values} after
 * @property {Values} state
 */

/** The schema allows `tags_all` to be set only because the SDK has no other way to let the provider compute it. */
const LEFT_ALONE = ["timeouts", "tags_all"];

const MOST_EXTRA_ARGUMENTS = 5;

/**
 * Each kind of edit gives a field's new value in an array, or nothing if it does not suit the field.
 * @type {Record<string, (field: { old: any, other: any, planned: any, isBlock: boolean, isRequired: boolean }) => false | any[]>}
 */
const KINDS = {
  set: ({ old, other }) => old === undefined && [other],
  change: ({ old, other, isBlock }) => old !== undefined && !isBlock && [other],
  unset: ({ old, isRequired }) => old !== undefined && !isRequired && [undefined],
  append: ({ old, other }) => Array.isArray(old) && [[...old, ...other]],
  reorder: ({ old }) => Array.isArray(old) && old.length > 1 && [old.toReversed()],
  "write out": ({ old, planned, isBlock }) => old === undefined && !isBlock && isPlain(planned) && [planned],
  "change case": ({ old }) => typeof old === "string" && !/^[[{]/.test(old) && [old.toUpperCase()],
  reformat: ({ old }) => typeof old === "string" && /^[[{]/.test(old) && [JSON.stringify(JSON.parse(old), null, 1)],
};

/** The everyday kinds come up more often. */
const DRAWN_KINDS = [...Object.keys(KINDS), "set", "set", "change", "change", "change", "unset"];

/** @param {unknown} value */
const isPlain = (value) => ["string", "number", "boolean"].includes(typeof value) && value !== "";

/**
 * Gives nothing if the provider refuses what was drawn.
 * @type {(specimen: Specimen, random: Random) => Promise<Edit | undefined>}
 */
export async function randomEdit(specimen, random) {
  /** @type {(settings: Setting[]) => Promise<string | undefined>} */
  const complain = (settings) =>
    refusalOf(async () => {
      const config = specimen.configure(settings);
      await requireValid(specimen, config);
      await specimen.update(config, config);
    });

  let settings = await repair(specimen, complain, { attempts: 20 });
  const paths = specimen.paths.filter(
    (path) => !LEFT_ALONE.includes(path[0].name) && specimen.samples(last(path)).length > 0,
  );
  if (!settings || paths.length === 0) return undefined;

  for (let count = random.between(0, MOST_EXTRA_ARGUMENTS); count > 0; count--) {
    const path = random.pick(paths);
    /** @type {Setting[]} */
    const extended = [...settings, { path, value: randomValue(specimen, path, random) }];
    if ((await complain(extended)) === undefined) settings = extended;
  }
  const before = specimen.configure(settings);
  const planned = await specimen.create(before);

  const kind = random.pick(DRAWN_KINDS);
  const candidates = paths.flatMap((path) => {
    const field = last(path);
    const old = valueAt(before, path);
    const other = randomValue(specimen, path, random);
    const facts = {
      planned: valueAt(planned, path),
      isBlock: Boolean(field.fields),
      isRequired: Boolean(field.required),
    };
    const edited = KINDS[kind]({ old, other, ...facts });
    return edited && !(old !== undefined && isSame(edited[0], old)) ? [{ path, value: edited[0] }] : [];
  });
  if (candidates.length === 0) return undefined;

  const edit = random.pick(candidates);
  const after = specimen.configure([...settings, edit]);
  const refusal = await refusalOf(async () => {
    await requireValid(specimen, after);
    await specimen.update(before, after);
  });
  if (refusal !== undefined) return undefined;
  return { type: specimen.type, kind, path: edit.path, before, after, state: await specimen.stateOf(before) };
}

/** @type {(specimen: Specimen, path: Path, random: Random) => any} */
function randomValue(specimen, path, random) {
  const field = last(path);
  if (field.fields) {
    const required = field.fields.filter((inner) => inner.required && specimen.samples(inner).length > 0);
    return [Object.fromEntries(required.map((inner) => [inner.name, random.pick(specimen.samples(inner))]))];
  }

  const [one, another] = [0, 1].map(() => random.pick(specimen.samples(field)));
  return Array.isArray(one) && !isSame(one, another) ? [...one, ...another] : one;
}
