// Finds out what edits do, trying as many as possible in one plan.
//
// A provider lists every path that forces a replacement, so one plan can answer for all arguments of a type. Where it
// refuses a group of edits, or its answer is ambiguous, the group is halved.

import { last } from "./schema.js";
import { refusalOf } from "./specimen.js";
import { repair, selectorOf } from "./valid.js";
import { isSame, valueAt } from "./values.js";

/** @typedef {import("./schema.js").Field} Field */
/** @typedef {import("./specimen.js").Setting} Setting */
/** @typedef {"none" | "update" | "replace"} Effect */

/**
 * One edit. `from` or `to` is undefined where the argument is not set.
 * @typedef {{ path: import("./schema.js").Path, from: any, to: any }} Trial
 */

/**
 * @typedef {object} Result
 * @property {Effect} effect
 * @property {any} atCreation The argument's planned value when the object was created, before the edit.
 * @property {string[]} unknown The attributes that the plan made unknown, which other edits in it may have caused.
 */

/** @type {(trial: Trial, names: string[]) => boolean} */
const overlaps = ({ path }, names) => path.slice(0, names.length).every((field, depth) => field.name === names[depth]);

export class Trials {
  /**
   * The group in which each argument was last accepted. Later rounds start from these, and so need not halve again.
   * @type {Map<Field, object>}
   */
  #groups = new Map();
  /**
   * What an argument needs set beside it.
   * @type {Map<Field, Setting[]>}
   */
  #contexts = new Map();
  /** @type {Set<Field>} */
  #accepted = new Set();
  /** @type {Setting[] | undefined} */
  #latestRemedy;
  /**
   * Why an argument's last trial failed.
   * @type {Map<Field, string>}
   */
  refusals = new Map();

  /** @param {import("./specimen.js").Specimen} specimen */
  constructor(specimen) {
    this.specimen = specimen;

    // The paths are in the order of their depth, so a block's context is known before its arguments need it.
    /** @type {Map<Field, Setting[] | undefined>} */
    const withinBlocks = new Map();
    for (const path of specimen.paths) {
      const context = specimen.contexts.get(last(path)) ?? withinBlocks.get(path[path.length - 2]);
      const selector = last(path).fields && selectorOf(specimen, path);
      withinBlocks.set(last(path), selector ? [...(context ?? []), selector] : context);
      if (context) {
        this.#contexts.set(last(path), context);
        this.#groups.set(last(path), context);
      }
    }
  }

  /**
   * Runs trials of different fields. One that the provider refuses has no result.
   * @param {Trial[]} trials
   * @param {Setting[]} context
   */
  async together(trials, context = []) {
    /** @type {Map<unknown, Trial[]>} */
    const groups = new Map();
    for (const trial of trials) {
      const group = this.#groups.get(last(trial.path));
      groups.set(group, [...(groups.get(group) ?? []), trial]);
    }

    /** @type {Map<Trial, Result>} */
    const results = new Map();
    for (const group of groups.values()) await this.#run(group, context, results);
    return results;
  }

  /** @type {(trial: Trial, context?: Setting[]) => Promise<Result | undefined>} */
  async alone(trial, context = []) {
    return (await this.together([trial], context)).get(trial);
  }

  /** @type {(trials: Trial[], context: Setting[], results: Map<Trial, Result>) => Promise<void>} */
  async #run(trials, context, results) {
    /** @type {Trial[]} */
    let unclear = [];
    const needed = this.#contexts.get(last(trials[0].path)) ?? [];
    const isShared = trials.every((trial) => this.#contexts.get(last(trial.path)) === needed);
    const attempt = (/** @type {Setting[]} */ extra) =>
      refusalOf(async () => {
        unclear = await this.#plan(trials, [...extra, ...context], results);
      });

    const refusal = await attempt(isShared ? needed : []);
    if (refusal !== undefined && trials.length === 1) return this.#retry(trials[0], refusal, attempt);

    const remaining = refusal === undefined ? unclear : trials;
    const halves = remaining.length < trials.length ? [remaining] : halve(remaining);
    for (const half of halves.filter((half) => half.length > 0)) {
      const group = {};
      if (refusal !== undefined) for (const trial of half) this.#groups.set(last(trial.path), group);
      await this.#run(half, context, results);
    }
  }

