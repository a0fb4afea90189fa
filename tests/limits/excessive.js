// Inputs that exceed a limit, each with the summary or the detail of the error that must refuse it.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are HCL

import { block, call, changing, lines, list, locals, machine, moved, nestedModules } from "./writing.js";

/** @typedef {Record<string, string>} Files */

/**
 * The detail of the error for running out of work. Its summary is the same for every task.
 * @param {string} task
 */
const tooMuchWork = (task) => `planground reached its limit on work while ${task}.`;
const EVALUATING = tooMuchWork("evaluating this expression");
const ARGUMENTS = tooMuchWork("evaluating the arguments of every instance");
const COMPARING = tooMuchWork("comparing the values of every instance");
const MOVING = tooMuchWork("resolving moved blocks");
const MATCHING = tooMuchWork("matching the scenario's blocks to instances");
export const FILLING_IN = tooMuchWork("filling in simulated values");

/** @type {(expression: string, rest?: string) => Files} */
const output = (expression, rest = "") => ({ "main.tf": rest + block('output "o"', `value = ${expression}`) });

/** @type {(first: string, step: (previous: string) => string) => Files} */
const growing = (first, step) => output("local.l200", locals(200, first, step));

/** @type {(count: number, ...settings: string[]) => Files} */
const simulated = (count, ...settings) => ({
  "main.tf": machine("a", `count = ${count}`),
  "scenario.hcl": block('simulate "*"', ...settings),
});

/** @type {(open: string, inside: string, close: string) => string} */
const deep = (open, inside, close) => open.repeat(100_000) + inside + close.repeat(100_000);

/** Eight megabytes of text, as `local.l22`. */
export const LARGE_TEXT = locals(22, '"ab"', (text) => `"\${${text}}\${${text}}"`);
/** A quarter of a million elements, as `local.l8`. */
const LARGE_LIST = locals(8, "range(1000)", (list) => `concat(${list}, ${list})`);
/** As many different strings, in no order. */
const SHUFFLED = block("locals", "names = [for i, n in local.l8 : tostring(i * 7919 % 256000)]");
/** The index keeps each instance from reusing the result of another. */
const OWN_NAMES = "[local.names][count.index * 0]";
const OWN_OBJECT = "[local.object][count.index * 0]";
const OWN_TEXT = "[local.l22][count.index * 0]";
const OBJECT = block("locals", "object = zipmap(local.names, local.l8)");
/** Expressions that are harmless once, but not in every instance. Each comes after the extra locals that it needs. */
const EXPENSIVE = {
  "a large set": ["", `toset(${OWN_NAMES})`],
  "a large sort": ["", `sort(${OWN_NAMES})`],
  "a large zipmap": ["", `zipmap(${OWN_NAMES}, local.names)`],
  "a large map": ["", `{ for name in ${OWN_NAMES} : name => 1 }`],
  "a large distinct": ["", `distinct(${OWN_NAMES})`],
  "a large matchkeys": ["", `matchkeys(${OWN_NAMES}, local.names, local.names)`],
  "a large setsubtract": ["", `setsubtract(${OWN_NAMES}, local.names)`],
  "a large setintersection": ["", `setintersection(${OWN_NAMES}, local.names)`],
  "a large transpose": ["", `transpose({ a = ${OWN_NAMES} })`],
  "a set of large sets": ["", `toset([toset(${OWN_NAMES}), toset(["a"])])`],
  "a large merge": [OBJECT, `merge(${OWN_OBJECT}, local.object)`],
  "a choice of large objects": [OBJECT, `true ? ${OWN_OBJECT} : { a = "b" }`],
  "a coalesce of large objects": [OBJECT, `coalesce(${OWN_OBJECT}, { a = "b" })`],
  "an unknown choice of large lists": [
    machine("b") + block("locals", "list = tolist(local.names)"),
    "acme_vm.b.is_up ? [local.list][count.index * 0] : local.list",
  ],
  "large JSON": [block("locals", "json = jsonencode(local.names)"), "jsondecode([local.json][count.index * 0])"],
};
export const MANY_VALUES = block(
  "values =",
  lines(50_000, (n) => `v${n} = 1`),
);
const NO_TOKENS = block("rate_limit", "per_second = 0.000001", "burst = 1");
const HASTY_RETRY = block("retry", 'delay = "1ms"', "factor = 1");

