import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import {
  button,
  countFrames,
  ETCD,
  ETCD_DURATIONS,
  expect,
  expectAccessible,
  expectDurations,
  inline,
  lane,
  seek,
  test,
  timeOf,
} from "./host.ts";

/** The playground's files that the page has asked for so far. */
function watchDownloads(page, baseURL) {
  const paths = new Set();
  page.context().on("request", (request) => {
    if (request.url().startsWith(baseURL)) paths.add(request.url().slice(baseURL.length));
  });
  return paths;
}

/** Whether any of these files of the site contains the text. */
function anyContains(paths, text) {
  return [...paths].some((path) => readFileSync(`dist/site/${path}`, "latin1").includes(text));
}

test("play, pause and seek drive it, and events tell of it", async ({ host, page }) => {
  const embed = await host(`<div class="gap"></div>${inline(ETCD)}`);
  await embed.evaluate((element) => {
    window.heard = [];
    for (const type of ["ready", "play", "pause", "ended", "select", "error"]) {
      element.addEventListener(type, ({ detail }) => window.heard.push({ type, ...detail }));
    }
    element.addEventListener("timeupdate", ({ detail }) => {
      window.lastTime = detail.timeMs;
    });
    // Before there is a run, and while it is out of sight.
    element.seek(72_000);
  });
  const heard = () => page.evaluate(() => window.heard);
  await expect.poll(heard).toMatchObject([
    {
      type: "ready",
      durationMs: 270_000,
      lanes: [{ name: "today", status: "succeeded", durationMs: 210_000 }, { name: "rolling" }],
    },
  ]);
  await embed.scrollIntoViewIfNeeded();
  await expect(embed.getByRole("slider", { name: "Time" })).toHaveAttribute("aria-valuetext", "1m12s of 4m30s");

  await embed.evaluate((element) => element.play());
  await expect.poll(() => timeOf(embed)).toBeGreaterThan(72_000);
  await embed.evaluate((element) => element.pause());
  await seek(embed, 269_000);
  await button(embed, "Play").click();
  await expect.poll(async () => (await heard()).at(-1)).toEqual({ type: "ended", timeMs: 270_000 });
  expect((await heard()).map(({ type }) => type)).toEqual(["ready", "play", "pause", "play", "pause", "ended"]);
  expect(await page.evaluate(() => window.lastTime)).toBe(270_000);

  await embed.getByRole("searchbox").fill("etcd[2]");
  await page.keyboard.press("Enter");
  await expect
    .poll(async () => (await heard()).at(-1))
    .toEqual({ type: "select", address: "acme_vm.etcd[2]", variant: "today" });
  await expect(embed.evaluate((element) => element.seek("soon"))).rejects.toThrow("milliseconds");
  await embed.evaluate((element) => element.setAttribute("src", "gone.tf"));
  await expect.poll(async () => (await heard()).at(-1).type).toBe("error");
});

test("embeds share one engine, start in view and rest out of it", async ({ host, page, baseURL }) => {
  const downloads = watchDownloads(page, baseURL);
  const embeds = await host(
    `<div class="gap"></div>${inline(ETCD, "autoplay")}`.repeat(3).concat('<div class="gap"></div>'),
  );
  const frames = await countFrames(page);
  expect(await frames()).toBe(0);
  expect([...downloads].filter((path) => path.endsWith(".wasm"))).toEqual([]);

  for (const embed of [embeds.nth(0), embeds.nth(1)]) {
    await embed.scrollIntoViewIfNeeded();
    await expect.poll(() => timeOf(embed)).toBeGreaterThan(0);
  }
  expect(page.workers()).toHaveLength(1);
  await expect(embeds.nth(2).locator("[data-variant]")).toHaveCount(0);

  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(frames).toBe(0);
  const rested = await timeOf(embeds.first());
  expect(await embeds.first().evaluate((element) => element.playing)).toBe(true);
  await embeds.first().scrollIntoViewIfNeeded();
  await expect.poll(() => timeOf(embeds.first())).toBeGreaterThan(rested);
});

test("it survives being moved, removed and put back", async ({ host }) => {
  const embed = await host(inline(ETCD));
  await expectDurations(embed, ETCD_DURATIONS);
  await seek(embed, 5000);
  await embed.evaluate((element) => document.body.append(element));
  expect(await timeOf(embed)).toBe(5000);
  const lanesWhileOut = await embed.evaluate(async (element) => {
    element.remove();
    await new Promise((resolve) => setTimeout(resolve));
    const { length } = element.lanes;
    document.body.append(element);
    return length;
  });
  expect(lanesWhileOut).toBe(0);
  await expectDurations(embed, ETCD_DURATIONS);
});