  /**
   * Looks for other settings that make the provider accept a field's first trial. A later one is left refused, since a
   * setting that lets an argument be left out, for example, may also make the provider ignore it.
   * @type {(trial: Trial, refusal: string, attempt: (extra: Setting[]) => Promise<string | undefined>) => Promise<void>}
   */
  async #retry({ path, to }, refusal, attempt) {
    const field = last(path);
    this.#groups.set(field, {});
    if (this.refusals.has(field) || this.#accepted.has(field)) return;
    this.refusals.set(field, refusal);

    // Arguments of one block often fail for the same reason, so the latest remedy is tried first.
    const needed = this.#contexts.get(field) ?? [];
    const fixed = [...needed, { path, value: to }];
    const latest = this.#latestRemedy?.filter((setting) => !path.includes(last(setting.path)));
    const complain = async (/** @type {Setting[]} */ extra) =>
      extra.length > 0 ? attempt([...needed, ...extra]) : refusal;
    const isEnough = latest && (await complain(latest)) === undefined;
    const remedy = isEnough ? latest : await repair(this.specimen, complain, { attempts: 12, fixed });
    if (!remedy) return;
    this.#latestRemedy = remedy;
    this.#contexts.set(field, [...needed, ...remedy]);
  }

  /**
   * Plans the trials as one edit, and returns those for which the answer is ambiguous.
   * @type {(trials: Trial[], context: Setting[], results: Map<Trial, Result>) => Promise<Trial[]>}
   */
  async #plan(trials, context, results) {
    const { specimen } = this;
    const before = specimen.configure([...context, ...trials.map(({ path, from }) => ({ path, value: from }))]);
    const after = specimen.configure([...context, ...trials.map(({ path, to }) => ({ path, value: to }))]);
    const { stored, planned, forcing, unknown } = await specimen.update(before, after);
    const created = await specimen.create(before);

    // A path that is no trial's is either a side effect of one, or a flaw of the made-up state.
    let strays = forcing.filter((names) => !trials.some((trial) => overlaps(trial, names)));
    if (strays.length > 0) {
      const flaws = (await specimen.update(before, before)).forcing.map(String);
      strays = strays.filter((names) => !flaws.includes(String(names)));
    }
    if (strays.length > 0 && trials.length > 1) return trials;

    const isShared = (/** @type {string[]} */ names) => trials.filter((trial) => overlaps(trial, names)).length > 1;
    const shared = forcing.filter(isShared);
    const unclear = trials.filter((trial) => shared.some((names) => overlaps(trial, names)));

    for (const trial of trials.filter((trial) => !unclear.includes(trial))) {
      const replaces = strays.length > 0 || forcing.some((names) => overlaps(trial, names));
      const isUnchanged = isSame(valueAt(stored, trial.path), valueAt(planned, trial.path));
      const effect = replaces ? "replace" : isUnchanged ? "none" : "update";
      this.#accepted.add(last(trial.path));
      results.set(trial, { effect, atCreation: valueAt(created, trial.path), unknown });
    }
    return unclear;
  }
}

/**
 * Splits the trials in two, keeping those of one block together as far as possible.
 * @param {Trial[]} trials
 */
function halve(trials) {
  const name = (/** @type {Trial} */ trial) => trial.path.map((field) => field.name).join(" ");
  const sorted = trials.toSorted((a, b) => (name(a) < name(b) ? -1 : 1));
  return [sorted.slice(0, sorted.length >> 1), sorted.slice(sorted.length >> 1)];
}
