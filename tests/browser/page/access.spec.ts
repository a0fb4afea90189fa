import AxeBuilder from "@axe-core/playwright";
import { button, choose, editor, expect, open, problems, replaceInEditor, test } from "./support";

for (const colorScheme of ["light", "dark"]) {
  for (const width of [1440, 390]) {
    test(`axe finds nothing in the ${colorScheme} theme at ${width} pixels`, async ({ page }) => {
      test.slow();
      const check = async (state) => {
        const { violations } = await new AxeBuilder({ page })
          .options({ rules: { "target-size": { enabled: true } } })
          .analyze();
        const found = violations.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id} ${node.target} ${node.failureSummary}`),
        );
        expect.soft(found, state).toEqual([]);
        expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), state).toBeLessThanOrEqual(width);
      };
      const checkOverlay = async (state) => {
        await check(state);
        await page.keyboard.press("Escape");
      };
      const tab = (name) => page.getByRole("tab", { name, exact: true }).click();
      await page.setViewportSize({ width, height: 900 });
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await open(page);
      await check("at first");

      await editor(page).getByText("count").first().click();
      await tab("Variant");
      await check("with a selection");
      await tab("Plan");
      await tab("Variables");
      await button(page, "Table").click();
      await check("plan, variables and table");

      await button(page, "Examples").click();
      await checkOverlay("menu");
      for (const dialog of ["Share", "Embed", "All files"]) {
        await button(page, dialog).click();
        await checkOverlay(dialog);
      }

      await choose(page, "Examples", "AWS");
      await tab("Log");
      await button(page, "More settings").click();
      await replaceInEditor(page, "scenario.hcl", "parallelism = 2", "paralelism = 2");
      await expect(problems(page)).toContainText("1 error");
      await check("log, profile settings and an error");
    });
  }
}

test("on a short screen the details stay folded until something is selected", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 680 });
  await open(page);
  await expect(page.getByRole("tabpanel", { name: "Why?" })).toBeHidden();
  await editor(page).getByText("count").first().click();
  await expect(page.getByRole("tabpanel", { name: "Why?" })).toContainText("acme_vm.etcd");
});

test("a chosen theme overrides the system's and is remembered", async ({ page }) => {
  await open(page);
  await choose(page, "Theme", "Dark");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
