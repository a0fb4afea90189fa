// Exported scripts under real Terraform: after a stop they go on where they were, and replace no member twice.

import { describe, expect, test } from "vitest";
import { lacksRealTools, members, NEW_IMAGE, ROLLING, rolled, workspace } from "./real-script-workspace.js";

const TRIGGERED = `${members("lifecycle { replace_triggered_by = [terraform_data.image] }")}
resource "terraform_data" "image" { input = var.image }`;
const PROGRESS = ".planground-progress.default";

/** The create of member 1 fails while a file named "broken" exists. */
const FRAGILE = `provisioner "local-exec" { command = "test \${count.index} != 1 || test ! -e broken" }`;

const unhealthy = (index) => ({ env: { UNHEALTHY: `terraform_data.member[${index}]` } });
const changesIn = (events) => events.filter((event) => !event.startsWith("health"));

async function stoppedAfterFirstMember() {
  const box = await workspace({ "main.tf": TRIGGERED, "scenario.hcl": NEW_IMAGE });
  await box.writeScript();
  const events = await box.stops("did not become healthy", unhealthy(0));
  expect(events.toSorted()).toEqual(["update image", ...rolled(0)].toSorted());
  return box;
}

describe.skipIf(lacksRealTools)("a script resumes", () => {
  test("a replace_triggered_by rollout, once the member that stopped it is healthy", async () => {
    const box = await stoppedAfterFirstMember();
    expect(await box.stops("did not become healthy", unhealthy(0))).toEqual(["health member[0]"]);
    expect(await box.finishes()).toEqual(["health member[0]", ...rolled(1, 2)]);
    expect(changesIn(await box.finishes())).toEqual([]);

    // The trigger fires again for the next image, and the same script fits that change too.
    const next = await box.finishes({ args: ["-auto-approve", "-var", "image=v3"] });
    expect(next.filter((event) => event !== "update image")).toEqual(rolled(0, 1, 2));
  });

  test("a replace_triggered_by rollout that another script began", async () => {
    const box = await stoppedAfterFirstMember();
    const [first, progress] = [box.read("roll.sh"), box.read(PROGRESS)];

    // Without the progress file, neither the old script nor a new one may report that all is done.
    box.remove(PROGRESS);
    await box.stopsAtOnce("there is no record that they were replaced");
    await box.writeScript();
    box.write(PROGRESS, progress);
    await box.stopsAtOnce("An earlier script stopped before it had replaced these");

    expect(await box.writeScript()).not.toBe(first);
    expect(await box.finishes()).toEqual(["health member[0]", ...rolled(1, 2)]);
  });

  test("a -replace rollout whose apply failed with one member of a batch done", async () => {
    const box = await workspace({ "main.tf": members(FRAGILE), "scenario.hcl": ROLLING.replace("= 1", "= 2") });
    const flags = [0, 1, 2].map((index) => `--replace=terraform_data.member[${index}]`);
    await box.writeScript(...flags);

    box.write("broken", "");
    expect(await box.stops("Stage 1 failed")).toContain("create member[0]");
    box.remove("broken");
    expect(changesIn(await box.finishes())).toEqual(changesIn(rolled(1, 2)));
    expect(changesIn(await box.finishes())).toEqual([]);

    // Writing the script again asks for another round.
    await box.writeScript(...flags);
    expect(changesIn(await box.finishes())).toHaveLength(6);
  });

  test("an ordinary rollout, even without its progress file", async () => {
    const body = `triggers_replace = var.image\n${FRAGILE}`;
    const record = `resource "terraform_data" "record" {
  count = 3
  input = terraform_data.member[count.index].id
}`;
    const box = await workspace({ "main.tf": members(body) + record, "scenario.hcl": NEW_IMAGE });
    await box.writeScript();

    box.write("broken", "");
    await box.stops("Stage 2 failed");
    box.remove("broken");
    box.remove(PROGRESS);
    const withRecord = (index) => rolled(index).toSpliced(2, 0, `update record[${index}]`);
    expect(await box.finishes()).toEqual(["health member[0]", ...withRecord(1), ...withRecord(2)]);
  });

  test("a create_before_destroy rollout whose failure left a deposed object", async () => {
    const body = `triggers_replace = var.image\nlifecycle { create_before_destroy = true }\n${FRAGILE}`;
    const box = await workspace({ "main.tf": members(body, 2), "scenario.hcl": NEW_IMAGE });
    await box.writeScript();

    box.write("broken", "");
    await box.stops("Stage 2 failed");
    box.remove("broken");
    expect(box.read("terraform.tfstate")).toContain('"deposed"');

    // Terraform's log can show two concurrent destroys at one address as one, so the plan tells that both are done.
    expect(new Set(changesIn(await box.finishes()))).toEqual(new Set(["create member[1]", "delete member[1]"]));
    expect(await box.terraform("plan", "-var=image=v2")).toContain("No changes.");
  });

  test("no member goes down while one from an earlier run is unhealthy, even for another image", async () => {
    const box = await workspace({ "main.tf": members(), "scenario.hcl": NEW_IMAGE });
    await box.writeScript();
    await box.stops("did not become healthy", unhealthy(1));

    await box.writeScript("--var=image=v3");
    expect(await box.stops("member[1] did not become healthy", unhealthy(1))).toEqual(["health member[1]"]);
  });
});
