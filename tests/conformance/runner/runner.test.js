// The checks are worth something only if they fail when they should.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../web/scripts/shell.js";
import { Case, inScratchFolder, writeFile } from "./cases.js";
import { checksIn, requireSameStep } from "./checks.js";
import { firstDifference, maskDifferences, parse, stringify, UNKNOWN, VARIES } from "./json.js";
import { summarizeGraph } from "./summaries.js";

test("whole numbers are compared exactly, however long", () => {
  const text = '[18446744073709551617,"18446744073709551617",0.12345678901234568]';
  expect(stringify(parse(text))).toBe(text);
  expect(firstDifference(parse(text), parse(text.replace("617,", "616,")))).toMatch(
    "/0: expected 18446744073709551617",
  );
  expect(firstDifference(0.3, 0.1 + 0.2)).toBeUndefined();
  expect(firstDifference(0.3, 0.3001)).toBeDefined();
  expect(firstDifference(1, true)).toBeDefined();
  expect(firstDifference("1", 1)).toBeDefined();
});

test("a value that varies must still be known", () => {
  const masked = maskDifferences({ id: "a", size: [1] }, { id: "b", size: [1] });
  expect(masked).toEqual({ id: VARIES, size: [1] });
  expect(firstDifference(masked, { id: "c", size: [1] })).toBeUndefined();
  expect(firstDifference(masked, { id: UNKNOWN, size: [1] })).toMatch("/id");
  expect(firstDifference(masked, { id: "c", size: [1], more: 1 })).toMatch('unexpected ["more"]');
});

test("order is seen through joins, without implied edges", () => {
  const nodes = [...["a", "b", "c"].map((address) => ({ address, action: "create" })), {}];
  const edges = JSON.parse("[[0, 3], [3, 1], [3, 2], [1, 2]]");
  expect(summarizeGraph({ nodes, edges })).toEqual({
    "create a": [],
    "create b": ["create a"],
    "create c": ["create b"],
  });
});

test("an error counts only at one of Terraform's places", () => {
  const at = (place) => ({ errors: [{ at: place, summary: "" }] });
  expect(() => requireSameStep(at("main.tf:3"), at("main.tf:3"), "")).not.toThrow();
  expect(() => requireSameStep(at("main.tf:3"), at("main.tf:4"), "")).toThrow("an error at main.tf:3");
  expect(() => requireSameStep(at(""), { errors: [] }, "")).toThrow();
  expect(() => requireSameStep(at("main.tf:3"), { changes: {} }, "")).toThrow();
  expect(() => requireSameStep({ changes: {} }, at("main.tf:3"), "")).toThrow("expected a plan");
});

test("steps are split as a shell splits them", () => {
  expect(new Case(`# a: b\nstep:\nstep: '-var=a=["b c"]' -destroy\n`).steps()).toEqual([
    [],
    ['-var=a=["b c"]', "-destroy"],
  ]);
});

test.each([
  [["simulations/rolling-keeps-a-quorum.sim"], "== 250000", "== 250001", "got 250000"],
  [
    ["plans/count-as-a-switch.case", "plans/count-as-a-switch.json"],
    "terraform_data.vault[0].input\n}",
    '"keys"\n}',
    "order",
  ],
  [["expressions/operators.exprs", "expressions/operators.jsonl"], '"type": "number"', '"type": "string"', "/type"],
])("a spoilt copy of %s fails", (files, from, to, message) =>
  inScratchFolder(async (folder) => {
    for (const file of files) {
      writeFile(join(folder, file), readFileSync(join(root, "tests/conformance", file), "utf8").replace(from, to));
    }
    await expect(checksIn(folder)[0].run()).rejects.toThrow(message);
  }),
);
