import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { generateCase } from "./generate.js";
import { shrink } from "./shrink.js";

const cases = Array.from({ length: 600 }, (_, index) => generateCase(index + 1));

test("a seed gives the same case in a new process, whatever was generated before", () => {
  const script = `import { generateCase } from "${new URL("./generate.js", import.meta.url)}";
    process.stdout.write(generateCase(600) + generateCase(17));`;
  const fresh = execFileSync(process.execPath, ["--input-type=module", "--eval", script], { encoding: "utf8" });
  expect(fresh).toBe(cases[599] + cases[16]);
});

test("seeds give different configurations, one in six for OpenTofu", () => {
  expect(new Set(cases.map((text) => text.slice(text.indexOf("\n-- ")))).size).toBe(600);
  expect(cases.filter((text) => text.includes("oracle: tofu")).length).toBe(100);
});

test("only OpenTofu's cases use its own features", () => {
  const forTerraform = cases.filter((text) => !text.includes("oracle: tofu"));
  expect(forTerraform.filter((text) => /enabled =|-exclude/.test(text))).toEqual([]);
});

test.each([
  "count =",
  "for_each =",
  "[count.index]",
  "[*]",
  "locals {",
  "depends_on =",
  'source = "../',
  'data "',
  '"null_resource"',
  "create_before_destroy =",
  "replace_triggered_by =",
  "ignore_changes =",
  "postcondition {",
  "enabled =",
  "moved {",
  "removed {",
  "-target=",
  "-exclude=",
  "-replace=",
  "-destroy",
  "-refresh=false",
])("several cases use %s", (feature) => {
  expect(cases.filter((text) => text.includes(feature)).length).toBeGreaterThanOrEqual(10);
});

test("shrinking keeps only what the failure needs", () => {
  const text = `step:
step: -refresh=false '-replace=terraform_data.a["x y"]'
step: -destroy
-- main.tf --
resource "terraform_data" "a" {
  input = 1
}

resource "terraform_data" "b" {}
-- 2/main.tf --
resource "terraform_data" "a" {
  input = 2
  triggers_replace = 2
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "b" {}
-- unused/main.tf --
variable "in" {}
`;
  const needed = ["-refresh=false", "input = 1", "input = 2"];
  expect(shrink(text, (candidate) => needed.every((part) => candidate.includes(part)))).toBe(`step:
step: -refresh=false
-- main.tf --
resource "terraform_data" "a" {
  input = 1
}
-- 2/main.tf --
resource "terraform_data" "a" {
  input = 2
}
`);
});

test("a case with nothing to spare is returned as it was", () => {
  expect(shrink(cases[0], () => false)).toBe(cases[0]);
});
