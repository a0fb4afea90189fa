import { ETCD, expect, inline, test } from "./host";

test("an embed has one history over its sliders and files, whether or not the editor is open", async ({
  host,
  page,
}) => {
  const embed = await host(inline(ETCD, 'controls="sliders"'));
  const today = embed.locator('[data-variant="today"]');
  const button = (name) => embed.getByRole("button", { name, exact: true });
  const parallelism = embed.getByRole("slider", { name: "parallelism in today", exact: true });
  await parallelism.fill("3");
  await expect(today).toHaveAttribute("data-duration-ms", "70000");
  await parallelism.press("ControlOrMeta+z");
  await expect(today).toHaveAttribute("data-duration-ms", "210000");
  await parallelism.press("ControlOrMeta+Shift+z");
  await expect(today).toHaveAttribute("data-duration-ms", "70000");

  await button("Code").click();
  await button("All files").click();
  await button("Delete scenario.hcl").click();
  await page.keyboard.press("Escape");
  await expect(today).toHaveCount(0);
  await button("Code").click();
  await button("Code").click();

  await embed.locator(".cm-content").press("ControlOrMeta+z");
  await expect(today).toHaveAttribute("data-duration-ms", "70000");
  await button("Undo").click();
  await expect(today).toHaveAttribute("data-duration-ms", "210000");
});
