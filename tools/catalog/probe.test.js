// The probe against a small provider whose behaviour is known, and the parts that need no provider at all.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { catalogText, coverageOf, fieldEntries, shareRepeatedFields } from "./entries.js";
import { idFormatIn } from "./id-format.js";
import { Refused } from "./plugin.js";
import { probe } from "./probe.js";
import { RELEASES } from "./providers.js";
import { hasOnlyLoopback } from "./sandbox.js";
import { Specimen } from "./specimen.js";
import { isUnknown, UNKNOWN } from "./values.js";

const optional = (type, more) => ({ type, optional: true, ...more });

const DISK = {
  attributes: {
    id: optional("string", { computed: true }),
    version: { type: "string", computed: true },
    location: { type: "string", required: true },
    region: optional("string", { computed: true }),
    size: optional("number"),
    tier: optional("string"),
    script: optional("string"),
    replace_on_script: optional("bool"),
    owner: optional("string"),
    ignored: optional("string"),
  },
  block_types: {
    key: { nesting_mode: "list", max_items: 1, block: { attributes: { name: optional("string") } } },
  },
};

const TIERS = ["cold", "warm", "zonal"];

/** Plans as a provider of the older SDK would. */
const provider = {
  async validate(_, { tier }) {
    const text = `expected tier to be one of ["cold" "warm" "zonal"], got ${tier}`;
    return tier === null || TIERS.includes(tier) ? [] : [{ path: ["tier"], text }];
  },

  async plan(_, { stored, proposed }) {
    if (proposed.owner === null) throw new Refused("owner must be set");
    const planned = { ...proposed, tier: proposed.tier ?? "warm", region: proposed.region ?? "north" };
    if (!stored) return { planned: { ...planned, id: UNKNOWN, version: UNKNOWN }, forcing: [], isLegacy: true };

    const bare = (text) => (isUnknown(text) ? text : text.toLowerCase().replaceAll(" ", ""));
    if (bare(planned.location) === bare(stored.location)) planned.location = stored.location;
    planned.ignored = stored.ignored;
    const changed = (name) => JSON.stringify(planned[name]) !== JSON.stringify(stored[name]);
    if (changed("script")) planned.version = UNKNOWN;

    const forcing = [
      ["location"],
      ["region"],
      ["key", "name"],
      (planned.size ?? 0) < stored.size && ["size"],
      [planned.tier, stored.tier].includes("zonal") && planned.tier !== "cold" && ["tier"],
      planned.replace_on_script === true && ["script"],
    ];
    return { planned, forcing: forcing.filter(Boolean), isLegacy: true };
  },
};

test("the probe finds defaults, conditions, spellings and side effects", async () => {
  const specimen = new Specimen(provider, "acme_disk", DISK);
  const { facts } = await probe(specimen, { region: "north" });
  const fields = JSON.parse(JSON.stringify(fieldEntries(specimen.fields, facts)));

  expect(fields).toMatchObject({
    location: { change: "replace", same: ["case", "spaces"] },
    region: { inherits: "region", change: "replace", unset: "none" },
    size: { change: "update", decrease: "replace" },
    script: { change: "update", replaces_when: ["replace_on_script"] },
    version: { unknown_after: [{ changes: ["script"] }] },
    owner: { change: "update" },
    key: { set: "update", fields: { name: { change: "replace" } } },
  });
  expect(fields.tier).toMatchObject({ default: "warm", change: "update" });
  expect(fields.tier.except.map(String).sort()).toEqual([
    "cold,zonal,replace",
    "warm,zonal,replace",
    "zonal,warm,replace",
  ]);
  expect(coverageOf({ disk: { fields } }, "disk")).toEqual({ arguments: 9, unresolved: ["ignored"] });
});

test("a catalog file is JSON with a line for each field, and stores repeated blocks once", () => {
  const many = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`field_${n}`, { type: "string", is: [] }]));
  const type = { fields: { rule: { is: ["optional"], fields: many } } };
  const entries = shareRepeatedFields({ "resource b": type, "resource a": type });
  const text = catalogText(entries);

  expect(JSON.parse(text)).toEqual(entries);
  expect(text.match(/^"[a-z]+ \w/gm).slice(0, 2)).toEqual(['"resource a', '"resource b']);
  expect(text.match(/^ "field_/gm)).toHaveLength(40);
  expect(entries[entries["resource a"].fields.rule.fields].fields).toEqual(many);
});

test("the form of an id is read from a failed import", () => {
  const azure = "> /subscriptions/1/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/n/subnets/s\n";
  expect(idFormatIn(azure)).toMatch(
    /\{resource_group_name\}.*virtualNetworks\/\{virtual_network_name\}\/subnets\/\{name\}$/,
  );
  expect(idFormatIn("accepted formats: [^projects/(?P<project>[^/]+)/keys/(?P<name>[^/]+)$ ^(?P<name>.+)$]")).toBe(
    "projects/{project}/keys/{name}",
  );
  expect(idFormatIn("not found")).toBeUndefined();
});

test("any interface but loopback counts as a network", () => {
  const lo = [{ internal: true }];
  expect(hasOnlyLoopback({ lo })).toBe(true);
  expect(hasOnlyLoopback({ lo, eth0: [{ internal: false }] })).toBe(false);
});

test.for(RELEASES)("the catalog of $name is of the pinned release, and the manual has its figures", (release) => {
  const { name, source, version, license } = release;
  const text = readFileSync(`crate/provider/catalog/${name}.json`, "utf8");
  const entries = JSON.parse(text);
  expect(entries.about).toEqual({ source, version, license });
  expect(catalogText(entries) === text).toBe(true);

  const types = Object.keys(entries).filter((key) => key.startsWith("resource "));
  const coverages = types.map((key) => coverageOf(entries, key));
  const total = coverages.reduce((sum, coverage) => sum + coverage.arguments, 0);
  const share = 1 - coverages.reduce((sum, coverage) => sum + coverage.unresolved.length, 0) / total;
  const figures = [types.length, total].map((count) => count.toLocaleString("en"));
  expect(readFileSync("docs/catalog.md", "utf8")).toContain(
    `| ${[source, version, license, ...figures, `${(100 * share).toFixed(1)}%`].join(" | ")} |`,
  );
  if (["aws", "azurerm", "google"].includes(name)) expect(share).toBeGreaterThanOrEqual(0.97);
});
