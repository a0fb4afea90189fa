import { readFileSync } from "node:fs";
import { embedSnippet } from "../../../web/embed/snippet.ts";
import { native } from "../page/support.ts";
import { button, ETCD, ETCD_DURATIONS, expect, expectAccessible, expectDurations, inline, lane, test } from "./host.ts";

const SECTIONS = `${ETCD["main.tf"]}\n-- scenario.hcl --\n${ETCD["scenario.hcl"]}`;

async function linkOf(embed) {
  return embed.getByRole("link", { name: "Open in the playground" }).getAttribute("href");
}

test("bare HCL inside the element runs, and a change to it runs again", async ({ host }) => {
  const sleep = (time) => `resource "time_sleep" "a" { create_duration = "${time}" }`;
  const embed = await host(`<plan-ground>\n  ${sleep("7s")}\n</plan-ground>`);
  await expectDurations(embed, { default: 7000 });
  await embed.evaluate((element, text) => element.replaceChildren(text), sleep("9s"));
  await expectDurations(embed, { default: 9000 });
});

test("the scenario comes from text with headers, a folder, a scenario.hcl, one file or a list of files", async ({
  host,
}) => {
  const sources = {
    "text with headers": `<plan-ground>${SECTIONS}</plan-ground>`,
    "a folder": '<plan-ground src="demo/"></plan-ground>',
    "a scenario.hcl": '<plan-ground src="scenario.hcl"></plan-ground>',
    "one file with headers": '<plan-ground src="demo.txt"></plan-ground>',
    "a list of files, one saved as UTF-16": '<plan-ground src="a/nodes.tf a/scenario.hcl"></plan-ground>',
  };
  const embeds = await host(Object.values(sources).join(""), {
    ...ETCD,
    "demo/main.tf": ETCD["main.tf"],
    "demo/scenario.hcl": ETCD["scenario.hcl"],
    "demo.txt": SECTIONS,
    "a/nodes.tf": Buffer.from(`\ufeff${ETCD["main.tf"]}`, "utf16le"),
    "a/scenario.hcl": ETCD["scenario.hcl"],
  });

  for (const [index, name] of Object.keys(sources).entries()) {
    await test.step(name, async () => {
      await embeds.nth(index).scrollIntoViewIfNeeded();
      await expectDurations(embeds.nth(index), ETCD_DURATIONS);
    });
  }
});

test("its link opens the same run in the playground, an element, a file and an iframe", async ({
  host,
  page,
  baseURL,
}) => {
  const link = await linkOf(await host(inline(ETCD)));
  expect(link.startsWith(`${baseURL}#`)).toBe(true);
  const fragment = link.split("#")[1];

  await page.goto(link);
  await expectDurations(page, ETCD_DURATIONS);
  await expectDurations(await host(`<plan-ground link="${link}"></plan-ground>`), ETCD_DURATIONS);
  await expectDurations(await host(embedSnippet("element", baseURL, fragment)), ETCD_DURATIONS);
  const saved = { "etcd.planground": `${link}\n` };
  await expectDurations(await host('<plan-ground src="etcd.planground"></plan-ground>', saved), ETCD_DURATIONS);

  await host(embedSnippet("iframe", baseURL, fragment, { panels: ["timeline"], theme: "dark", autoplay: true }));
  const frame = page.frameLocator("iframe");
  await expectDurations(frame, ETCD_DURATIONS);
  await expect(frame.locator(".pg-graph")).toHaveCount(0);
  await expect(frame.locator(".embed")).toHaveCSS("color-scheme", "dark");
  await expect(button(frame, "Pause")).toBeVisible();

  await page.goto(`./embed.html#${fragment}`);
  await expect(lane(page, "rolling")).toBeVisible();
  await expectAccessible(page);
});

test("a scenario file from the command line opens, and leads to the playground", async ({ host, page }, info) => {
  const file = info.outputPath("etcd.planground");
  native("share", "web/examples/etcd", "--out", file);
  const embed = await host('<plan-ground src="etcd.planground"></plan-ground>', {
    "etcd.planground": readFileSync(file),
  });
  await expectDurations(embed, ETCD_DURATIONS);
  await page.goto(await linkOf(embed));
  await expectDurations(page, ETCD_DURATIONS);
});

test("what is wrong with a scenario is said in its place, and the other embeds go on", async ({ host }) => {
  const embeds = await host(
    `<plan-ground></plan-ground><plan-ground src="gone.tf"></plan-ground><plan-ground link="1cut"></plan-ground>
    <plan-ground>resource "a_b" "c" { d = var.missing }</plan-ground>${inline(ETCD)}`,
  );
  const says = [/link or src attribute/, /no file at .*gone\.tf/, /link/i, /main\.tf:1/];
  for (const [at, words] of says.entries()) {
    await embeds.nth(at).scrollIntoViewIfNeeded();
    await expect(embeds.nth(at).getByRole("alert")).toContainText(words);
  }
  await embeds.last().scrollIntoViewIfNeeded();
  await expectDurations(embeds.last(), ETCD_DURATIONS);
});

test("a download that failed can be tried again", async ({ host, page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  const embed = await host(inline(ETCD));
  await expect(embed.getByRole("alert")).toContainText("could not be loaded");
  await page.unroute("**/*.wasm");
  await button(embed, "Try again").click();
  await expectDurations(embed, ETCD_DURATIONS);
});
