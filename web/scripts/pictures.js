// npm run pictures: remakes the screenshot and the animation in docs/images/ from the built site.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { findChromium } from "./browsers.js";
import { serve } from "./server.js";
import { Failure, main, root } from "./shell.js";

/** @type {typeof import("@pdf-lib/upng")} */
const upng = createRequire(import.meta.url)("@pdf-lib/upng").default;

const FRAMES = 72;
const FRAME_MS = 110;
const LAST_FRAME_MS = 2500;
const COLOURS = 256;
/** The first lane has lost its quorum by then, and the second has not. */
const SCREENSHOT_AT = 0.3;

/**
 * Moves the clock to a share of the run, and waits until that is drawn.
 * @param {import("@playwright/test").Page} page
 * @param {number} share
 */
async function seek(page, share) {
  const time = page.getByRole("slider", { name: "Time", exact: true });
  await time.fill(String(Math.round(share * Number(await time.getAttribute("max")))));
  await time.blur();
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
}

/**
 * One picture, or an animated one, with a palette to keep it small.
 * @param {string} name
 * @param {Buffer[]} screenshots
 */
function save(name, screenshots) {
  const images = screenshots.map((png) => upng.decode(new Uint8Array(png).buffer));
  const delays = images.map((_, index) => (index === images.length - 1 ? LAST_FRAME_MS : FRAME_MS));
  const pixels = images.map((image) => upng.toRGBA8(image)[0]);
  const png = upng.encode(pixels, images[0].width, images[0].height, COLOURS, delays);
  mkdirSync(join(root, "docs/images"), { recursive: true });
  writeFileSync(join(root, "docs/images", name), Buffer.from(png));
  console.log(`docs/images/${name}: ${Math.round(png.byteLength / 1000)} kB`);
}

await main(async () => {
  const site = join(root, "dist/site");
  if (!existsSync(site)) throw new Failure("There is no site to take pictures of. Run npm run build first.");
  const { server, port } = await serve(site);
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  /** @param {number} deviceScaleFactor */
  const open = async (deviceScaleFactor) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor });
    await page.goto(`http://127.0.0.1:${port}/`);
    await page.locator("[data-variant=rolling]").waitFor();
    return page;
  };
  try {
    const still = await open(2);
    await seek(still, SCREENSHOT_AT);
    await still.getByRole("button", { name: "Table", exact: true }).click();
    await still.locator("[data-variant=rolling]").getByRole("button", { name: "etcd[1]" }).first().click();
    await still.getByRole("button", { name: "Resources", exact: true }).click();
    await still.mouse.move(0, 0);
    await still.getByRole("tabpanel", { name: "Why?" }).getByText("etcd[1]").first().waitFor();
    await seek(still, SCREENSHOT_AT);
    save("playground.png", [await still.screenshot()]);

    const moving = await open(1);
    const frames = [];
    for (let frame = 0; frame < FRAMES; frame++) {
      await seek(moving, frame / (FRAMES - 1));
      frames.push(await moving.getByRole("region", { name: "Runs" }).screenshot());
    }
    save("rolling.png", frames);
  } finally {
    await browser.close();
    server.close();
  }
});
