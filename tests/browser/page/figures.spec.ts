// Figures that move: the Export dialog, and how its files play in a browser.

import { chromium } from "@playwright/test";
import { button, choose, downloadOf, expect, expectSound, open, openFiles, slider, test } from "./support.ts";

const dialogOf = (page) => page.getByRole("dialog", { name: "Figure that moves" });
const select = (page, name, label) => dialogOf(page).getByRole("combobox", { name }).selectOption({ label });
const captionsBox = (page) => dialogOf(page).getByRole("group", { name: "Captions" }).getByRole("checkbox");
const save = (page) => downloadOf(page, () => button(dialogOf(page), "Download").click());
const asImage = (svg) => `<img alt="" src="data:image/svg+xml;base64,${svg.toString("base64")}">`;

/** Opens it for the etcd example, without the captions and their pauses. */
async function openDialog(page, item) {
  await open(page, "#/examples/etcd");
  await choose(page, "Export", item);
  await captionsBox(page).uncheck();
}

/** Opens an SVG as a document of its own, in which its animations can be set to any time. */
async function openSvg(context, svg) {
  const viewer = await context.newPage();
  await viewer.goto(`data:image/svg+xml;base64,${svg.toString("base64")}`);
  const textsAt = (ms) =>
    viewer.evaluate((ms) => {
      for (const animation of document.getAnimations()) {
        animation.pause();
        animation.currentTime = ms;
      }
      const isDisplayed = (node) =>
        !node || (getComputedStyle(node).display !== "none" && isDisplayed(node.parentElement));
      const isShown = (text) => isDisplayed(text) && getComputedStyle(text).visibility === "visible";
      return [...document.querySelectorAll("text")].filter(isShown).map(({ textContent }) => textContent);
    }, ms);
  return { viewer, textsAt };
}

test("the SVG has the chosen span at the chosen speed, pauses at its end and loops", async ({ page, browser }) => {
  await openDialog(page, "Animated SVG");
  await select(page, "Speed", "10×");
  await slider(dialogOf(page), "From").fill("100000");
  await slider(dialogOf(page), "To").fill("200000");
  await dialogOf(page).getByRole("checkbox", { name: "rolling" }).uncheck();
  const { name, content } = await save(page);
  expect(name).toBe("roll-an-etcd-cluster.svg");
  await expectSound(page, "the figure dialog");

  const { viewer, textsAt } = await openSvg(browser, content);
  const start = await textsAt(0);
  expect(start).toEqual(expect.arrayContaining(["today", "1m40s", "etcd is down: 0 healthy, needs 2"]));
  expect(start).not.toContain("rolling");

  const later = await textsAt(700 + 2050);
  expect(later).toContain("etcd is down: 1 healthy, needs 2");
  expect(later).not.toContain("etcd is down: 0 healthy, needs 2");
  expect(await textsAt(10_800)).toContain("3m20s");
  expect(await textsAt(13_600)).toEqual(await textsAt(10_800));
  expect(await textsAt(13_700 + 700 + 2050)).toEqual(later);

  await viewer.emulateMedia({ reducedMotion: "reduce" });
  expect(await textsAt(12_000)).toContain("etcd is down: 0 healthy, needs 2");
  await viewer.close();
});

test("as a plain image, the SVG moves, follows the theme, and stands still under reduced motion", async ({
  page,
  launchOptions,
}) => {
  await openDialog(page, "Animated SVG");
  const { content } = await save(page);
  expect(content.length).toBeLessThan(100_000);

  // An image takes the preference for motion from the browser, and not from an emulation in its page.
  const inBrowser = async (flags, use) => {
    const browser = await chromium.launch({ ...launchOptions, args: [...launchOptions.args, ...flags] });
    const host = await browser.newPage();
    await host.setContent(`<meta name="color-scheme" content="light dark">${asImage(content)}`);
    await use(host, () => host.locator("img").screenshot()).finally(() => browser.close());
  };

  await inBrowser([], async (_, look) => {
    const first = await look();
    await expect.poll(async () => first.equals(await look())).toBe(false);
  });

  await inBrowser(["--force-prefers-reduced-motion"], async (host, look) => {
    const light = await look();
    await host.waitForTimeout(4000);
    expect(light.equals(await look())).toBe(true);
    await host.emulateMedia({ colorScheme: "dark" });
    await expect.poll(async () => light.equals(await look())).toBe(false);
  });
});

test("users' text stays text in the SVG", async ({ page, browser }) => {
  const markup = "<b>&amp;</b>]]></style>$text";
  await openFiles(page, {
    "main.tf": `resource "acme_vm" "a" { for_each = toset(["${markup}"]) }`,
    "scenario.hcl": `title = "${markup}\\u0001"`,
  });
  await choose(page, "Export", "Animated SVG");
  const { viewer, textsAt } = await openSvg(browser, (await save(page)).content);
  expect(await textsAt(0)).toContain(`${markup}\ufffd`);
  expect(await viewer.locator("parsererror, b").count()).toBe(0);
  await viewer.close();
});

test("the SVG pauses at the captions, for as long as the files are those that they were written for", async ({
  page,
  browser,
}) => {
  await open(page, "#/examples/etcd");
  await choose(page, "Export", "Animated SVG");
  await select(page, "Speed", "10×");
  const { viewer, textsAt } = await openSvg(browser, (await save(page)).content);
  expect(await textsAt(2000)).not.toContain("today · 15s");
  expect(await textsAt(2300)).toEqual(expect.arrayContaining(["today · 15s", "15s"]));
  expect(await textsAt(8000)).toEqual(await textsAt(2300));
  await viewer.close();

  await button(dialogOf(page), "Close").click();
  const parallelism = page.locator("[data-variant=rolling]").getByRole("textbox", { name: /parallelism/ });
  await parallelism.fill("7");
  await parallelism.press("Enter");
  await expect(button(page, /^Undo/)).toBeEnabled();
  await choose(page, "Export", "Animated SVG");
  expect(String((await save(page)).content)).not.toContain("today · 15s");
  await expect(captionsBox(page)).toHaveCount(0);
});

