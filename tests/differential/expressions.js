import { addressOf, hasKeys } from "./model.js";

/** @import { Block, Reference, Value } from "./model.js" */

/** @param {Block} block */
const ownKey = (block) => ({ count: "count.index", for_each: "each.key" })[block.repeat.kind];

/** @param {Reference} reference */
const literalKey = ({ target, position }) => target.repeat.keys[position % target.repeat.keys.length];

/** Whether each instance of `reader` finds an instance of `target` under its own key. */
function pairsWith(reader, target) {
  const { kind, keys } = target.repeat;
  return hasKeys(reader) && reader.repeat.kind === kind && reader.repeat.keys.every((key) => keys.includes(key));
}

/** @param {Reference} reference */
function attributeOf({ target, attribute, position }) {
  if (target.module) {
    const outputs = target.module.blocks.filter(({ kind }) => kind === "output");
    return outputs[position % outputs.length].name;
  }
  if (attribute === "id") return "id";
  if (target.kind === "data") return `${attribute}s.value`;
  return target.type === "null_resource" ? "triggers.value" : attribute;
}

/**
 * An expression that reads a string.
 * @param {Reference} reference
 * @param {Block} reader
 */
function read(reference, reader) {
  const { target, form, position } = reference;
  const { kind, keys } = target.repeat;
  const address = addressOf(target);
  if (target.kind === "variable" || target.kind === "local") return address;
  const attribute = attributeOf(reference);
  if (kind === "enabled") {
    if (form === "literal" && keys.length > 0) return `${address}.${attribute}`;
    if (form === "whole") return `try(${address}.${attribute}, "off")`;
    return `(${address} != null ? ${address}.${attribute} : "off")`;
  }
  if (kind === "single") {
    return form === "whole" && target.module ? `jsonencode(${address})` : `${address}.${attribute}`;
  }
  if (form === "whole" || keys.length === 0) {
    if (position === 0) return `tostring(length(${address}))`;
    if (position === 1) return `join(",", [for item in ${address} : item.${attribute}])`;
    return `join(",", ${kind === "count" ? address : `values(${address})`}[*].${attribute})`;
  }
  if (form === "literal") return `${addressOf(target, literalKey(reference))}.${attribute}`;
  if (pairsWith(reader, target)) return `${address}[${ownKey(reader)}].${attribute}`;
  if (kind === "for_each") return `${address}[lower("${literalKey(reference)}")].${attribute}`;
  return `element(${address}[*].${attribute}, ${reader.repeat.kind === "count" ? "count.index" : position})`;
}

/**
 * @param {Value} value
 * @param {Block} reader
 */
export function valueExpression({ version, firstOnly, references }, reader) {
  const parts = references.map((reference) => read(reference, reader));
  if (version === 1 && parts.length === 1) return parts[0];
  let label = `v${version}`;
  if (version > 1 && firstOnly && hasKeys(reader)) {
    label = `\${${ownKey(reader)} == ${reader.repeat.kind === "count" ? "0" : '"x"'} ? "${label}" : "v1"}`;
  }
  return `"${[label, ...parts.map((part) => `\${${part}}`)].join("-")}"`;
}

/**
 * An entry of `depends_on`: a block, one instance, or one output of a module.
 * @param {Reference} reference
 */
export function dependency(reference) {
  const { target, form, attribute } = reference;
  if (form !== "literal" || target.repeat.keys.length === 0) return addressOf(target);
  const instance = addressOf(target, literalKey(reference));
  return target.module && attribute === "id" ? `${instance}.${attributeOf(reference)}` : instance;
}

/**
 * An entry of `replace_triggered_by`: a resource, one instance, or one attribute.
 * @param {Reference} reference
 * @param {Block} reader
 */
export function trigger(reference, reader) {
  const { target, form, position } = reference;
  if (form === "whole" || target.repeat.keys.length === 0) return addressOf(target);
  const paired = form === "computed" && pairsWith(reader, target);
  const instance = paired ? `${addressOf(target)}[${ownKey(reader)}]` : addressOf(target, literalKey(reference));
  return position === 0 ? instance : `${instance}.${attributeOf(reference)}`;
}

/**
 * A condition that holds, or one that is unknown while planning and false while applying.
 * @param {Block} block
 */
export function conditionExpression(block) {
  const { when, fails, value } = block.condition;
  const fallback = when === "postcondition" ? "self.id" : "path.module";
  const subject = value.references.length > 0 ? valueExpression(value, block) : fallback;
  return fails ? `${subject} == timestamp()` : `${subject} != "never"`;
}
