// A scenario with a lesson.md, in an embed.

import { filesIn } from "../../../docs/.vitepress/scenario-files.js";
import { expect, expectAccessible, inline, test } from "./host.ts";

const LESSON = filesIn("docs/examples/own-lesson");
const button = (embed, name) => embed.getByRole("button", { name, exact: true });

test("the lesson asks first, shows its captions, and checks the reader's work", async ({ host, page }) => {
  const embed = await host(inline(LESSON, 'autoplay controls="transport sliders"'));
  await embed.getByRole("radio", { name: "1m" }).check();
  await expect(embed.locator(".pg-lanes")).toHaveCount(0);
  expect(await embed.evaluate((element) => element.playing)).toBe(false);
  await expectAccessible(page);

  await button(embed, "Run it and see").click();
  await expect(embed.getByText("Not quite.")).toBeVisible();
  await expect(embed.locator(".pg-caption")).toContainText("the second of three machines");
  await embed.getByRole("link", { name: "the second machine waits" }).click();
  await expect(embed.locator(".pg-why")).toContainText("acme_vm.web[1]");

  await button(embed, "Your turn").click();
  const parallelism = embed.getByRole("textbox", { name: /parallelism/ });
  await parallelism.fill("5");
  await parallelism.press("Enter");
  await expect(embed.getByText("Solved.")).toBeVisible();
  await expectAccessible(page);

  await button(embed, "Start again").click();
  await expect(parallelism).toHaveValue("1");
  await button(embed, "Bring my changes back").click();
  await expect(parallelism).toHaveValue("5");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("a folder brings its lesson, and `panels` can leave the lesson and the captions out", async ({ host }) => {
  const files = Object.fromEntries(Object.entries(LESSON).map(([path, text]) => [`demo/${path}`, text]));
  const embeds = await host(
    '<plan-ground src="demo/"></plan-ground><plan-ground src="demo/" panels="graph"></plan-ground>',
    files,
  );
  await expect(embeds.first().getByRole("heading", { name: "One at a time" })).toBeVisible();

  const bare = embeds.last();
  await expect(bare.locator(".pg-graph")).toBeVisible();
  await bare.evaluate((element) => element.seek(60_000));
  await expect(button(bare, "Captions")).toHaveAttribute("aria-pressed", "false");
  await expect(bare.locator(".lesson, .pg-caption")).toHaveCount(0);
});

test("the lesson is there after a download that failed was tried again", async ({ host, page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  const embed = await host(inline(LESSON));
  await expect(embed.getByRole("alert")).toContainText("could not be loaded");
  await page.unroute("**/*.wasm");
  await button(embed, "Try again").click();
  await expect(embed.getByRole("radio", { name: "1m" })).toBeVisible();
});