/** @type {Record<string, [string, () => Files]>} */
export const excessive = {
  "a count of 10^12": ["Too many instances", () => ({ "main.tf": machine("a", "count = 1000000000000") })],
  "a count of 10^400": ["Invalid count argument", () => ({ "main.tf": machine("a", "count = 1e400") })],
  "counts that add up": [
    "Too many instances",
    () => ({ "main.tf": lines(1000, (n) => machine(`r${n}`, "count = 100000")) }),
  ],
  "counts multiplied through modules": [
    "Too many instances",
    () => nestedModules(3, (next) => call("m", next, "count = 1000"), machine("a")),
  ],
  "small counts multiplied through many modules": [
    "Too many instances",
    () => nestedModules(60, (next) => call("m", next, "count = 2"), machine("a")),
  ],
  "a count in a repeated module": [
    "Too many instances",
    () => nestedModules(0, (next) => call("m", next, "count = 10000"), machine("a", "count = 10000")),
  ],
  "locals in a repeated module": [
    tooMuchWork("evaluating every instance of a module"),
    () =>
      nestedModules(
        0,
        (next) => call("m", next, "count = 100000"),
        locals(1000, "1", (n) => `${n} + 1`),
      ),
  ],
  "module calls that double": [
    "Configuration too large",
    () => nestedModules(60, (next) => call("a", next) + call("b", next), machine("a")),
  ],
  "a module that calls itself": ["Module calls itself", () => ({ "main.tf": call("m", "./") })],
  "modules that call each other": [
    "Module calls itself",
    () => nestedModules(1, (next) => call("m", next), call("m", "../m0")),
  ],
  "deep modules": ["Modules nested too deeply", () => nestedModules(100, (next) => call("m", next), "")],
  "a template that calls itself": [
    "Template calls itself",
    () => ({ ...output('templatefile("t", {})'), t: '${templatefile("t", {})}'.repeat(10) }),
  ],
  "a deep template that calls itself": [
    "Nested too deeply",
    () => ({
      ...output('templatefile("t", {})'),
      t: `\${${"try(".repeat(55)}templatefile("t", {})${")".repeat(55)}}`,
    }),
  ],
  "a string that doubles": ["Value too large", () => growing('"ab"', (text) => `"\${${text}}\${${text}}"`)],
  "a list that doubles": [EVALUATING, () => growing("[1]", (list) => `concat(${list}, ${list})`)],
  "a tuple that doubles": ["Value too large", () => growing("1", (part) => `[${part}, ${part}]`)],
  "a set that doubles": ["Value too large", () => growing("1", (part) => `toset([[${part}, ${part}]])`)],
  "JSON that doubles": ["Value too large", () => growing('"\\""', (text) => `jsonencode(${text})`)],
  "YAML that doubles": [EVALUATING, () => growing("[1]", (part) => `yamlencode([${part}, ${part}])`)],
  "a number that squares": ["Operation failed", () => growing("3", (number) => `${number} * ${number}`)],
  "a value that nests": ["Value too large", () => growing("1", (part) => `[${part}]`)],
  "a value that doubles through resources": [
    "Value too large",
    () => ({
      "main.tf": machine("r0") + lines(200, (n) => machine(`r${n + 1}`, `a = acme_vm.r${n}`, `b = acme_vm.r${n}`)),
    }),
  ],
  "a value that nests through resources": [
    "Value too large",
    () => ({ "main.tf": machine("r0") + lines(20_000, (n) => machine(`r${n + 1}`, `a = acme_vm.r${n}`)) }),
  ],
  "a value that doubles through modules": [
    "Value too large",
    () => ({
      "main.tf": call("m0", "./m", "v = 1") + lines(200, (n) => call(`m${n + 1}`, "./m", `v = module.m${n}`)),
      "m/main.tf": `variable "v" {}\n${lines(2, (n) => block(`output "o${n}"`, "value = var.v"))}`,
    }),
  ],
  "a value that nests through modules": [
    "Value too large",
    () => ({
      "main.tf": call("m0", "./m", "v = 1") + lines(20_000, (n) => call(`m${n + 1}`, "./m", `v = module.m${n}`)),
      "m/main.tf": `variable "v" {}\n${block('output "o"', "value = var.v")}`,
    }),
  ],
  "a large string in every instance": [
    COMPARING,
    () => ({ "main.tf": LARGE_TEXT + machine("a", "count = 100000", "text = local.l22") }),
  ],
  "a new large string in every instance": [
    EVALUATING,
    () => ({ "main.tf": LARGE_TEXT + machine("a", "count = 100000", 'text = "${count.index}${local.l22}"') }),
  ],
  "a large set argument of a real type in every instance": [
    COMPARING,
    () => ({
      "main.tf":
        LARGE_LIST + SHUFFLED + block('resource "aws_route53_record" "a"', "count = 100000", "records = local.names"),
    }),
  ],
  "a large list in every instance": [
    COMPARING,
    () => ({ "main.tf": LARGE_LIST + machine("a", "count = 100000", "list = local.l8") }),
  ],
  ...Object.fromEntries(
    Object.entries(EXPENSIVE).map(([name, [needed, expression]]) => [
      `${name} in every instance`,
      [
        EVALUATING,
        () => ({
          "main.tf": LARGE_LIST + SHUFFLED + needed + machine("a", "count = 100000", `size = length(${expression})`),
        }),
      ],
    ]),
  ),
  "a caught error about a large string in every instance": [
    EVALUATING,
    () => ({ "main.tf": LARGE_TEXT + machine("a", "count = 100000", `is_number = can(abs(${OWN_TEXT}))`) }),
  ],
  "defaults within defaults": [
    tooMuchWork("filling in the default of this optional attribute"),
    () => {
      /** @type {(depth: number) => string} */
      const type = (depth) =>
        depth === 0
          ? "string"
          : `list(object({ a = optional(${type(depth - 1)}, ${depth > 1 ? list(20, () => "{}") : '""'}) }))`;
      return { "main.tf": block('variable "v"', `type = ${type(12)}`, "default = [{}]") };
    },
  ],
  "many optional attributes for many objects": [
    EVALUATING,
    () => ({
      "main.tf": LARGE_LIST + call("m", "./m", "v = [for n in local.l8 : {}]"),
      "m/main.tf": block('variable "v"', `type = list(object({\n${lines(5000, (n) => `a${n} = optional(string)`)}}))`),
    }),
  ],
  "a large list converted for every module": [
    EVALUATING,
    () => ({
      "main.tf": LARGE_LIST + call("m", "./m", "count = 100000", "v = [local.l8][count.index * 0]"),
      "m/main.tf": block('variable "v"', "type = set(string)"),
    }),
  ],
  "a large key for a module of many instances": [
    tooMuchWork("building the addresses of instances"),
    () => ({
      "main.tf": LARGE_TEXT + call("m", "./m", "for_each = toset([local.l22])"),
      "m/main.tf": machine("a", "count = 100000"),
    }),
  ],
  "many arguments in many instances": [
    ARGUMENTS,
    () => ({
      "main.tf": machine(
        "a",
        "count = 400000",
        lines(400, (n) => `a${n} = count.index`),
      ),
    }),
  ],
  "many names in one block": [
    "Too many names in a block",
    () => ({
      "main.tf": machine(
        "a",
        lines(40_000, (n) => `b${n} {}`),
      ),
    }),
  ],
  "many ignored keys in a large map": [
    tooMuchWork("applying ignore_changes"),
    () => {
      const ignoring = block("lifecycle", `ignore_changes = ${list(20_000, (n) => `tags["k${n}"]`)}`);
      const text = machine(
        "a",
        block(
          "tags =",
          lines(20_000, (n) => `k${n} = 1`),
        ),
        ignoring,
      );
      return changing(text, text);
    },
  ],
  "many moves of many instances": [
    MOVING,
    () =>
      changing(
        machine("r0", "count = 20000"),
        lines(5000, (n) => moved(`acme_vm.r${n}`, `acme_vm.r${n + 1}`)),
      ),
  ],
  "one move many times": [MOVING, () => ({ "main.tf": moved("acme_vm.a", "acme_vm.b").repeat(20_000) })],
  "many overrides of a large block": [
    tooMuchWork("merging override files"),
    () => ({ "main.tf": machine("a", "b {}\n".repeat(20_000)), "override.tf": machine("a", "c = 1").repeat(20_000) }),
  ],
  "many data sources after many dependencies": [
    tooMuchWork("finding what data sources depend on"),
    () => ({
      "main.tf":
        lines(5000, (n) => machine(`r${n}`)) + call("m", "./m", `depends_on = ${list(5000, (n) => `acme_vm.r${n}`)}`),
      "m/main.tf": lines(5000, (n) => block(`data "acme_fact" "d${n}"`)),
    }),
  ],
  "many conditions in many instances": [
    ARGUMENTS,
    () => {
      const condition = block("precondition", "condition = count.index >= 0", 'error_message = "No."');
      return { "main.tf": machine("a", "count = 400000", block("lifecycle", condition.repeat(2000))) };
    },
  ],
  "dynamic blocks that multiply": [
    tooMuchWork("generating dynamic blocks"),
    () => {
      const nest = (/** @type {string} */ body) =>
        block('dynamic "b"', "for_each = range(1000)", block("content", body));
      return { "main.tf": machine("a", nest(nest(nest("v = b.value")))) };
    },
  ],
  "a huge setproduct": ["Value too large", () => output("setproduct(range(1000), range(1000), range(1000))")],
  "setproduct in a loop": [
    EVALUATING,
    () => output("[for n in range(1000) : length(setproduct(range(n, n + 1000), range(1000)))]"),
  ],
  "a huge format width": ["Value too large", () => output('format("%999999999999d", 1)')],
  "wide formats for a long list": [EVALUATING, () => output('formatlist("%99999d", local.l8)', LARGE_LIST)],
  "loops within loops": [
    EVALUATING,
    () => output("[for a in local.l8 : [for b in local.l8 : 1 if a + b < 0]]", LARGE_LIST),
  ],
  "division in loops": [
    EVALUATING,
    () => output("[for a in local.l8 : [for b in local.l8 : 1 if (a + 0.1) / (b + 0.3) < 0]]", LARGE_LIST),
  ],
  "hashes in a loop": [EVALUATING, () => output('[for n in range(1000) : sha512("${n}${local.l22}")]', LARGE_TEXT)],
  "patterns in a loop": [
    EVALUATING,
    () => output('[for n in range(1000) : regexall("(a|b|${n}){1,900}c", local.l22)]', LARGE_TEXT),
  ],
  "YAML aliases that multiply": [
    "Error in function call",
    () => ({
      ...output('yamldecode(file("a.yaml"))'),
      "a.yaml": `a0: &a0 [x]\n${lines(60, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`,
    }),
  ],
  "deep brackets": ["Nested too deeply", () => output(deep("[", "1", "]"))],
  "deep blocks": ["Nested too deeply", () => ({ "main.tf": machine("a", deep("b {\n", "", "}\n")) })],
  "deep directives": ["Nested too deeply", () => output(`"${deep("%{if true}", "", "%{endif}")}"`)],
  "deep JSON": ["Invalid JSON", () => ({ "main.tf.json": deep('{"locals":', "1", "}") })],
  "deep YAML": ["Error in function call", () => output(`yamldecode("${deep("- ", "1", "")}")`)],
  "a deep pattern": ["Invalid function argument", () => output(`regex("${deep("(", "a", ")")}", "a")`)],
  "a deep scenario": ["Nested too deeply", () => simulated(1, `latency = ${deep("(", "1", ")")}`)],
  "a deep state": [
    "Invalid JSON",
    () => ({ "main.tf": "", s: deep("[", "", "]"), "scenario.hcl": 'before { state = "s" }' }),
  ],
  "many misspelt names among many": [
    "Reference to undeclared resource",
    () => ({
      "main.tf":
        lines(50_000, (n) => machine(`server_${n}`)) +
        block(
          "locals",
          lines(200, (n) => `l${n} = acme_vm.sarver_${n}.id`),
        ),
    }),
  ],
  "many wrong arguments for a large module": [
    "Unsupported argument",
    () => ({
      "main.tf": call(
        "m",
        "./m",
        lines(20_000, (n) => `w${n} = 1`),
      ),
      "m/main.tf": lines(20_000, (n) => `variable "v${n}" { default = 1 }`),
    }),
  ],
  "a long cycle": ["Cycle", () => ({ "main.tf": locals(50_000, "local.l50000", (previous) => previous) })],
  "a latency of centuries": ['Invalid value for "latency"', () => simulated(1, 'latency = "9999999999999999999h"')],
  "latencies that add up to centuries": ["The simulation does not end", () => simulated(1000, 'latency = "87600h"')],
  "a tiny capacity": ['Invalid value for "capacity"', () => simulated(10, "capacity = 1e-300")],
  "a huge seed": ['Invalid value for "seed"', () => ({ "main.tf": machine("a"), "scenario.hcl": "seed = 1e30" })],
  "a huge number of attempts": ['Invalid value for "attempts"', () => simulated(10, block("retry", "attempts = 1e12"))],
  "endless retries": ["Too many attempts", () => simulated(10, NO_TOKENS, HASTY_RETRY)],
  "endless retries in every variant": [
    "Too many attempts",
    () => {
      const files = simulated(10, NO_TOKENS, HASTY_RETRY);
      const variants = lines(100, (n) => `variant "v${n}" { parallelism = ${n + 2} }`);
      return { ...files, "scenario.hcl": files["scenario.hcl"] + variants };
    },
  ],
  "a large plan in every variant": [
    "Too many instances to compare",
    () => ({
      "main.tf": `variable "n" {}\n${machine("a", "count = 400000 + var.n")}`,
      "scenario.hcl": lines(100, (n) => block(`variant "v${n}"`, `change { variables = { n = ${n} } }`)),
    }),
  ],
  "a large run in every variant": [
    "Too many instances to compare",
    () => ({
      "main.tf": machine("a", "count = 400000"),
      "scenario.hcl": lines(100, (n) => `variant "v${n}" { parallelism = ${n + 1} }`),
    }),
  ],
  "endless evaluation in every variant": [
    EVALUATING,
    () => ({
      ...output("[for a in local.l8 : [for b in local.l8 : 1 if a + b < var.n]]", `variable "n" {}\n${LARGE_LIST}`),
      "scenario.hcl": lines(100, (n) => block(`variant "v${n}"`, `change { variables = { n = -${n} } }`)),
    }),
  ],
  "too many variants": [
    "Too many blocks",
    () => ({ "main.tf": machine("a"), "scenario.hcl": lines(10_000, (n) => `variant "v${n}" {}`) }),
  ],
  "too many services": [
    "Too many blocks",
    () => ({
      "main.tf": lines(1000, (n) => machine(`r${n}`)),
      "scenario.hcl": lines(1000, (n) => block(`service "s${n}"`, `members = ["acme_vm.r${n}"]`, "min_healthy = 1")),
    }),
  ],
  "many rate limits in one block": ["Too many blocks", () => simulated(1, NO_TOKENS.repeat(50_000))],
  "a long list of arguments": [
    'Invalid value for "forces_replacement"',
    () => simulated(1, `forces_replacement = ${list(50_000, (n) => `"a${n}"`)}`),
  ],
  "many attributes in one key": [
    'Invalid value for "unique"',
    () => simulated(20_000, `unique = ${list(100, (n) => `"a${n}"`)}`),
  ],
  "many values for many data sources": [
    FILLING_IN,
    () => ({ ...simulated(0, MANY_VALUES), "main.tf": block('data "acme_fact" "a"', "count = 20000") }),
  ],
  "many limits on many instances": [
    MATCHING,
    () => ({
      "main.tf": block(`resource "${"x".repeat(400)}" "a"`, "count = 100000"),
      "scenario.hcl": block(
        'variant "v"',
        lines(400, (n) => `limit "${"x".repeat(n + 1)}*" { parallelism = 5 }`),
      ),
    }),
  ],
  "a large value as a unique name": [
    MATCHING,
    () => ({
      ...simulated(0, 'unique = ["text", "n"]'),
      "main.tf": LARGE_TEXT + machine("a", "count = 200", "text = local.l22", "n = count.index"),
    }),
  ],
  "a large answer for many data sources": [
    FILLING_IN,
    () => ({
      ...simulated(0, 'values = { text = format("%100000s", "") }'),
      "main.tf": block('data "acme_fact" "a"', "count = 200000"),
    }),
  ],
  "a dense file": ["Too much source text", () => output(`[${"1,".repeat(30 << 20)}]`)],
  "many dense files": [
    "Too much source text",
    () =>
      Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`${n}.tf`, machine(`r${n}`, "b {}\n".repeat(200_000))])),
  ],
  "dense JSON": ["Too much source text", () => ({ "main.tf.json": `{"locals": {"a": [${"1,".repeat(30 << 20)}1]}}` })],
  "a dense state": [
    "Too much source text",
    () => ({ "main.tf": "", s: `[${"1,".repeat(30 << 20)}1]`, "scenario.hcl": 'before { state = "s" }' }),
  ],
  "a dense template": [EVALUATING, () => ({ ...output('templatefile("t", {})'), t: "${1}".repeat(12 << 20) })],
  "a huge file": ["File too large", () => ({ "main.tf": "#".repeat(129 << 20) })],
};
