import { conditionExpression, dependency, trigger, valueExpression } from "./expressions.js";
import { addressOf } from "./model.js";

/** @import { Block, Module, Refactoring } from "./model.js" */

/** The lines of a block. A part of the body is a line, a list of lines, or something falsy to leave out. */
function nest(header, ...body) {
  const lines = body.flat().filter(Boolean);
  return lines.length === 0 ? [`${header} {}`] : [`${header} {`, ...lines.map((line) => `  ${line}`), "}"];
}

const list = (name, entries) => entries.length > 0 && `${name} = [${entries.join(", ")}]`;

/** @param {Block} block */
function repetition({ repeat: { kind, keys }, mirrors }) {
  if (kind === "count") return `count = ${mirrors ? `length(${addressOf(mirrors)})` : keys.length}`;
  if (kind === "for_each") return `for_each = ${mirrors ? addressOf(mirrors) : `toset(${JSON.stringify(keys)})`}`;
  return null;
}

/** @param {Block} block */
function ignored({ type, ignoreChanges }) {
  if (ignoreChanges === "all") return "all";
  if (type === "null_resource") return ignoreChanges === "value" ? '[triggers["value"]]' : "[triggers]";
  return ignoreChanges === "value" ? "[input]" : "[triggers_replace]";
}

/** @param {Block} block */
function lifecycle(block) {
  const { repeat, condition } = block;
  const triggers = block.triggeredBy.map((reference) => trigger(reference, block));
  const lines = nest(
    "lifecycle",
    repeat.kind === "enabled" && `enabled = ${repeat.keys.length > 0}`,
    block.createBeforeDestroy && "create_before_destroy = true",
    block.ignoreChanges && `ignore_changes = ${ignored(block)}`,
    list("replace_triggered_by", triggers),
    condition && nest(condition.when, `condition = ${conditionExpression(block)}`, 'error_message = "Refused."'),
  );
  return lines.length > 1 && lines;
}

/** @param {Block} block */
function resourceArguments(block) {
  const value = valueExpression(block.value, block);
  const replacing = block.trigger && valueExpression(block.trigger, block);
  if (block.type === "terraform_data") return [`input = ${value}`, replacing && `triggers_replace = ${replacing}`];
  return `triggers = { value = ${value}${replacing ? `, trigger = ${replacing}` : ""} }`;
}

/**
 * @param {Block} block
 * @param {Module} parent
 */
function blockLines(block, parent) {
  const { kind, type, name } = block;
  const value = valueExpression(block.value, block);
  const meta = [list("depends_on", block.dependsOn.map(dependency)), lifecycle(block)];
  switch (kind) {
    case "variable":
      return nest(`variable "${name}"`);
    case "local":
      return nest("locals", `${name} = ${value}`);
    case "output":
      return nest(`output "${name}"`, `value = ${value}`, ...meta);
    case "data":
      return nest(`data "${type}" "${name}"`, repetition(block), `inputs = { value = ${value} }`, ...meta);
    case "module": {
      const source = `${parent.folder ? ".." : "."}/${block.module.folder.slice(0, -1)}`;
      return nest(`module "${name}"`, `source = "${source}"`, repetition(block), `in = ${value}`, ...meta);
    }
    default:
      return nest(`resource "${type}" "${name}"`, repetition(block), resourceArguments(block), ...meta);
  }
}

/** @param {Refactoring} refactoring */
function refactoringLines({ from, to, destroy }) {
  if (to) return nest("moved", `from = ${from}`, `to = ${to}`);
  return nest("removed", `from = ${from}`, nest("lifecycle", `destroy = ${destroy}`));
}

// OpenTofu would look under its own registry's name, and the recorder's plugin folder has the provider under Terraform's.
const NULL_PROVIDER = nest(
  "terraform",
  nest("required_providers", 'null = { source = "registry.terraform.io/hashicorp/null" }'),
);

/**
 * The text of a module's `main.tf`.
 * @param {Module} module
 * @param {"terraform" | "tofu"} oracle
 */
export function renderModule(module, oracle) {
  const blocks = [...module.blocks.map((b) => blockLines(b, module)), ...module.refactorings.map(refactoringLines)];
  // A module may have used the provider in an earlier step.
  if (oracle === "tofu") blocks.unshift(NULL_PROVIDER);
  return blocks.map((lines) => `${lines.join("\n")}\n`).join("\n");
}
