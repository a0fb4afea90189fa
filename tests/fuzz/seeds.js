// First inputs for each target, made from the conformance cases, the examples and the released links.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { root } from "../../web/scripts/shell.js";
import { Case, readExpressions } from "../conformance/runner/cases.js";

/** @typedef {{ name: string, text: string }} File */

/**
 * @param {string} folder
 * @param {RegExp} pattern
 */
function pathsIn(folder, pattern) {
  return readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .map((name) => join(root, folder, name))
    .filter((path) => pattern.test(path) && statSync(path).isFile());
}

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");

/** @param {File[]} files */
const joined = (files) => files.map(({ name, text }) => `-- ${name} --\n${text.trimEnd()}\n`).join("");

/** @param {string} folder */
function sourcesIn(folder) {
  return pathsIn(folder, /\.(tf|tfvars|hcl|md)$/).map((path) => ({
    name: relative(join(root, folder), path).replaceAll(sep, "/"),
    text: read(path),
  }));
}

/** @param {string} folder */
const foldersIn = (folder) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`);

/** @param {string} path */
const oneValueALine = (path) => JSON.stringify(JSON.parse(read(path)), null, 1).replace(/^ +/gm, "");

/**
 * A case's first two steps, as what exists and what changes.
 * @param {Case} written
 */
function asScenario(written) {
  const [first = [], second = first] = written.steps();
  /** @type {(flags: string[], name: string) => string[]} */
  const given = (flags, name) => flags.flatMap((flag) => flag.match(new RegExp(`^-${name}=(.*)`))?.[1] ?? []);
  /** @param {string[]} flags */
  const variables = (flags) =>
    given(flags, "var").map((pair) => pair.replace(/=([^[{].*|$)/, (_, text) => `=${JSON.stringify(text)}`));
  const lists = ["target", "replace", "exclude"].filter((name) => given(second, name).length > 0);
  const hasSecond = written.files.some(({ name }) => name === "2/main.tf");
  const dialect = written.all("oracle").includes("tofu") ? "opentofu" : "terraform";
  const text = [
    ...(written.steps().length > 1 ? [`before {\nsource = "."\nvariables = {${variables(first)}}\n}`] : []),
    `change {\nsource = "${hasSecond ? "2" : "."}"\nvariables = {${variables(second)}}`,
    `destroy = ${second.includes("-destroy")}`,
    ...lists.map((name) => `${name} = ${JSON.stringify(given(second, name))}`),
    `}\nvariant "a" {\ndialect = "${dialect}"\n}`,
  ];
  return joined([...written.files, { name: "scenario.hcl", text: text.join("\n") }]);
}

const scenarios = () => [
  ...pathsIn("tests/conformance", /\.sim$/).map((path) => joined(Case.read(path).files)),
  ...["web/examples", "web/lessons"].flatMap(foldersIn).map((folder) => joined(sourcesIn(folder))),
];

const imports = "tests/conformance/imports";
/** In the order of `PLANS` in src/imports.rs. */
const smallImports = ["failed-apply", "replacements", "tofu-modules"].map((name) => `${imports}/${name}`);

/** @param {string} path */
function smallStates(path) {
  const state = JSON.parse(read(path));
  return [0, 3, 6, 9, 12, 15].map((start) => {
    const resources = state.resources.slice(start, start + 3);
    const blocks = resources.map((/** @type {any} */ { type, name }) => `resource "${type}" "${name}" {}\n`);
    const text = JSON.stringify({ ...state, resources }, null, 1).replace(/^ +/gm, "");
    return joined([
      { name: "main.tf", text: blocks[0] ?? "" },
      { name: "state", text },
    ]);
  });
}

/** @param {string} text */
function linkBody(text) {
  const field = (/** @type {string} */ value) => `${String.fromCharCode(value.length)}${value}`;
  return `\x02${["main.tf", text, "../common/scenario.hcl", "seed = 1"].map(field).join("")}\x01${field("1500")}`;
}

/** @type {Record<string, () => string[]>} */
export const seeds = {
  expression: () => pathsIn("tests/conformance", /\.exprs$/).flatMap(readExpressions),
  configuration: () => pathsIn("tests/conformance/plans", /\.case$/).map((path) => asScenario(Case.read(path))),
  scenario: scenarios,
  plan: () =>
    smallImports.flatMap((folder) => {
      const plan = { name: "plan.json", text: oneValueALine(join(root, folder, "plan.json")) };
      return [joined([plan]), joined([plan, ...sourcesIn(folder)])];
    }),
  state: () => {
    const released = join(root, "crate/planner/tests/planner/released/format-1");
    const simulated = `${read(`${released}.tf`)}-- state --\n${read(`${released}.json`)}`;
    return [simulated, ...pathsIn(imports, /\.tfstate$/).flatMap(smallStates)];
  },
  log: () => smallImports.flatMap((folder, index) => pathsIn(folder, /apply\.\w+$/).map((path) => index + read(path))),
  link: () => [
    ...pathsIn("tests/links/golden", /\.json$/).flatMap((path) => read(path).match(/#?pg1\.\w+/g) ?? []),
    linkBody('resource "acme_vm" "a" {}'),
    ...scenarios().slice(0, 5),
  ],
  address: () => [
    ...new Set(
      pathsIn("tests/conformance/plans", /\.json$/)
        .flatMap((path) => read(path).match(/"(module|data|terraform_data)\.([^"\\]|\\.)*"/g) ?? [])
        .map((quoted) => JSON.parse(quoted)),
    ),
    ...["*", "aws_iam_*", "data.aws_*", "provider.aws.west", 'provider["registry.terraform.io/hashicorp/aws"].west'],
  ],
};
