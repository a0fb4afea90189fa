// figure() and `npx planground figure`, from the package as it is installed.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { root } from "../../web/scripts/shell.js";
import { projectWithBuiltPackage, runIn } from "./project.js";

let project;
let api;

beforeAll(async () => {
  project = projectWithBuiltPackage();
  api = await import(pathToFileURL(createRequire(join(project, "main.js")).resolve("planground")).href);
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

const BIN = "node_modules/planground/dist/node/bin.js";
const figure = (...args) => runIn(project, [process.execPath, BIN, "figure", ...args]);
const read = (path) => readFileSync(join(project, path), "utf8");
const rejection = (call) => call.then(expect.unreachable, (error) => error);

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), text);
  }
}

const ETCD = join(root, "web/examples/etcd");
const STORY = {
  "main.tf": 'variable "n" {}\nresource "acme_vm" "a" { count = var.n }',
  "scenario.hcl": 'apply "build" { variables = { n = 1 } }\napply "grow" { variables = { n = 3 } }',
};

describe("the function", () => {
  test("the example in the documentation writes a figure", () => {
    const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(root, "docs/figures.md"), "utf8"));
    runIn(project, [process.execPath, "--input-type=module", "--eval", example]);
    expect(read("nodes.svg")).toMatch(/^<svg [^>]*width="640".*>pairs<\/text>/s);
  });

  test("shows all applies of a story or the chosen one, and refuses one that it does not have", async () => {
    expect(await api.figure(STORY)).toMatch(/<desc>2 simulated Terraform applies in a row. build .* grow /);
    expect(await api.figure(STORY, { apply: "grow" })).toContain("<title>grow (apply 2 of 2)</title>");
    expect(await rejection(api.figure(STORY, { apply: "shrink" }))).toMatchObject({
      kind: "input",
      message: 'There is no apply "shrink". Choose from: build, grow.',
    });
  });

  test.each([
    [{ "main.tf": "resource {" }, /^main\.tf:1:/],
    [
      {
        ...STORY,
        "scenario.hcl": "change { variables = { n = -1 } }",
      },
      /^main\.tf:2:.*count/,
    ],
  ])("reports errors in the files with their place", async (files, message) => {
    const error = await rejection(api.figure(files));
    expect(error).toBeInstanceOf(api.PlangroundError);
    expect(error.message).toMatch(message);
    expect(error.diagnostics).not.toEqual([]);
  });

  test("has the times of the seed that it is given, as compare does", async () => {
    const files = {
      "main.tf": 'resource "acme_vm" "a" {}',
      "scenario.hcl": 'simulate "acme_vm" { create = ["11s", "22s", "33s", "44s", "55s"] }',
    };
    const seen = new Set();
    for (const seed of [1, 2, 3, 4]) {
      const [{ duration_ms }] = (await api.compare(files, { seed })).variants;
      expect(await api.figure(files, { seed, views: [] })).toContain(`): ${duration_ms / 1000}s,`);
      seen.add(duration_ms);
    }
    expect(seen.size).toBeGreaterThan(1);
  });

  test.each([{ speed: 0 }, { theme: "blue" }, { variant: "a" }, { views: "graph" }])(
    "rejects the options %j",
    async (options) => {
      expect(await rejection(api.figure(STORY, options))).toBeInstanceOf(TypeError);
    },
  );
});

