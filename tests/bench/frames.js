// Measures the page's main-thread time for each frame, playing and scrubbing, with two lanes.
// usage: node tests/bench/frames.js [INSTANCES]    after npm run build

import { resolve } from "node:path";
import { chromium } from "@playwright/test";
import { findChromium } from "../../web/scripts/browsers.js";
import { serve } from "../../web/scripts/server.js";

const instances = Number(process.argv[2] ?? 10_000);
const FRAMES = 200;
const SCENARIO = `simulate "*" { latency = { median = "20s", p95 = "90s" } }
variant "narrow" { parallelism = 200 }
variant "wide" { parallelism = 2000 }`;

/** `count` resources of equal size, each depending on the one a tenth of the way back. */
function resources(count) {
  const back = Math.ceil(count / 10);
  const block = (_, at) => `resource "acme_vm" "r${at}" {
  count = ${instances / count}
  after = ${at >= back ? `acme_vm.r${at - back}[0].id` : "null"}
}`;
  return Array.from({ length: count }, block).join("\n");
}

/** The thread time of each frame while `act` runs: all of the main thread's tasks, from one frame to the next. */
async function frameTimes(browser, page, act) {
  await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await page.evaluate(act, FRAMES);
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString());
  const marks = traceEvents.filter(({ name }) => name === "frame").sort((a, b) => a.ts - b.ts);
  return marks
    .slice(1)
    .map(({ tts }, at) => (tts - marks[at].tts) / 1000)
    .sort((a, b) => a - b);
}

async function play(frames) {
  for (let frame = 0; frame <= frames; frame++) {
    document.querySelector('.pg-play[aria-label="Play"]')?.click();
    await new Promise(requestAnimationFrame);
    performance.mark("frame");
  }
}

async function scrub(frames) {
  const slider = document.querySelector(".pg-scrubber");
  for (let frame = 0; frame <= frames; frame++) {
    await new Promise(requestAnimationFrame);
    performance.mark("frame");
    slider.value = slider.max * ((frame * 0.618) % 1);
    slider.dispatchEvent(new Event("input"));
  }
}

const { server, port } = await serve(resolve("dist/site"));
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
try {
  const rows = [];
  for (const count of [1, 100, 1000, instances]) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" });
    page.setDefaultTimeout(300_000);
    await page.goto(`http://127.0.0.1:${port}/`);
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Open", exact: true }).click();
    await page.getByRole("menuitem", { name: "Files" }).first().click();
    const files = Object.entries({ "main.tf": resources(count), "scenario.hcl": SCENARIO });
    await (await chooser).setFiles(files.map(([name, text]) => ({ name, mimeType: "", buffer: Buffer.from(text) })));
    await page.locator('[data-variant="wide"] canvas').first().waitFor();
    const row = { resources: count };
    for (const act of [play, scrub]) {
      const times = await frameTimes(browser, page, act);
      row[`${act.name}: median ms`] = Number(times[FRAMES / 2].toFixed(1));
      row[`${act.name}: 95% ms`] = Number(times[FRAMES * 0.95].toFixed(1));
    }
    rows.push(row);
    await page.close();
  }
  console.table(rows);
} finally {
  await browser.close();
  server.close();
}
