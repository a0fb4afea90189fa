import { IMPORT, LITTER, SAVED, SCENARIO, SCENARIO_MS, saveAll } from "../../cli/saved.js";
import { writeFile } from "../../conformance/runner/cases.js";
import { button, drop, durations, expect, lane, native, nativeDurations, open, problems, test } from "./support";

function folderOf(info, name, files) {
  for (const [path, contents] of Object.entries(files)) writeFile(info.outputPath(name, path), contents);
  return info.outputPath(name);
}

for (const [how, save] of Object.entries(SAVED)) {
  test(`a scenario, a plan and a log saved with ${how} are dropped`, async ({ page }, info) => {
    await open(page);
    await drop(page, folderOf(info, "größe", { ...saveAll(SCENARIO, save), ...LITTER }));
    await expect(lane(page, "für")).toHaveAttribute("data-duration-ms", String(SCENARIO_MS));
    await expect(problems(page)).toHaveText("");

    const [clean, out] = [folderOf(info, "clean", IMPORT), info.outputPath("out")];
    native("import", `${clean}/plan.json`, "--log", `${clean}/apply.jsonl`, "--out", out);
    await drop(page, folderOf(info, "saved", { ...saveAll(IMPORT, save), ...LITTER }));
    const finish = button(page.getByRole("dialog"), "Import");
    await expect(finish).toHaveAttribute("aria-disabled", "false");
    await finish.click();
    await expect(lane(page, "simulated")).toBeVisible();
    expect(await durations(page)).toEqual(nativeDurations(out));
  });
}

test("a module is found in a folder whose accents macOS has decomposed", async ({ page }, info) => {
  const files = {
    "main.tf": 'module "m" {\n  source = "./café"\n}\n',
    ["café/main.tf".normalize("NFD")]: 'resource "acme_vm" "a" {}\n',
  };
  await open(page);
  await drop(page, folderOf(info, "stack", files));
  await expect(lane(page, "default")).toHaveAttribute("data-duration-ms", "1000");
});
