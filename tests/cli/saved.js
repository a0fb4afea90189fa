// The ways in which people save files, and a scenario and an import with every kind of file to save so.

import { readFileSync } from "node:fs";

const crlf = (text) => text.replaceAll("\n", "\r\n");

export const SAVED = {
  "a byte order mark": (text) => `\ufeff${text}`,
  CRLF: crlf,
  tabs: (text) => text.replace(/^( {2})+/gm, (indent) => "\t".repeat(indent.length / 2)),
  "no last line break": (text) => text.trimEnd(),
  "UTF-16, as PowerShell redirects": (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

export const saveAll = (files, save) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)]));

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const existing = (name) => ({
  mode: "managed",
  type: "acme_vm",
  name,
  provider: 'provider["registry.terraform.io/hashicorp/acme"]',
  instances: [{ attributes: { id: name } }],
});

/** One operation at a time, of a minute each. Every file adds its own power of two to their number, 63. */
export const SCENARIO = {
  "main.tf": `# Größe\nvariable "a" {\n  default = 0\n}\nvariable "b" {\n  default = 0\n}\nresource "acme_vm" "größe" {\n  count = 1 + var.a + var.b\n}\n`,
  "日本 語.tf": 'resource "acme_vm" "far" {\n  count = 2\n}\n',
  "more.tf.json": json({ resource: { acme_vm: { more: { count: 8 } } } }),
  "terraform.tfvars": "# é\na = 16\n",
  "b.auto.tfvars.json": json({ b: 32 }),
  "old.tfstate": json({ version: 4, resources: ["é", "b", "c", "d"].map(existing) }),
  "scenario.hcl": `# ü\nbefore {\n  state = "old.tfstate"\n}\nsimulate "*" {\n  latency = "1m"\n}\nvariant "für" {\n  parallelism = 1\n}\n`,
  "empty.tf": "",
  "empty.auto.tfvars": "",
};
export const SCENARIO_MS = 63 * 60_000;

export const LITTER = Object.fromEntries(
  ["._main.tf", "._a.auto.tfvars", "._plan.json", ".DS_Store", "main.tf~", "#main.tf#", ".main.tf.swp"].map((name) => [
    name,
    "\0\u0005{",
  ]),
);

const recorded = (name) => readFileSync(`tests/conformance/imports/replacements/${name}`, "utf8");

export const IMPORT = {
  "plan.json": json(JSON.parse(recorded("plan.json"))),
  "apply.jsonl": recorded("apply.jsonl"),
  "apply.txt": recorded("apply.txt"),
};