describe("the command", () => {
  test("writes the etcd example in under 100 kB", () => {
    figure(ETCD, "--out", "images/etcd.svg");
    const svg = read("images/etcd.svg");
    expect(svg).toContain("today (stock Terraform): 3m30s, etcd down 2m40s.");
    expect(Buffer.byteLength(svg)).toBeLessThan(100_000);
    expect(svg).toContain("The cluster was down for 2m40s.");
    expect(figure(ETCD, "--out", "-", "--no-captions")).not.toContain("The cluster was down");
  });

  test("gives what the function gives for the same options, from a folder and from a file", async () => {
    write({ "story/main.tf": STORY["main.tf"], "story/scenario.hcl": STORY["scenario.hcl"] });
    write({ "story.planground": await api.encodeLink(STORY) });
    const options = {
      apply: "grow",
      views: ["graph", "legend"],
      width: 500,
      height: 400,
      speed: 0.5,
      fromMs: 250,
      toMs: 750,
    };
    const expected = (await api.figure(STORY, { ...options, theme: "dark", title: "Growing" })).trim();

    const flags = "--apply grow --views graph,legend --width 500 --height 400 --speed 0.5 --from 250ms --to 0.75s";
    for (const path of ["story", "story.planground"]) {
      expect(figure(path, "--out", "-", ...flags.split(" "), "--theme", "dark", "--title", "Growing")).toBe(expected);
    }
  });

  test("takes a link, also on standard input", async () => {
    const link = `https://playground.example/#${await api.encodeLink(STORY)}`;
    const expected = await api.figure(STORY);
    expect(figure(link, "--out", "-")).toBe(expected.trim());
    const piped = execFileSync(process.execPath, [BIN, "figure", "-", "--out", "-"], { cwd: project, input: link });
    expect(String(piped)).toBe(expected);
  });

  test("lets flags override the scenario in every variant, the later over the earlier", () => {
    write({
      "sized/main.tf": 'variable "n" {}\nvariable "zone" {}\nresource "acme_vm" "a" { count = var.n }',
      "sized/scenario.hcl": 'variant "shared" {}\nvariant "own" {\nchange { variables = { n = 1 } }\n}',
      "sized/five.tfvars": "n = 5",
    });
    const durationsWith = (flags) =>
      figure("sized", "--out", "-", "--stand-ins", "--parallelism=1", ...flags.split(" ")).match(/(?<=\): )\d+s/g);
    expect(durationsWith("--var-file five.tfvars --var n=3")).toEqual(["3s", "3s"]);
    expect(durationsWith("--var n=3 --var-file sized/five.tfvars")).toEqual(["5s", "5s"]);
  });

  test("gives a variable to the chosen apply of a story, and otherwise to the last", () => {
    write({ "story/main.tf": STORY["main.tf"], "story/scenario.hcl": STORY["scenario.hcl"] });
    expect(figure("story", "--out", "-", "--var", "n=8")).toMatch(/>1 created<.*>7 created</s);
    expect(figure("story", "--out", "-", "--var", "n=8", "--apply", "build")).toContain(">8 created<");
  });

  test("follows modules above the folder, and finds the files that fileset lists", () => {
    write({
      "repo/envs/prod/main.tf": 'module "site" { source = "../../modules/site" }',
      // biome-ignore lint/suspicious/noTemplateCurlyInString: this is HCL
      "repo/modules/site/main.tf": 'resource "acme_object" "page" { for_each = fileset("${path.module}/www", "**") }',
      "repo/modules/site/www/index.html": "",
      "repo/modules/site/www/a/b/deep.html": "",
    });
    const svg = figure("repo/envs/prod", "--out", "-");
    expect(svg).toContain("2 of 2 done");
    expect(svg).not.toContain("unread");
  });

  test("starts from the folder's local state", () => {
    const instances = [{ index_key: 0, attributes: { id: "vm-0" } }];
    const provider = 'provider["registry.terraform.io/hashicorp/acme"]';
    write({
      "applied/main.tf": 'resource "acme_vm" "a" { count = 3 }',
      "applied/terraform.tfstate": JSON.stringify({
        version: 4,
        resources: [{ mode: "managed", type: "acme_vm", name: "a", provider, instances }],
      }),
    });
    expect(figure("applied", "--out", "-")).toContain("2 of 2 done");
  });

  test.each([
    [[ETCD], "Say where to write the figure"],
    [[ETCD, "--out", "refused.gif"], "--out must end in .svg"],
    [["nowhere", "--out", "refused.svg"], "There is nothing at nowhere."],
    [[ETCD, "--out", "refused.svg", "--from", "90"], '--from takes a time such as 90s or 1m30s, and "90" is not one.'],
    [[ETCD, "--out", "refused.svg", "--var", "image"], "--var takes a name, an equals sign and a value"],
    [[ETCD, "--out", "refused.svg", "--var", "imgae=v2"], "A flag or scenario.hcl: Value for undeclared variable"],
    [[ETCD, "--out", "refused.svg", "--var-file", "gone.tfvars"], "There is no file at gone.tfvars"],
    [[ETCD, "--out", "refused.svg", "--variant", "x"], 'There is no variant "x". Choose from: today, rolling.'],
  ])("refuses %j in a sentence, and writes nothing", (args, message) => {
    expect(() => figure(...args)).toThrow(message);
    expect(() => figure(...args)).not.toThrow(/\n\s+at /);
    expect(existsSync(join(project, "refused.svg"))).toBe(false);
  });
});
