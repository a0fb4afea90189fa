// The shape in which Terraform's results and planground's are compared.

import { isObject, stringify, UNKNOWN } from "./json.js";

/**
 * Folds a plan's `after` and `after_unknown` into one tree.
 * @param {any} value
 * @param {any} unknown
 * @returns {any}
 */
function withUnknowns(value, unknown) {
  if (unknown === true) return UNKNOWN;
  if (isObject(unknown) && (Object.keys(unknown).length > 0 || isObject(value))) {
    const [values, unknowns] = [value ?? {}, unknown].map((object) => new Map(Object.entries(object)));
    const keys = [...new Set([...values.keys(), ...unknowns.keys()])].sort();
    return Object.fromEntries(keys.map((key) => [key, withUnknowns(values.get(key), unknowns.get(key))]));
  }
  if (Array.isArray(unknown) && Array.isArray(value) && unknown.length === value.length) {
    return value.map((part, index) => withUnknowns(part, unknown[index]));
  }
  return value ?? null;
}

/** @param {any} plan Terraform's JSON plan */
export function summarizePlan(plan) {
  /** @type {Record<string, { actions: string[], reason: string | null, previous_address: string | null, after: object }>} */
  const changes = {};
  for (const { address, mode, deposed, change, action_reason, previous_address } of plan.resource_changes ?? []) {
    if (mode === "data" && change.actions[0] === "no-op") continue;
    const after = Object.entries(withUnknowns(change.after, change.after_unknown) ?? {});
    changes[deposed ? `${address} (deposed)` : address] = {
      actions: change.actions,
      reason: action_reason ?? null,
      previous_address: previous_address ?? null,
      after: Object.fromEntries(after.filter(([, value]) => value !== null)),
    };
  }
  const outputs = Object.entries(plan.output_changes ?? {})
    .filter(([, change]) => change.actions[0] !== "delete")
    .map(([name, change]) => [name, withUnknowns(change.after, change.after_unknown)]);
  return { changes, outputs: Object.fromEntries(outputs) };
}

/**
 * The value of an expression's configuration, and its type where the value is wholly known.
 * @param {any} plan
 */
export function summarizeResult(plan) {
  const value = summarizePlan(plan).outputs.result ?? null;
  const typed = value !== null && !stringify(value).includes(UNKNOWN);
  return { value, type: (typed && plan.planned_values?.outputs?.result?.type) || null };
}

/** @param {any} state a version 4 state */
export function summarizeState(state) {
  const addresses = [];
  for (const { mode, module, type, name, instances } of state.resources ?? []) {
    if (mode !== "managed") continue;
    for (const { index_key, deposed } of instances) {
      const key = index_key === undefined ? "" : `[${asciiJson(index_key)}]`;
      addresses.push(`${module ? `${module}.` : ""}${type}.${name}${key}${deposed ? " (deposed)" : ""}`);
    }
  }
  const outputs = Object.entries(state.outputs ?? {}).map(([name, output]) => [name, output.value]);
  return { addresses: addresses.sort(), outputs: Object.fromEntries(outputs) };
}

/** @param {string | number} key */
function asciiJson(key) {
  return JSON.stringify(key).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** @param {any[]} diagnostics */
export function summarizeErrors(diagnostics) {
  const lines = diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ range, summary }) => `${range ? `${range.filename}:${range.start.line}` : ""}\n${summary.split(":")[0]}`);
  return [...new Set(lines)].sort().map((line) => {
    const [at, ...summary] = line.split("\n");
    return { at, summary: summary.join("\n") };
  });
}

/**
 * Each operation's nearest prerequisites: the transitive reduction, with other nodes seen through.
 * @template Node
 * @param {Map<Node, string>} operations
 * @param {[earlier: Node, later: Node][]} edges
 * @returns {Record<string, string[]>}
 */
export function directOrder(operations, edges) {
  /** @type {Map<Node, Node[]>} */
  const waitsFor = new Map();
  for (const [earlier, later] of edges) {
    if (!waitsFor.get(later)?.push(earlier)) waitsFor.set(later, [earlier]);
  }
  /** @type {(starts: Node[], passes: (node: Node) => boolean) => Set<Node>} */
  const before = (starts, passes) => {
    const found = new Set(starts.flatMap((start) => waitsFor.get(start) ?? []));
    for (const node of found) {
      if (passes(node)) for (const earlier of waitsFor.get(node) ?? []) found.add(earlier);
    }
    return found;
  };
  const order = [...operations].map(([node, name]) => {
    const nearest = [...before([node], (other) => !operations.has(other))].filter((other) => operations.has(other));
    const implied = before(nearest, () => true);
    const direct = nearest.flatMap((other) => (implied.has(other) ? [] : (operations.get(other) ?? [])));
    return /** @type {const} */ ([name, direct.sort()]);
  });
  return Object.fromEntries(order.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** @param {{ nodes: { address?: string, action?: string }[], edges: [number, number][] }} graph */
export function summarizeGraph({ nodes, edges }) {
  /** @type {Map<number, string>} */
  const operations = new Map();
  for (const [index, { address, action }] of nodes.entries()) {
    if (action) operations.set(index, `${action} ${address}`);
  }
  return directOrder(operations, edges);
}