test("a story plays its applies in a row, or the one that is chosen", async ({ page, browser }) => {
  await openFiles(page, {
    "main.tf": 'variable "n" {}\nresource "acme_vm" "a" { count = var.n }',
    "scenario.hcl": `simulate "acme_vm" { create = "10s" }
      apply "build" { variables = { n = 1 } }
      apply "grow" { variables = { n = 3 } }`,
  });
  await choose(page, "Export", "Animated SVG");
  await select(page, "Speed", "10×");
  const { viewer, textsAt } = await openSvg(browser, (await save(page)).content);
  await expectSound(page, "the figure dialog of a story");

  const progressAt = async (ms) => (await textsAt(ms)).filter((text) => /^\d of \d done/.test(text));
  expect(await progressAt(1000)).toEqual(["0 of 1 done · 1 running"]);
  expect(await progressAt(3000)).toEqual(["1 of 1 done"]);
  expect(await progressAt(4800)).toEqual(["0 of 2 done · 2 running"]);
  expect(await textsAt(8400 + 1000)).toEqual(await textsAt(1000));
  await viewer.emulateMedia({ reducedMotion: "reduce" });
  expect(await progressAt(1000)).toEqual(["2 of 2 done"]);
  await viewer.close();

  await expect(slider(dialogOf(page), "From")).toHaveCount(0);
  await select(page, "Apply", "2. grow");
  await slider(dialogOf(page), "From").fill("5000");
  expect(String((await save(page)).content)).toContain("<title>grow (apply 2 of 2)</title>");
});

test("choices that give no figure say why, and offer no download", async ({ page }) => {
  await openDialog(page, "Animated SVG");
  await select(page, "Speed", "0.1×");
  await expect(dialogOf(page).getByRole("alert")).toContainText("Choose a higher speed or a shorter span.");
  await expect(button(dialogOf(page), "Download")).toBeDisabled();
  await select(page, "Speed", "50×");
  await expect(dialogOf(page).getByRole("img", { name: /^Preview.*etcd down 2m40s/ })).toBeVisible();
});

test("a GIF is encoded on demand, can be cancelled, and plays for as long as the dialog says", async ({ page }) => {
  const scripts = [];
  page.on("request", (request) => scripts.push(request.url()));
  await openDialog(page, "GIF");
  await select(page, "Speed", "1×");
  await expect(button(dialogOf(page), "Download")).toBeEnabled({ timeout: 90_000 });
  expect(scripts.filter((url) => /\/(gif|video)-/.test(url))).toEqual([]);

  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  await button(dialogOf(page), "Download").click();
  await expect(dialogOf(page).getByRole("progressbar", { name: "Encoding" })).toBeVisible();
  await button(dialogOf(page), "Cancel").click();

  await select(page, "Speed", "10×");
  await slider(dialogOf(page), "To").fill("5000");
  await select(page, "Theme", "Dark");
  const { name, content } = await save(page);
  expect([name, downloads.length]).toEqual(["roll-an-etcd-cluster.gif", 1]);

  const played = await page.evaluate(async (base64) => {
    const data = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    const decoder = new ImageDecoder({ data, type: "image/gif" });
    await Promise.all([decoder.completed, decoder.tracks.ready]);
    const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
    const { image } = await decoder.decode({ frameIndex: frameCount - 1 });
    const context = new OffscreenCanvas(image.displayWidth, image.displayHeight).getContext("2d");
    context.drawImage(image, 0, 0);
    const corner = [...context.getImageData(5, image.displayHeight - 6, 1, 1).data];
    return { ms: (image.timestamp + image.duration) / 1000, width: image.displayWidth, corner, repetitionCount };
  }, content.toString("base64"));
  expect(played).toMatchObject({ width: 840, corner: [0x1a, 0x1e, 0x24, 255], repetitionCount: Infinity });
  await expect(dialogOf(page).getByRole("status")).toContainText(
    `${Math.round(played.ms / 100) / 10}s with its pauses`,
  );
});

for (const format of ["MP4", "WebM"]) {
  test(`a video as ${format} plays for as long as the dialog says`, async ({ page }) => {
    await openDialog(page, "Video");
    await select(page, "Format", `Video (${format})`);
    await select(page, "Size", "Blog or chat, 640 wide");
    await select(page, "Speed", "10×");
    await slider(dialogOf(page), "To").fill("5000");
    const { name, content } = await save(page);
    expect(name).toBe(`roll-an-etcd-cluster.${format.toLowerCase()}`);

    const { seconds, width } = await page.evaluate(async (base64) => {
      const video = document.createElement("video");
      video.src = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
      await new Promise((onloadeddata, onerror) => Object.assign(video, { onloadeddata, onerror }));
      return { seconds: video.duration, width: video.videoWidth };
    }, content.toString("base64"));
    expect(width).toBeGreaterThan(1000);
    const [, said] = /([\d.]+)s with its pauses/.exec(await dialogOf(page).getByRole("status").textContent());
    expect(Math.abs(seconds - Number(said))).toBeLessThan(0.1);
  });
}

test("a browser without video encoders says so", async ({ page }) => {
  await page.addInitScript(() => delete window.VideoEncoder);
  await openDialog(page, "Video");
  await button(dialogOf(page), "Download").click();
  await expect(dialogOf(page).getByRole("status")).toContainText("This browser cannot encode H.264 video");
});
