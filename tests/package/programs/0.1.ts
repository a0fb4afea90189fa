// Written against release 0.1. Every later release must compile and run it unchanged.

import type * as Api from "planground";
import { compare, decodeLink, encodeLink, PlangroundError, plan } from "planground";
import type { EventDetails, LaneResult, PlanGroundElement } from "planground/element";

function same(actual: unknown, expected: unknown): void {
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value));
  if (got !== wanted) throw new Error(`Expected ${wanted}, and got ${got}`);
}

const files: Api.Files = {
  "main.tf": `variable "image" { default = "new" }
resource "acme_vm" "node" {
  count = 3
  image = var.image
}
output "image" { value = var.image }
`,
  "scenario.hcl": new TextEncoder().encode(`before { variables = { image = "old" } }
simulate "acme_vm" {
  create             = "60s"
  destroy            = "10s"
  forces_replacement = ["image"]
}
service "cluster" {
  members     = "acme_vm.node"
  min_healthy = 2
}
variant "today" {}
variant "rolling" {
  rolling "acme_vm.node" { max_unavailable = 1 }
}
`),
};

const planOptions: Api.PlanOptions = { variant: "today" };
const planned: Api.Plan = await plan(files, planOptions);
const first: Api.ResourceChange = planned.resource_changes[0];
const change: Api.Change = first.change;
same(
  [first.address, first.mode, first.type, first.name, first.index, first.action_reason],
  ["acme_vm.node[0]", "managed", "acme_vm", "node", 0, "replace_because_cannot_update"],
);
same([change.actions, change.replace_paths], [["delete", "create"], [["image"]]]);
same([planned.output_changes.image.before, planned.planned_values.outputs.image.value], ["old", "new"]);

const compareOptions: Api.CompareOptions = { seed: 7 };
const comparison: Api.Comparison = await compare(files, compareOptions);
const figures = (variant: Api.VariantResult): unknown[] => {
  const cluster: Api.ServiceResult = variant.services.cluster;
  return [
    [variant.name, variant.status, variant.duration_ms, variant.lower_bound_ms <= variant.duration_ms],
    [variant.completed, variant.failed, variant.skipped, variant.peak_in_flight, variant.diagnostics.length],
    [variant.throttled, variant.conflicts, variant.timeouts],
    [cluster.min_healthy, cluster.lowest_healthy, cluster.most_objects, cluster.downtime_ms],
  ].flat();
};
same(comparison.variants.map(figures), [
  ["today", "succeeded", 70_000, true, 6, 0, 0, 3, 0, 0, 0, 0, 2, 0, 3, 70_000],
  ["rolling", "succeeded", 210_000, true, 6, 0, 0, 1, 0, 0, 0, 0, 2, 2, 3, 0],
]);
same(comparison.diagnostics, []);

const focus: Api.Focus = { atMs: 72_000, variant: "rolling", selection: "acme_vm.node[1]" };
const opened = await decodeLink(`http://localhost:4173/#${await encodeLink(files, focus)}`);
same([opened.focus, opened.files["main.tf"]], [focus, files["main.tf"]]);
same(await compare(opened.files), comparison);

const error: unknown = await plan({ "main.tf": 'output "x" {\n  value = var.missing\n}\n' }).catch((thrown) => thrown);
if (!(error instanceof PlangroundError)) throw new Error("Expected a PlangroundError");
const diagnostic: Api.Diagnostic = error.diagnostics[0];
const range: Api.Range | undefined = diagnostic.range;
same(
  [error.kind, diagnostic.severity, range?.filename, range?.start, range?.end.line],
  ["input", "error", "main.tf", { line: 2, column: 11 }, 2],
);

/** The element needs a browser, so this is only compiled. */
export function drive(report: (lanes: LaneResult[], selected?: EventDetails["select"]) => void): boolean {
  const element: PlanGroundElement = document.createElement("plan-ground");
  element.addEventListener("ready", ({ detail }) => report(detail.lanes));
  element.addEventListener("select", ({ detail }) => report(element.lanes, detail));
  element.addEventListener("click", (event) => element.seek(event.clientX));
  element.play();
  element.pause();
  return element.playing && element.timeMs < element.durationMs;
}
