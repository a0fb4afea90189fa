// Configurations, plans and states as plain objects. In these, every nested field is an array of objects, and a
// configuration leaves out what it does not set.

import { isDeepStrictEqual } from "node:util";
import { ExtData } from "@msgpack/msgpack";

/** @typedef {Record<string, any>} Values */
/** @typedef {import("./schema.js").Field} Field */
/** @typedef {import("./schema.js").Path} Path */

export const UNKNOWN = new ExtData(0, new Uint8Array([0]));

/** @param {unknown} value */
export const isUnknown = (value) => value instanceof ExtData;

/** @type {(value: any) => boolean} */
export const containsUnknown = (value) =>
  isUnknown(value) || (typeof value === "object" && value !== null && Object.values(value).some(containsUnknown));

/** @param {any} value */
export const isEmpty = (value) =>
  value === undefined || value === null || value === "" || (typeof value === "object" && !Object.keys(value).length);

/** @type {(type?: import("./schema.js").Type) => unknown} */
export const zeroOf = (type = "dynamic") =>
  ({ string: "", number: 0, bool: false, list: [], set: [], map: {} })[Array.isArray(type) ? type[0] : type] ?? null;

/** @type {(a: unknown, b: unknown) => boolean} */
export const isSame = (a, b) => (isEmpty(a) && isEmpty(b)) || isDeepStrictEqual(withoutZeros(a), withoutZeros(b));

/**
 * Within a block, the older SDK changes between null and a zero value as it pleases.
 * @type {(value: any) => unknown}
 */
function withoutZeros(value) {
  if (Array.isArray(value)) return value.map(withoutZeros);
  if (typeof value !== "object" || value === null || isUnknown(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner && !isEmpty(inner));
  return Object.fromEntries(entries.map(([name, inner]) => [name, withoutZeros(inner)]));
}

/** @type {(values: Values, path: { name: string }[]) => any} */
export function valueAt(values, [{ name }, ...rest]) {
  const value = values[name];
  if (rest.length === 0 || isUnknown(value)) return value;
  const inner = Array.isArray(value) ? value[0] : value;
  return inner && typeof inner === "object" ? valueAt(inner, rest) : undefined;
}

/**
 * A copy with `value` at the path, or without that entry if `value` is undefined.
 * @param {Values} values
 * @param {Path} path
 * @param {unknown} value
 * @param {(field: Field) => Values} newBlock Gives the contents of a block on the way that is missing.
 * @returns {Values}
 */
export function withValue(values, [field, ...rest], value, newBlock) {
  const { [field.name]: old, ...others } = values;
  if (rest.length === 0) return value === undefined ? others : { ...others, [field.name]: value };

  const [first = newBlock(field), ...later] = old ?? [];
  return { ...others, [field.name]: [withValue(first, rest, value, newBlock), ...later] };
}

/**
 * The object as the protocol and state files have it, with an entry for every field.
 * @type {(fields: Field[], values: Values) => Values}
 */
export function toWire(fields, values) {
  /** @param {Field} field */
  const entry = ({ name, fields, nesting, syntax }) => {
    const value = values[name] ?? null;
    if (!fields || isUnknown(value)) return value;
    if (nesting === "single") return value?.length ? toWire(fields, value[0]) : null;
    if (value === null) return syntax === "block" ? [] : null;
    return value.map((/** @type {Values} */ element) => toWire(fields, element));
  };
  return Object.fromEntries(fields.map((field) => [field.name, entry(field)]));
}

/** @type {(fields: Field[], wire: Values) => Values} */
export function fromWire(fields, wire) {
  /** @param {Field} field */
  const entry = ({ name, fields }) => {
    const value = wire[name];
    if (!fields || value === null || isUnknown(value)) return value;
    return [value].flat().map((element) => (isUnknown(element) ? {} : fromWire(fields, element)));
  };
  return Object.fromEntries(fields.map((field) => [field.name, entry(field)]));
}

/**
 * The state that applying a plan might leave.
 * @param {Field[]} fields
 * @param {Values} planned
 * @param {(field: Field) => unknown} fill Gives the value of an attribute that was unknown.
 * @returns {Values}
 */
export function settle(fields, planned, fill) {
  /** @param {Field} field */
  const entry = (field) => {
    const { name, fields, nesting } = field;
    const value = planned[name];
    if (!fields) return containsUnknown(value) ? fill(field) : value;
    if (isUnknown(value)) return nesting === "single" ? null : [];
    return value?.map((/** @type {Values} */ element) => settle(fields, element, fill)) ?? null;
  };
  return Object.fromEntries(fields.map((field) => [field.name, entry(field)]));
}

/**
 * What Terraform proposes to the provider: the configuration, with the stored value of each computed attribute that it
 * leaves out.
 * @type {(fields: Field[], stored: Values, config: Values) => Values}
 */
export function propose(fields, stored, config) {
  /** @param {Field} field */
  const entry = ({ name, fields, computed, nesting, syntax }) => {
    const value = config[name];
    if (value === undefined) return computed ? stored[name] : null;
    if (!fields || syntax === "either" || isUnknown(value)) return value;

    /** @type {Values[]} */
    const earlier = stored[name] ?? [];
    return value.map((/** @type {Values} */ element, /** @type {number} */ index) => {
      // The elements of a set have no position, so one inherits only from an element that it fully agrees with.
      const agrees = (/** @type {Values} */ other) =>
        fields.every((field) => isSame(propose([field], other, element)[field.name], other[field.name]));
      const match = nesting === "set" ? earlier.find(agrees) : earlier[index];
      return match ? propose(fields, match, element) : element;
    });
  };
  return Object.fromEntries(fields.map((field) => [field.name, entry(field)]));
}
