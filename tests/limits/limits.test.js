// The wasm engine has the least stack and memory, so every case runs there. `npm run limits` times them.

import { afterEach, describe, expect, test } from "vitest";
import { createEngine } from "../../web/engine/node.ts";
import { sandbox } from "../cli/sandbox.js";
import { excessive, FILLING_IN, LARGE_TEXT, MANY_VALUES } from "./excessive.js";
import { ordinary } from "./ordinary.js";
import { wide } from "./wide.js";
import { block, machine } from "./writing.js";

const PATIENCE = { timeout: 900_000 };
const isChain = ([name]) => !/^(200,000|32 MB)/.test(name);

describe("in wasm", PATIENCE, () => {
  const engine = createEngine();
  afterEach(() => engine.close());

  test.for(Object.entries(excessive))("%s is refused", async ([, [expected, files]]) => {
    const { diagnostics } = await engine.open().update(files());
    const { severity, summary, detail } = diagnostics[0];
    expect(severity).toBe("error");
    // A detail may go on to name the instance at which the limit was reached.
    expect([summary, detail.slice(0, expected.length)]).toContain(expected);
  });

  test.for(Object.entries(ordinary))("%s runs, and can be read and explained", async ([, [operations, files]]) => {
    const session = engine.open();
    const { run, diagnostics } = await session.update(files());
    expect(diagnostics).toEqual([]);
    expect(run.lanes[0]).toMatchObject({ status: "succeeded", summary: { completed: operations } });
    const { address } = run.picture.cells;
    for (const index of [0, address.length - 1]) {
      expect((await session.explain(run, 0, { kind: "cell", index }, run.endMs / 2)).title).toBe(address[index]);
    }
    expect((await session.explain(run, 0, { kind: "lane", index: 0 }, run.endMs)).sections).not.toEqual([]);
    expect((await session.planText(run, 0)).lines.filter((line) => line.startsWith("Plan: "))).toHaveLength(1);
    expect((await session.log(run, 0)).lines.length).toBeGreaterThan(operations);
    expect(await session.exportText(run, "dot", 0)).toMatch(/^digraph/);
  });

  test.for(Object.entries(wide(1000)))("%s runs", async ([, [operations, files]]) => {
    const { run, diagnostics } = await engine.open().update(files());
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(run.lanes[0]).toMatchObject({ status: "succeeded", summary: { completed: operations } });
  });

  test.for([
    ["endless retries in every variant", ["Too many attempts", "Too many attempts", "Variant not run"]],
    ["endless evaluation in every variant", ["Too much work", "Variant not run", "Variant not run"]],
  ])("with %s, the later ones are not run", async ([name, summaries]) => {
    const { variants } = JSON.parse((await engine.compareReport(excessive[name][1]())).result);
    expect(variants.slice(0, 3).map((variant) => variant.diagnostics[0].summary)).toEqual(summaries);
  });

  test("a limit that only the apply reaches fails it, and stops what is left", async () => {
    const files = { "main.tf": machine("a", "count = 20000"), "scenario.hcl": block('simulate "*"', MANY_VALUES) };
    const [variant] = JSON.parse((await engine.compareReport(files)).result).variants;
    expect(variant).toMatchObject({ status: "failed", completed: 100 });
    expect(variant.diagnostics[0].detail).toBe(FILLING_IN);
  });
});

describe("on the command line", PATIENCE, () => {
  test("a variable file that is named twice counts where it is named last", async () => {
    const box = sandbox({
      "main.tf": `variable "n" {}\n${machine("a", "count = var.n")}`,
      "one.tfvars": "n = 1",
      "two.tfvars": "n = 2",
      "scenario.hcl": block("change", 'var_files = ["one.tfvars", "two.tfvars", "./one.tfvars"]'),
    });
    expect(await box.text("plan")).toContain("Plan: 1 to add");
  });

  test.for(Object.entries(ordinary).filter(isChain))("%s works in every command", async ([, [operations, files]]) => {
    const box = sandbox(files());
    expect((await box.json("compare")).variants[0]).toMatchObject({ status: "succeeded", completed: operations });
    expect(await box.text("plan")).toContain("\nPlan: ");
    expect((await box.json("graph")).nodes.length).toBeGreaterThanOrEqual(operations);
    expect(await box.text("apply", "--state-out=after.json")).toContain("Apply complete!");
    expect(await box.text("plan", "--state=after.json")).toContain("No changes.");
  });

  test("a plan that repeats a large value is printed without it, and not written as JSON", async () => {
    const box = sandbox({ "main.tf": LARGE_TEXT + machine("a", "count = 100", "text = local.l22") });
    const text = await box.text("plan");
    expect(text.match(/values hidden/g)).toHaveLength(100);
    expect(text).toContain("Plan: 100 to add");
    expect((await box.refusal("plan"))[0].summary).toBe("Plan too large to write");
    expect((await box.refusal("apply", "--state-out=after.json"))[0].summary).toBe("State too large to write");
    expect(box.list()).toEqual(["main.tf"]);
  });
});
