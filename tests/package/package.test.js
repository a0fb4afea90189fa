// The npm package, packed and installed outside the checkout.

import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { toolPath } from "../../web/scripts/packages.js";
import { root } from "../../web/scripts/shell.js";
import { PAIRS, sandbox, simulation } from "../cli/sandbox.js";
import { OUTSIDE, projectWithBuiltPackage, runIn, startServer } from "./project.js";

let project;
let api;

beforeAll(async () => {
  project = projectWithBuiltPackage();
  api = await import(pathToFileURL(createRequire(join(project, "main.js")).resolve("planground")).href);
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

const node = (...args) => runIn(project, [process.execPath, ...args]);
const npx = (...args) => runIn(project, ["npm", "exec", "--no", "--", "planground", ...args]);
const compile = (...files) =>
  node(toolPath("typescript", "tsc"), "--strict", "--module", "nodenext", "--target", "es2022", ...files);
const rejection = (call) => call.then(expect.unreachable, (error) => error);

const RANDOM = { "main.tf": PAIRS, "scenario.hcl": 'simulate "acme_vm" { create = { min = "10s", max = "90s" } }\n' };
const TYPO = {
  "main.tf": 'variable "size" { default = 1 }\noutput "a" { value = size }\noutput "b" { value = var.x }\n',
};

describe("the promise", () => {
  test.each(readdirSync(join(root, "tests/package/programs")))("the program %s compiles and runs", (name) => {
    cpSync(join(root, "tests/package/programs", name), join(project, name));
    compile(name);
    expect(node(name.replace(/ts$/, "js"))).toBe("");
  });

  test("nothing is exported by accident", () => {
    expect(Object.keys(api).sort()).toEqual([
      "PlangroundError",
      "compare",
      "decodeLink",
      "encodeLink",
      "figure",
      "plan",
    ]);
    expect(() => node("--eval", 'import("planground/dist/node/bin.js")')).toThrow("ERR_PACKAGE_PATH_NOT_EXPORTED");
  });

  test("the types describe real results", async () => {
    const files = simulation("rolling-that-cannot-finish-is-refused");
    const { format_version, terraform_version, errored, ...plan } = await api.plan({
      ...files,
      "x.tf": 'output "x" { value = 1 }',
    });
    expect([format_version, typeof terraform_version, errored]).toEqual(["1.2", "string", false]);
    const samples = {
      Plan: plan,
      Comparison: await api.compare(files),
      "Diagnostic[]": (await rejection(api.plan(TYPO))).diagnostics,
    };
    const lines = Object.entries(samples).map(([type, value]) => `(${JSON.stringify(value)}) satisfies Api.${type};`);
    writeFileSync(join(project, "samples.ts"), ['import type * as Api from "planground";', ...lines].join("\n"));
    expect(compile("--noEmit", "samples.ts")).toBe("");
  });

  test("the example in the documentation prints what its comments say", () => {
    const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(root, "docs/api.md"), "utf8"));
    const printed = [...example.matchAll(/^console\.log.*\/\/ (.*)$/gm)].map(([, text]) => text);
    expect(
      runIn(project, [process.execPath, "--input-type=module", "--eval", example], { ...OUTSIDE, FORCE_COLOR: "0" }),
    ).toBe(printed.join("\n"));
  });
});

