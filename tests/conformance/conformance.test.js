import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { root } from "../../web/scripts/shell.js";
import { checksIn, readJson, result } from "./runner/checks.js";
import { summarizeGraph } from "./runner/summaries.js";

const cases = join(root, "tests/conformance");
const known = readJson(join(cases, "known-differences.json"));
const folders = ["plans", "expressions", "simulations", "timings", "imports", "commands", "secrets"].map((name) => [
  name,
  checksIn(join(cases, name)),
]);

describe.each(folders)("%s", (_, checks) => {
  for (const { name, run } of checks) {
    // A known difference must still differ, so that the list stays true.
    test.concurrent(name, Object.hasOwn(known, name) ? () => expect(run()).rejects.toThrow() : run);
  }
});

test("known differences are expressions, at most one in a hundred", () => {
  const expressions = Object.fromEntries(folders).expressions.map(({ name }) => name);
  expect(expressions).toEqual(expect.arrayContaining(Object.keys(known)));
  expect(Object.keys(known).length).toBeLessThanOrEqual(expressions.length / 100);
});

test("a real AWS stack plans to Terraform's order", async () => {
  const stack = join(cases, "imports/aws-web-create");
  const order = summarizeGraph(await result(stack, "graph", "--isolated"));
  expect(order).toEqual(JSON.parse(readFileSync(join(stack, "order.json"), "utf8")));
  expect(Object.keys(order)).toHaveLength(43);
});
