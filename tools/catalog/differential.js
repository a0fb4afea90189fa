// npm run catalog-differential -- [PROVIDER...] [--edits N] [--seed N] [--jobs N] [--again]
//
// Makes random valid edits to random types, and plans them all with Terraform and the real provider, and with
// planground. `--again` plans the last run's edits with planground once more.

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Random } from "../../tests/differential/random.js";
import { announce, Failure, main, root } from "../../web/scripts/shell.js";
import { Plugin, withPlugins } from "./plugin.js";
import { releasesNamed } from "./providers.js";
import { randomEdit } from "./random-edit.js";
import { cache, offline, readSchema, terraformIn } from "./sandbox.js";
import { dotted, fieldsOf } from "./schema.js";
import { refusalOf, Specimen } from "./specimen.js";
import { prepare } from "./valid.js";
import { toWire, valueAt } from "./values.js";

/** @typedef {import("./random-edit.js").Edit} Edit */
/** @typedef {import("./providers.js").Release} Release */
/** @typedef {import("./schema.js").ProviderSchema} ProviderSchema */
/** @typedef {import("./stub.js").Stub} Stub */
/** @typedef {{ description: string, expected: string }} Expectation */

const REQUIRED_AGREEMENT = 0.99;

/** Each type that is drawn gets up to this many edits, since preparing a type costs more than editing it. */
const EDITS_PER_TYPE = 3;
const ATTEMPTS_PER_TYPE = 8;

/** Terraform refuses a few edits, or finds a change in the unedited configuration, so some more are made. */
const SPARE = 1.3;

await main(async () => {
  const { values, positionals } = parseArgs({
    options: {
      edits: { type: "string", default: "2000" },
      seed: { type: "string", default: "1" },
      jobs: { type: "string", default: String(availableParallelism()) },
      again: { type: "boolean", default: false },
    },
    allowPositionals: true,
  });
  const [count, seed, jobs] = [values.edits, values.seed, values.jobs].map(Number);
  if (![count, seed, jobs].every((number) => Number.isInteger(number) && number > 0)) {
    throw new Failure("--edits, --seed and --jobs each take a whole number from 1.");
  }
  const releases = releasesNamed(positionals.length > 0 ? positionals : ["aws", "azurerm", "google"]);

  await offline(async (stub) => {
    for (const release of releases) {
      announce(`${release.name} ${release.version}`);
      const folder = join(cache, `${release.name}-${release.version}`, `differential-${seed}`);
      if (!values.again) {
        const schema = await readSchema(release, stub);
        const edits = await makeEdits(release, schema, stub, { count: Math.ceil(count * SPARE), seed, jobs });
        const expectations = (await planWithTerraform(release, schema, stub, folder, edits)).slice(0, count);
        writeFileSync(join(folder, "expected.json"), JSON.stringify(Object.fromEntries(expectations)));
      }
      if (compare(folder) < REQUIRED_AGREEMENT) process.exitCode = 1;
    }
  });
});

/** @type {(release: Release, schema: ProviderSchema, stub: Stub, options: { count: number, seed: number, jobs: number }) => Promise<Edit[]>} */
async function makeEdits(release, schema, stub, { count, seed, jobs }) {
  const types = Object.keys(schema.resource_schemas);
  /** @type {Edit[]} */
  const edits = [];
  function* draws() {
    for (let draw = 0; edits.length < count; draw++) yield new Random(seed * 1_000_000 + draw);
  }

  await withPlugins(
    () => new Plugin(release, schema, stub),
    jobs,
    draws(),
    async (plugin, random) => {
      const type = random.pick(types);
      const specimen = new Specimen(plugin, type, schema.resource_schemas[type].block);
      if (specimen.isHuge) return;

      await prepare(specimen);
      for (let attempt = 0, made = 0; attempt < ATTEMPTS_PER_TYPE && made < EDITS_PER_TYPE; attempt++) {
        await refusalOf(async () => {
          const edit = await randomEdit(specimen, random);
          if (edit) edits.push(edit);
          if (edit) made++;
        });
      }
    },
  );
  return edits;
}

/**
 * Leaves the edited configuration and its state in the folder, and gives what Terraform plans for each address.
 * @type {(release: Release, schema: ProviderSchema, stub: Stub, folder: string, edits: Edit[]) => Promise<[string, Expectation][]>}
 */