describe("the functions", () => {
  test.each(["rolling-keeps-a-quorum", "rate-limit-with-backoff", "rolling-that-cannot-finish-is-refused"])(
    "give the command line's JSON for %s",
    async (name) => {
      const files = simulation(name);
      const { json } = sandbox(files);
      const comparison = await api.compare(files);
      expect(comparison).toEqual(await json("compare"));
      const variant = comparison.variants.at(-1).name;
      expect(await api.plan(files, { variant })).toEqual(await json("plan", "--variant", variant));
    },
  );

  test("overlapping calls each get their own answer, from the files as they were", async () => {
    const files = { ...RANDOM };
    const calls = [2, 3].map((seed) => api.compare(files, { seed }));
    files["main.tf"] = "broken";
    const [two, three] = await Promise.all(calls);
    expect(two).not.toEqual(three);
    expect(three).toEqual(await sandbox(RANDOM).json("compare", "--seed", "3"));
  });

  test("links keep text and bytes, and open on the command line", async () => {
    const files = { ...RANDOM, "ünï/note.txt": "\ufeffa\r\n", "blob.bin": Uint8Array.of(0xff, 0, 1) };
    const link = await api.encodeLink(files, { atMs: undefined });
    expect(await api.decodeLink(link)).toEqual({ files, focus: { atMs: null, variant: null, selection: null } });
    expect(await sandbox().json("compare", link)).toEqual(await api.compare(files));
  });

  test("links replace secrets, in files that the scenario does not use too, unless asked not to", async () => {
    const files = {
      "main.tf": 'variable "pin" { default = "77" }\nresource "acme_vm" "a" { count = var.pin > 70 ? 2 : 1 }',
      "unused.tfvars": 'login = "sesame"',
    };
    const shared = async (options) => (await api.decodeLink(await api.encodeLink(files, options))).files;

    expect((await rejection(shared())).message).toMatch(/decides the run.*main\.tf:1.*includeSecrets/s);
    expect(await shared({ includeSecrets: true })).toEqual(files);
    expect(await shared({ includeSecrets: ["main.tf:1"] })).toEqual({
      ...files,
      "unused.tfvars": 'login = "stand-in-2"',
    });
    expect((await shared({ allowDifferentRun: true }))["main.tf"]).not.toContain('"77"');
  });

  test.each(["plan", "compare"])("%s rejects files with errors as the command line does", async (name) => {
    const error = await rejection(api[name](TYPO));
    expect(error).toBeInstanceOf(api.PlangroundError);
    expect(error.message).toMatch(/^main\.tf:2:22: .*var\.size.*\(and 1 more\)$/s);
    expect([error.kind, error.diagnostics]).toEqual(["input", await sandbox(TYPO).refusal(name)]);
  });

  test.each([
    ["a cut link", async () => api.decodeLink((await api.encodeLink(RANDOM)).slice(0, -9)), /cut off/],
    ["an unknown variant", () => api.plan(RANDOM, { variant: "nope" }), /nope/],
    ["a broken scenario", () => api.compare({ ...RANDOM, "scenario.hcl": "variant {" }), /^scenario\.hcl:1:/],
    ["no files", () => api.compare({}), /configuration/i],
  ])("%s is an error in the input", async (_, call, message) => {
    expect(await rejection(call())).toMatchObject({ kind: "input", message: expect.stringMatching(message) });
  });

  test.each([
    [() => api.plan("./folder"), "must be an object"],
    [() => api.plan(new Map(Object.entries(RANDOM))), "must be an object"],
    [() => api.plan({ "main.tf": Promise.resolve("") }), "main.tf must be a string or a Uint8Array"],
    [() => api.plan({ "main.tf": new Float64Array(1) }), "main.tf must be a string or a Uint8Array"],
    [() => api.plan(RANDOM, "rolling"), "It takes: variant"],
    [() => api.compare(RANDOM, { parallelism: 2 }), 'no option "parallelism"'],
    [() => api.compare(RANDOM, { seed: -1 }), "seed must be a whole number"],
    [() => api.decodeLink(), "must be a string"],
  ])("wrong argument %# is a TypeError", async (call, message) => {
    expect(await rejection(call())).toMatchObject({ name: "TypeError", message: expect.stringContaining(message) });
  });
});

describe("npx planground", () => {
  test("serves the page and all that it names, and says when the port is taken", async () => {
    const { address, stop } = await startServer(project, ["--base", "play"]);
    onTestFinished(stop);
    expect(address).toMatch(/^http:\/\/localhost:\d+\/play\/$/);
    const page = await (await fetch(address)).text();
    const named = [...page.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => path);
    expect(named.length).toBeGreaterThan(1);
    for (const path of [...named, "embed.js", "embed.html", "api.js", "docs/", "docs/tutorial.html"]) {
      expect((await fetch(new URL(path, address))).status, path).toBe(200);
    }
    expect((await fetch(`${address}docs`)).url).toBe(`${address}docs/`);
    expect((await fetch(`${address}package.json`)).status).toBe(404);
    expect(() => npx("--port", new URL(address).port)).toThrow(/Cannot serve on port \d+ \(EADDRINUSE\)/);
  });

  test("has the crates' version, and explains itself", () => {
    const [, version] = /^version = "(.*)"/m.exec(readFileSync(join(root, "Cargo.toml"), "utf8"));
    expect(npx("--version")).toBe(`planground ${version}`);
    expect(npx("--help")).toContain("Usage: npx planground");
    expect(() => npx("compare")).toThrow(/takes no "compare".*cargo installs/s);
    expect(() => npx("--port", "web")).toThrow("--port takes a number");
  });
});

test("the package brings no other, and carries the notices of what is compiled into it", () => {
  expect(readdirSync(join(project, "node_modules")).filter((name) => name[0] !== ".")).toEqual(["planground"]);

  const bundled = {
    site: ["preact", "pulldown-cmark", "hcl-edit", "petgraph"],
    node: ["sirv", "mrmime"],
    "site/docs": ["vitepress", "vue", "minisearch"],
  };
  for (const [folder, names] of Object.entries(bundled)) {
    const notices = readFileSync(join(project, "node_modules/planground/dist", folder, "licenses.md"), "utf8");
    for (const name of names) expect(notices).toMatch(new RegExp(`^## ${name} - .*\n\n[^#]`, "m"));
  }
});

test("installing a checkout's dependencies builds nothing", () => {
  const env = { ...OUTSIDE, npm_command: "ci", npm_config_local_prefix: root, PATH: "" };
  expect(runIn(root, [process.execPath, "web/scripts/prepare.js"], env)).toBe("");
});

test("the lockfile names no registry", () => {
  expect(readFileSync(join(root, "package-lock.json"), "utf8")).not.toContain('"resolved"');
});
