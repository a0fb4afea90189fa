import { IMPORT, LITTER, SAVED, SCENARIO, SCENARIO_MS, saveAll } from "../../cli/saved.js";
import { writeFile } from "../../conformance/runner/cases.js";
import { button, drop, durations, expect, lane, native, nativeDurations, open, problems, test } from "./support";

function folderOf(info, name, files) {
  for (const [path, contents] of Object.entries(files)) writeFile(info.outputPath(name, path), contents);
  return info.outputPath(name);
}

test("a scenario, a plan and a log are dropped, however they were saved", async ({ page }, info) => {
  const [clean, out] = [folderOf(info, "clean", IMPORT), info.outputPath("out")];
  native("import", `${clean}/plan.json`, "--log", `${clean}/apply.jsonl`, "--out", out);
  const importedDurations = nativeDurations(out);
  await open(page);

  // The scenario and the import take turns, so each has to replace the other's lanes.
  for (const [index, [how, save]] of Object.entries(SAVED).entries()) {
    await test.step(`saved with ${how}`, async () => {
      await drop(page, folderOf(info, `${index}/größe`, { ...saveAll(SCENARIO, save), ...LITTER }));
      await expect(lane(page, "für")).toHaveAttribute("data-duration-ms", String(SCENARIO_MS));
      await expect(problems(page)).toHaveText("");

      await drop(page, folderOf(info, `${index}/import`, { ...saveAll(IMPORT, save), ...LITTER }));
      const finish = button(page.getByRole("dialog"), "Import");
      await expect(finish).toHaveAttribute("aria-disabled", "false");
      await finish.click();
      await expect(lane(page, "simulated")).toBeVisible();
      expect(await durations(page)).toEqual(importedDurations);
    });
  }
});

test("a module is found in a folder whose accents macOS has decomposed", async ({ page }, info) => {
  const files = {
    "main.tf": 'module "m" {\n  source = "./café"\n}\n',
    ["café/main.tf".normalize("NFD")]: 'resource "acme_vm" "a" {}\n',
  };
  await open(page);
  await drop(page, folderOf(info, "stack", files));
  await expect(lane(page, "default")).toHaveAttribute("data-duration-ms", "1000");
});