test("styles leak neither in nor out", async ({ host, page }) => {
  const html = `<button class="pg-button">Mine</button>${inline(ETCD)}`;
  const look = async (embed) => {
    await expectDurations(embed, ETCD_DURATIONS);
    return embed.locator(".embed, .embed *").evaluateAll((elements) =>
      elements.slice(0, 60).map((element) => {
        const { font, color, letterSpacing, textTransform, textAlign, direction, whiteSpace } =
          getComputedStyle(element);
        return [font, color, letterSpacing, textTransform, textAlign, direction, whiteSpace].join();
      }),
    );
  };
  const plain = await look(await host(html));
  await expect(button(page, "Mine")).toHaveCSS("border-radius", "0px");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "normal");
  const loud = `* { font: italic 30px/3 serif !important; color: red !important; letter-spacing: 4px; --pg-text: lime;
    text-transform: uppercase; text-align: center; direction: rtl; white-space: pre } button, section { display: none }`;
  expect(await look(await host(html, { "site.css": loud }))).toEqual(plain);
});

test("typing in it does not reach the site's shortcuts", async ({ host, page }) => {
  const embed = await host(inline(ETCD));
  await page.evaluate(() => addEventListener("keydown", (event) => event.preventDefault()));
  await embed.getByRole("searchbox").pressSequentially("s/f");
  await expect(embed.getByRole("searchbox")).toHaveValue("s/f");
});

test("attributes choose the panels, the controls and the theme, also later", async ({ host }) => {
  const embed = await host(inline(ETCD, 'panels="graph" controls="none" theme="dark"'), {
    "site.css": ":root { color-scheme: dark }",
  });
  await expectDurations(embed, ETCD_DURATIONS);
  await expect(embed.locator(".pg-graph")).toHaveCount(2);
  await expect(embed.locator(".pg-time, button, a, input")).toHaveCount(0);
  const background = async (theme) => {
    await embed.evaluate((element, value) => element.setAttribute("theme", value), theme);
    return embed.locator(".embed").evaluate((element) => getComputedStyle(element).backgroundColor);
  };
  const dark = await background("dark");
  expect(await background("auto")).toBe("rgb(255, 255, 255)");
  expect(await background("page")).toBe(dark);
  expect(dark).not.toBe("rgb(255, 255, 255)");

  await embed.evaluate((element) => element.setAttribute("controls", "sliders"));
  await lane(embed, "today").getByRole("slider").press("End");
  await expect(lane(embed, "today")).toHaveAttribute("data-duration-ms", "70000");
});

test("the editor is downloaded only when it is opened, its changes run, and no Markdown parser comes with it", async ({
  host,
  page,
  baseURL,
}) => {
  const downloads = watchDownloads(page, baseURL);
  const embed = await host(inline(ETCD));
  await expectDurations(embed, ETCD_DURATIONS);
  const hasEditor = () => anyContains(downloads, "cm-scroller");
  expect(hasEditor()).toBe(false);
  const open = embed.getByRole("link", { name: "Open in the playground" });
  const original = await open.getAttribute("href");

  await button(embed, "Plan").click();
  await expect(embed.locator(".embed-drawer")).toContainText("must be replaced");
  expect(hasEditor()).toBe(false);
  await button(embed, "Code").click();
  await embed.locator(".cm-content").click();
  expect(hasEditor()).toBe(true);
  await expectAccessible(page);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(ETCD["main.tf"].replace("count = 3", "count = 4"));
  await expect(lane(embed, "today")).toHaveAttribute("data-duration-ms", "280000");
  await expect(open).not.toHaveAttribute("href", original);

  // This is a button of the lesson's panel. Finding it in the site shows that the search can succeed.
  const assets = readdirSync("dist/site/assets").map((name) => `assets/${name}`);
  expect([anyContains(assets, "Run it and see"), anyContains(downloads, "Run it and see")]).toEqual([true, false]);
});

test("showing a run downloads at most 2.1 MB, gzipped", async ({ host, page, baseURL }) => {
  const downloads = watchDownloads(page, baseURL);
  await expectDurations(await host(inline(ETCD)), ETCD_DURATIONS);
  const [wasm] = [...downloads].filter((path) => path.endsWith(".wasm"));
  const sections = WebAssembly.Module.customSections(
    await WebAssembly.compile(readFileSync(`dist/site/${wasm}`)),
    "name",
  );
  test.skip(sections.length > 0, "This is a quick build, which is not optimised.");
  expect([...downloads].join()).toContain("worker");
  const bytes = [...downloads].reduce((sum, path) => sum + gzipSync(readFileSync(`dist/site/${path}`)).length, 0);
  console.log(`An embed downloads ${Math.round(bytes / 1000)} kB.`);
  expect(bytes).toBeLessThanOrEqual(2_100_000);
});
