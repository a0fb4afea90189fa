// Scripts for imported plans, under real Terraform and OpenTofu.

import { describe, expect, test } from "vitest";
import { lacksRealTools, members, rolled, workspace } from "./real-script-workspace.js";

const WITH_DATABASE = `${members()}resource "terraform_data" "database" { triggers_replace = var.image }`;
const NEW_IMAGE = { args: ["-auto-approve", "-var=image=v2"] };

/** Leaves an import as the first release stored it, which did not note how the plan was made. */
function storeInFormat1(box) {
  const stored = box.read("imported/imported-plan.json");
  expect(stored).toContain('"format": 2');
  box.write("imported/imported-plan.json", stored.replace(/"format": 2,\n.*\n/, '"format": 1,\n'));
}

describe.skipIf(lacksRealTools)("a script for an imported plan", () => {
  test.for(["terraform", "tofu"])("that %s made with -target leaves the rest alone", async (tool) => {
    const box = await workspace({ "main.tf": WITH_DATABASE }, { tool });
    const flags = ["-var=image=v2", "-target=terraform_data.member"];
    await box.importPlan(flags);
    await box.writeImportedScript();
    const script = box.read("roll.sh");
    await box.stopsAtOnce("cannot take -target", { args: ["-auto-approve", ...flags] });
    await box.stopsAtOnce("Pass the -var and -var-file flags", { args: ["-auto-approve"] });

    storeInFormat1(box);
    await box.writeImportedScript();
    await box.stopsAtOnce("not simulated: replace terraform_data.database", NEW_IMAGE);

    box.write("roll.sh", script);
    expect(await box.finishes(NEW_IMAGE)).toEqual(rolled(0, 1, 2));
    expect(await box.finishes(NEW_IMAGE)).toEqual([0, 1, 2].map((index) => `health member[${index}]`));
  });

  test("with its names replaced is refused, or stops if the import does not say so", async () => {
    const box = await workspace({ "main.tf": members() });
    await box.importPlan(["-var=image=v2"], ["--anonymize"]);
    box.write("imported/scenario.hcl", box.read("imported/scenario.hcl").replace(".member", ".r1"));
    const [refusal] = await box.refusal("script", "imported", "--variant=rolling");
    expect(refusal.detail).toContain("names replaced");

    storeInFormat1(box);
    await box.writeImportedScript();
    await box.stopsAtOnce("not simulated: replace terraform_data.member[0]", NEW_IMAGE);
  });

  test.for([
    ["everything", [], ["delete database"]],
    ["its targets", ["-target=terraform_data.member"], []],
  ])("that destroys %s does just that", async ([, flags, rest]) => {
    const box = await workspace({ "main.tf": WITH_DATABASE });
    await box.importPlan(["-destroy", ...flags]);
    await box.writeImportedScript();
    expect(await box.finishes()).toEqual(["delete member[0]", "delete member[1]", "delete member[2]", ...rest]);
  });

  test("keeps its -replace, and destroys old objects last", async () => {
    const network = `resource "terraform_data" "network" {
  triggers_replace = var.image
  lifecycle { create_before_destroy = true }
}`;
    const box = await workspace({ "main.tf": members("depends_on = [terraform_data.network]", 2) + network });
    const replace = [0, 1].map((index) => `-replace=terraform_data.member[${index}]`);
    await box.importPlan(["-var=image=v2", ...replace], ["--config=."]);
    await box.writeImportedScript();

    const events = await box.finishes(NEW_IMAGE);
    expect(events.filter((event) => event !== "create network")).toEqual([...rolled(0, 1), "delete network"]);
  });
});