async function planWithTerraform(release, schema, stub, folder, edits) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "main.tf.json"), "{}");
  const terraform = terraformIn(release, stub, folder);
  const provider = { [release.name]: new Plugin(release, schema, stub).settings };
  const remaining = new Map(edits.map((edit, index) => [`${edit.type}.edit${index}`, edit]));

  /** @param {"before" | "after"} side */
  const plan = async (side) => {
    for (;;) {
      writeModule(folder, release, schema, provider, remaining, side);
      const done = await terraform("plan", "-refresh=false", "-json", "-parallelism=4");
      const events = done.stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      if (!done.hasFailed) return events.filter((event) => event.type === "planned_change");

      const errors = events.map((event) => event.diagnostic).filter((found) => found?.severity === "error");
      const lines = readFileSync(join(folder, "main.tf.json"), "utf8").split("\n");
      const refused = errors.map((error) => error.address ?? addressAt(lines[error.range?.start.line - 1] ?? ""));
      if (!refused.filter((address) => remaining.delete(address)).length) {
        throw new Failure(`Terraform failed: ${JSON.stringify(errors[0]) ?? done.stderr}`);
      }
    }
  };

  // A state that is made up may not agree with its configuration, and then tells nothing about the edit.
  for (const { change } of await plan("before")) remaining.delete(change.resource.addr);
  const actions = new Map((await plan("after")).map(({ change }) => [change.resource.addr, change.action]));

  return [...remaining].map(([address, { kind, path, before, after }]) => {
    const [from, to] = [before, after].map((config) => JSON.stringify(valueAt(config, path)) ?? "nothing");
    const description = `${kind} ${dotted(path)}: ${from.slice(0, 50)} to ${to.slice(0, 50)}`;
    return [address, { description, expected: actions.get(address) ?? "no-op" }];
  });
}

/** @param {string} line A line that `writeModule` wrote. */
function addressAt(line) {
  return line
    .match(/^\{"(\w+)":\{"(\w+)"/)
    ?.slice(1)
    .join(".");
}

/** @type {(folder: string, release: Release, schema: ProviderSchema, provider: object, edits: Map<string, Edit>, side: "before" | "after") => void} */
function writeModule(folder, release, schema, provider, edits, side) {
  const blocks = [];
  const resources = [];
  for (const [address, edit] of edits) {
    const [type, name] = address.split(".");
    const { block, version } = schema.resource_schemas[type];
    const fields = fieldsOf(block);
    blocks.push(JSON.stringify({ [type]: { [name]: asJsonSyntax(fields, edit[side]) } }));

    const instances = [{ schema_version: version, attributes: toWire(fields, edit.state) }];
    const providerAddress = `provider["registry.terraform.io/hashicorp/${release.name}"]`;
    resources.push({ mode: "managed", type, name, provider: providerAddress, instances });
  }

  const configuration = `{"provider":${JSON.stringify(provider)},"resource":[\n${blocks.join(",\n")}\n]}`;
  writeFileSync(join(folder, "main.tf.json"), configuration);
  writeFileSync(join(folder, "terraform.tfstate"), JSON.stringify({ version: 4, serial: 1, lineage: "", resources }));
}

/**
 * In JSON, an object that could be a block elsewhere has to give every attribute.
 * @type {(fields: import("./schema.js").Field[], config: import("./values.js").Values) => object}
 */
function asJsonSyntax(fields, config) {
  const entries = fields
    .filter(({ name }) => name in config)
    .map(({ name, fields, syntax, nesting }) => {
      if (!fields) return [name, config[name]];
      const convert = syntax === "either" ? toWire : asJsonSyntax;
      const objects = config[name].map((/** @type {object} */ object) => convert(fields, object));
      return [name, nesting === "single" ? objects[0] : objects];
    });
  return Object.fromEntries(entries);
}

/**
 * Prints each edit that planground plans differently, and gives the share on which the two agree.
 * @param {string} folder
 */
function compare(folder) {
  const program = process.env.PLANGROUND_BIN ?? join(root, "target/debug/planground");
  const done = spawnSync(program, ["plan", folder, "--json", "--refresh=false"], {
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  if (done.status !== 0)
    throw new Failure(`planground failed. Is it built?\n${done.error ?? done.stdout.slice(0, 2000)}`);

  /** @type {{ address: string, change: { actions: string[], guessed_arguments?: string[] } }[]} */
  const changes = JSON.parse(done.stdout).resource_changes;
  const planned = new Map(changes.map(({ address, change }) => [address, change]));
  /** @type {[string, Expectation][]} */
  const expectations = Object.entries(JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")));

  let agreed = 0;
  for (const [address, { description, expected }] of expectations) {
    const { actions = [], guessed_arguments } = planned.get(address) ?? {};
    const action = actions.length > 1 ? "replace" : actions[0];
    if (action === expected) agreed++;
    else console.log(`${address}: ${description}: ${expected}, not ${action}${guessed_arguments ? " (a guess)" : ""}`);
  }

  const types = new Set(expectations.map(([address]) => address.split(".")[0])).size;
  const share = agreed / expectations.length;
  console.log(`${agreed} of ${expectations.length} edits to ${types} types agree (${(100 * share).toFixed(2)}%).`);
  return share;
}
