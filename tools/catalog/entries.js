// Puts schemas and facts into the catalog's form, which docs/catalog.md describes.

import { createHash } from "node:crypto";

/** @typedef {import("./schema.js").Field} Field */
/** @typedef {{ fields?: Record<string, Entry> | string, [fact: string]: unknown }} Entry */

const FACTS = ["default", "inherits", "change", "set", "unset", "unknown", "decrease", "grow", "except"];
const MORE_FACTS = ["replaces_when", "same", "unknown_after"];

/** Nested fields that are longer than this in JSON are stored once, however often they occur. */
const SHARED_ABOVE = 1000;

/**
 * @param {Field[]} fields
 * @param {Map<Field, import("./probe.js").Facts>} facts
 * @returns {Record<string, Entry>}
 */
export function fieldEntries(fields, facts = new Map()) {
  /** @type {(field: Field) => Entry} */
  const entry = (field) => {
    /** @type {Record<string, unknown>} */
    const known = facts.get(field) ?? {};
    const { type, nesting, syntax, max, required, optional, sensitive, writeOnly } = field;
    const flags = { required, optional, computed: field.computed || known.computed, sensitive, write_only: writeOnly };
    return {
      type,
      nesting,
      syntax,
      max,
      is: Object.entries(flags).flatMap(([flag, holds]) => (holds ? [flag] : [])),
      ...Object.fromEntries([...FACTS, ...MORE_FACTS].map((fact) => [fact, known[fact]])),
      fields: field.fields && fieldEntries(field.fields, facts),
    };
  };
  return Object.fromEntries(fields.map((field) => [field.name, entry(field)]));
}

/**
 * Moves the nested fields that occur more than once to entries of their own, and puts those entries' names in their
 * place.
 * @param {Record<string, Entry>} entries
 * @returns {Record<string, Entry>}
 */
export function shareRepeatedFields(entries) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const count = (/** @type {Entry} */ { fields = {} }) => {
    for (const inner of Object.values(fields)) {
      const text = JSON.stringify(inner.fields ?? {});
      counts.set(text, (counts.get(text) ?? 0) + 1);
      if (counts.get(text) === 1) count(inner);
    }
  };
  Object.values(entries).forEach(count);

  /** @type {Record<string, Entry>} */
  const shared = {};
  /** @type {(entry: Entry) => Entry} */
  const withinEntry = (entry) => {
    if (!entry.fields) return entry;
    const fields = Object.entries(entry.fields).map(([name, inner]) => [name, nested(inner)]);
    return { ...entry, fields: Object.fromEntries(fields) };
  };
  /** @type {(entry: Entry) => Entry} */
  const nested = (entry) => {
    const text = JSON.stringify(entry.fields ?? {});
    if (text.length <= SHARED_ABOVE || counts.get(text) === 1) return withinEntry(entry);

    const key = `shared ${createHash("sha256").update(text).digest("hex").slice(0, 10)}`;
    shared[key] ??= withinEntry({ fields: entry.fields });
    return { ...entry, fields: key };
  };

  const own = Object.entries(entries).map(([key, entry]) => [key, withinEntry(entry)]);
  return { ...Object.fromEntries(own), ...shared };
}

/**
 * JSON with one field on each line. The entries are sorted and only they start at the margin, which lets the engine
 * find one without reading the others.
 * @param {Record<string, Entry>} entries
 */
export function catalogText(entries) {
  /** @type {(entries: Record<string, Entry>, indent: string) => string} */
  const lines = (entries, indent) =>
    Object.keys(entries)
      .sort()
      .map((key) => {
        const { fields, ...facts } = entries[key];
        const start = `${indent}${JSON.stringify(key)}:`;
        if (typeof fields !== "object") return start + JSON.stringify(entries[key]);

        const opening = JSON.stringify({ ...facts, fields: {} }).slice(0, -2);
        const inner = lines(fields, `${indent} `);
        return `${start}${opening}${inner && `\n${inner}`}}}`;
      })
      .join(",\n");
  return `{\n${lines(entries, "")}\n}\n`;
}

/**
 * How many arguments a type has at any depth, and the paths of those whose effect is not known. Fields that are shared
 * count once, and a write-only argument never changes a plan.
 * @param {Record<string, Entry>} entries
 * @param {string} key
 */
export function coverageOf(entries, key) {
  const coverage = { arguments: 0, unresolved: /** @type {string[]} */ ([]) };
  const visited = new Set();

  /** @type {(entry: Entry, prefix: string) => void} */
  const visit = ({ fields = {} }, prefix) => {
    if (typeof fields === "string")
      return visited.has(fields) ? undefined : visited.add(fields) && visit(entries[fields], prefix);
    for (const [name, field] of Object.entries(fields)) {
      const is = /** @type {string[]} */ (field.is);
      const isArgument = is.includes("required") || is.includes("optional");
      if (!isArgument || ["id", "timeouts"].includes(prefix + name)) continue;
      if (field.fields) {
        visit(field, `${prefix}${name}.`);
        continue;
      }
      coverage.arguments++;
      if (!field.change && !is.includes("write_only")) coverage.unresolved.push(prefix + name);
    }
  };
  visit(entries[key], "");
  return coverage;
}
