// Reads Terraform's schemas into one kind of node, so that attributes and blocks can be treated alike.

/** @typedef {string | [string, any]} Type A type as Terraform writes it in JSON, such as `["list", "string"]`. */

/**
 * @typedef {object} ProviderSchema
 * @property {{ block: any }} provider
 * @property {Record<string, { version: number, block: any }>} resource_schemas
 * @property {Record<string, { block: any }>} [data_source_schemas]
 * @property {Record<string, { block: any }>} [ephemeral_resource_schemas]
 */

/**
 * An attribute or a type of nested block. It has either a `type`, or `nesting` and `fields`.
 * @typedef {object} Field
 * @property {string} name
 * @property {Type} [type]
 * @property {"single" | "list" | "set" | "map"} [nesting]
 * @property {"block" | "attribute" | "either"} [syntax] How a nested field is written.
 * @property {Field[]} [fields]
 * @property {number} [max] The most blocks that may be written.
 * @property {boolean} [required]
 * @property {boolean} [optional]
 * @property {boolean} [computed]
 * @property {boolean} [sensitive]
 * @property {boolean} [writeOnly]
 */

/** @typedef {Field[]} Path The fields that lead to a field, which is the last. It follows each block's first element. */

/**
 * @param {any} block
 * @returns {Field[]}
 */
export function fieldsOf(block) {
  const attributes = Object.entries(block.attributes ?? {}).map(([name, schema]) => attributeField(name, schema));
  const blocks = Object.entries(block.block_types ?? {}).map(([name, schema]) => blockField(name, schema));
  return [...attributes, ...blocks].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** @type {(name: string, schema: any) => Field} */
function attributeField(name, { type, nested_type, required, optional, computed, sensitive, write_only }) {
  const field = { name, required, optional, computed, sensitive, writeOnly: write_only };
  if (nested_type) {
    return { ...field, nesting: nested_type.nesting_mode, syntax: "attribute", fields: fieldsOf(nested_type) };
  }

  // Terraform lets a list or set of objects be written as blocks, and then none of their attributes is required.
  const holdsObjects = ["list", "set"].includes(type[0]) && type[1][0] === "object";
  if (holdsObjects && (required || optional)) {
    const inner = Object.entries(type[1][1]).map(([name, type]) => attributeField(name, { type, optional: true }));
    return { ...field, nesting: type[0], syntax: "either", fields: inner };
  }
  return { ...field, type };
}

/** @type {(name: string, schema: any) => Field} */
function blockField(name, { nesting_mode, min_items, max_items, block }) {
  const nesting = nesting_mode === "group" ? "single" : nesting_mode;
  const presence = min_items ? { required: true } : { optional: true };
  return { name, nesting, syntax: "block", max: max_items, ...presence, fields: fieldsOf(block) };
}

/** @param {Path} path */
export const last = (path) => path[path.length - 1];

/** @param {Path} path */
export const dotted = (path) => path.map((field) => field.name).join(".");

/**
 * Whether a configuration can set the field, and a plan can show it. The older SDK calls every `id` optional.
 * @param {Path} path
 */
export function isArgument(path) {
  const { required, optional, computed, writeOnly } = last(path);
  return Boolean(required || optional) && !writeOnly && !(computed && dotted(path) === "id");
}

/**
 * The paths of all arguments and blocks, the shallowest first. A field that is shared is visited once.
 * @param {Field[]} fields
 */
export function argumentPaths(fields) {
  const seen = new Set();
  /** @type {Path[]} */
  const paths = fields.map((field) => [field]).filter(isArgument);

  for (const path of paths) {
    const inner = (last(path).fields ?? []).filter((field) => !seen.has(field) && seen.add(field));
    paths.push(...inner.map((field) => [...path, field]).filter(isArgument));
  }
  return paths;
}

/**
 * Makes the nested blocks that have the same name and schema one object, which is then probed only once. A few types
 * repeat the same blocks thousands of times.
 * @param {Field[]} fields
 * @param {Map<string, Field>} known
 * @returns {Field[]}
 */
export function shareEqualBlocks(fields, known = new Map()) {
  return fields.map((field) => {
    if (!field.fields) return field;
    const key = JSON.stringify(field);
    const shared = known.get(key) ?? { ...field, fields: shareEqualBlocks(field.fields, known) };
    known.set(key, shared);
    return shared;
  });
}
