import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { root } from "../../web/scripts/shell.js";
import { AWKWARD_CONFIGURATION, AWKWARD_KEYS, AWKWARD_LABELS } from "../cli/awkward.js";
import { inScratchFolder, writeFile } from "../conformance/runner/cases.js";
import { BINARY, runProgram } from "../conformance/runner/programs.js";

test("Mermaid draws an exported graph with every key as written", async ({ page }) => {
  const { stdout } = await inScratchFolder((folder) => {
    writeFile(join(folder, "main.tf"), AWKWARD_CONFIGURATION);
    return runProgram(BINARY, ["graph", folder, "--format", "mermaid"]);
  });
  await page.addScriptTag({ path: join(root, "node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js") });
  await page.evaluate(async (text) => {
    document.body.innerHTML = (await globalThis.mermaid.render("graph", text)).svg;
  }, stdout);
  expect((await page.locator(".node").allTextContents()).sort()).toEqual(AWKWARD_LABELS);
  await expect(page.locator(".flowchart-link")).toHaveCount(AWKWARD_KEYS.length);
});
