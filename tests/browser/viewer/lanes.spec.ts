import { SCREENS } from "../axe.ts";
import {
  button,
  countFrames,
  ETCD,
  ETCD_DURATIONS,
  example,
  expect,
  expectAccessible,
  expectDurations,
  inline,
  lane,
  seek,
  test,
  timeOf,
} from "../embed/host.ts";

const announcement = (embed) => embed.locator(".pg-unseen[aria-live]").first();
const why = (embed) => embed.locator(".pg-why");
const title = (embed) => embed.locator(".pg-why-title");
const pixels = (scope, layer) =>
  scope
    .locator(".pg-graph canvas")
    .nth(layer)
    .evaluate((canvas) => canvas.toDataURL());
const [STRUCTURE, ACTIVITY] = [0, 1];

async function show(host, files, attributes) {
  const embed = await host(`${inline(files, attributes)}<div class="gap"></div>`);
  await expect(embed.locator("[data-variant]").first()).toBeVisible();
  return embed;
}

const MODULES = {
  "main.tf": `resource "acme_a" "first" {}
    resource "acme_z" "apart" {}
    module "app" {
      source = "./app"
      id     = acme_a.first.id
    }`,
  "app/main.tf": 'variable "id" {}\nresource "acme_b" "inner" {\n count = 2\n a = var.id\n}',
};

test("lanes follow one clock: one loses its quorum while the other keeps it", async ({ host }) => {
  const embed = await show(host, ETCD);
  const [today, rolling] = [lane(embed, "today"), lane(embed, "rolling")];
  await expect(today.locator(".pg-heading")).toContainText(/stock Terraform.*3m30s.*2m40s/);
  await expect(rolling.locator(".pg-heading")).toContainText(/proposal.*4m10s.*40s longer/);
  const [structure, activity] = [await pixels(today, STRUCTURE), await pixels(today, ACTIVITY)];
  await seek(embed, 60_000);
  await expect(today.locator(".pg-activity")).toContainText("etcd is down: 0 healthy, needs 2");
  await expect(today.locator(".pg-reading")).toHaveText(["0, needs 2", "1 of 1"]);
  await expect(rolling.locator(".pg-activity")).toHaveText("1 of 6 done · 1 running");
  await expect(rolling.locator(".pg-reading")).toHaveText(["2, needs 2", "1 of 10"]);
  expect(await pixels(today, STRUCTURE)).toBe(structure);
  expect(await pixels(today, ACTIVITY)).not.toBe(activity);
  await seek(embed, 0);
  expect(await pixels(today, ACTIVITY)).toBe(activity);
});

test("a cell's gauge moves between events", async ({ host }) => {
  const embed = await show(host, ETCD);
  await seek(embed, 40_000);
  const early = await pixels(lane(embed, "today"), ACTIVITY);
  await seek(embed, 80_000);
  expect(await pixels(lane(embed, "today"), ACTIVITY)).not.toBe(early);
});

test("the transport steps through the events of all lanes, scrubs and sets the speed", async ({ host, page }) => {
  const embed = await show(host, ETCD);
  const times = [];
  for (const name of [...Array(5).fill("Next event"), "Previous event", "Previous event"]) {
    await button(embed, name).click();
    times.push((await timeOf(embed)) / 1000);
  }
  expect(times).toEqual([10, 20, 30, 70, 90, 70, 30]);
  await embed.getByRole("slider", { name: "Time" }).press("ArrowRight");
  expect(await timeOf(embed)).toBe(32_700);

  const { x, y, width, height } = await lane(embed, "rolling").locator(".pg-time").boundingBox();
  await page.mouse.move(x + width / 2, y + height - 8);
  await page.mouse.down();
  await page.mouse.move(x + width + 30, y + height - 8, { steps: 3 });
  await page.mouse.up();
  expect(await timeOf(embed)).toBe(270_000);

  await embed.getByRole("combobox", { name: "Speed" }).selectOption("0.1");
  await button(embed, "Play").click();
  await expect.poll(() => timeOf(embed)).toBeGreaterThan(0);
  expect(await timeOf(embed)).toBeLessThan(10_000);
});

test("a paused viewer asks for no frames", async ({ host, page }) => {
  const embed = await show(host, ETCD, "autoplay");
  const frames = await countFrames(page);
  await expect.poll(frames).toBeGreaterThan(0);
  await embed.evaluate((element) => element.pause());
  await expect.poll(frames).toBe(0);
  expect(await embed.evaluate(({ shadowRoot }) => shadowRoot.getAnimations().length)).toBe(0);
});

test("under reduced motion it shows the finished run, and plays only when asked", async ({ host, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const embed = await show(host, ETCD, "autoplay");
  expect(await embed.evaluate(({ playing, timeMs }) => [playing, timeMs])).toEqual([false, 270_000]);
  await button(embed, "Play").click();
  await expect(button(embed, "Pause")).toBeVisible();
});

test("a click on a wait in the timeline says why, and the answer follows the clock", async ({ host }) => {
  const embed = await show(host, ETCD);
  const timeline = lane(embed, "today").locator(".pg-time");
  const { width } = await timeline.boundingBox();
  await timeline.click({ position: { x: width / 2, y: 58 } });
  await expect(title(embed)).toContainText("acme_vm.etcd[2]");
  const now = why(embed).locator('[data-topic="now"]');
  await expect(now).toContainText("slot");
  await seek(embed, 180_000);
  await expect(now).not.toContainText(/waits/i);
  await why(embed).locator(".pg-history > li > .pg-link").last().click();
  expect(await timeOf(embed)).not.toBe(180_000);
});

test("the keyboard reaches every box and instance, and the table stands in for the canvas", async ({ host, page }) => {
  const embed = await show(host, ETCD);
  await lane(embed, "rolling").getByRole("application").focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await expect(title(embed)).toContainText("acme_vm.etcd[1]");
  await expect(announcement(embed)).toContainText("Selected acme_vm.etcd[1]");
  await expect(why(embed)).toContainText("rollout");

  await button(embed, "Table").press("Enter");
  await seek(embed, 95_000);
  const rows = lane(embed, "rolling").locator("tbody tr");
  await expect(rows).toHaveCount(6);
  await expect(rows.nth(2).locator("th, td")).toHaveText([
    "destroy, critical path acme_vm.etcd[1]",
    "destroying",
    "1m30s",
    "10s",
  ]);
  await rows.nth(5).getByRole("button").press("Enter");
  await expect(title(embed)).toContainText("acme_vm.etcd[2]");
});

test("the wheel scrolls the page; with Ctrl it zooms, and all lanes share the camera", async ({ host, page }) => {
  const embed = await show(host, ETCD);
  const other = () => pixels(lane(embed, "rolling"), STRUCTURE);
  const fitted = await other();
  await lane(embed, "today").getByRole("application").hover();
  await page.mouse.wheel(0, 40);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(40);
  expect(await other()).toBe(fitted);
  await expect(lane(embed, "today").getByRole("application")).toHaveCSS("touch-action", "pan-y");

  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(other).not.toBe(fitted);
  const zoomed = await other();
  const { x, y } = await lane(embed, "today").getByRole("application").boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + 20, y + 20, { steps: 2 });
  await page.mouse.up();
  expect(await other()).not.toBe(zoomed);
  await button(embed, "Fit the graph").click();
  expect(await other()).toBe(fitted);
});

test("modules collapse, a search expands them, and the filter keeps what the selection is connected to", async ({
  host,
  page,
}) => {
  const embed = await show(host, MODULES);
  const graph = embed.getByRole("application");
  const walk = async () => {
    await graph.press("Escape");
    const seen = new Set();
    for (let step = 0; step < 5; step++) {
      await graph.press("ArrowRight");
      seen.add(/Selected (\S+):/.exec(await announcement(embed).textContent())[1]);
    }
    return [...seen].sort();
  };
  expect(await walk()).toEqual(["acme_a.first", "acme_z.apart", "module.app", "module.app.acme_b.inner"]);
  await graph.press("Escape");
  while (!(await announcement(embed).textContent()).includes("module.app:")) await graph.press("ArrowRight");
  await button(embed, "Collapse").click();
  expect(await walk()).toEqual(["acme_a.first", "acme_z.apart", "module.app"]);

  await embed.getByRole("searchbox").fill("INNER");
  await expect(embed.locator(".pg-search")).toContainText("2 found");
  await page.keyboard.press("Enter");
  await expect(title(embed)).toContainText("module.app.acme_b.inner[0]");
  await embed.getByRole("button", { name: "Show only the selection" }).click();
  expect(await walk()).toEqual(["acme_a.first", "module.app", "module.app.acme_b.inner"]);
});

test("a small plan has a graph of its operations", async ({ host }) => {
  const embed = await show(host, ETCD);
  await button(embed, "Operations").click();
  await expect(embed.getByRole("list", { name: "Legend" })).toContainText("rollout order");
  await lane(embed, "rolling").getByRole("application").press("ArrowRight");
  await expect(announcement(embed)).toContainText("acme_vm.etcd[0]: destroy, 0s to 10s");
});

test("a cycle is drawn as a loop, with a reason for each edge", async ({ host, page }) => {
  const embed = await show(host, {
    "main.tf": 'resource "acme_sg" "a" { peer = acme_sg.b.id }\nresource "acme_sg" "b" { peer = acme_sg.a.id }',
  });
  const steps = embed.locator(".pg-cycle > li");
  await expect(steps).toHaveText([/acme_sg\.a.*main\.tf:1/, /acme_sg\.b.*main\.tf:2/]);
  await expectAccessible(page);
});

test("the canvas follows a change of theme", async ({ host, page }) => {
  const embed = await show(host, ETCD);
  const drawn = () => pixels(lane(embed, "today"), STRUCTURE);
  const light = await drawn();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(drawn).not.toBe(light);
  await embed.evaluate((element) => element.setAttribute("theme", "light"));
  await expect.poll(drawn).toBe(light);
});

test("names that look like markup stay text", async ({ host }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const embed = await show(host, {
    "main.tf": `resource "acme_vm" "a" { for_each = toset(["${markup}", "b"]) }`,
    "scenario.hcl": `variant "${markup}" {}`,
  });
  await expect(embed.locator(".pg-lane-name")).toHaveText(markup);
  await embed.locator(".pg-time").hover({ position: { x: 200, y: 14 } });
  await expect(embed.locator(".pg-tooltip")).toContainText(markup);
  await button(embed, "Table").click();
  await embed.locator("tbody button", { hasText: markup }).click();
  await expect(title(embed)).toContainText(markup);
  await expect(embed.locator("img")).toHaveCount(0);
});

for (const { colorScheme, width } of SCREENS) {
  test(`four lanes fit and pass axe: ${colorScheme}, ${width} pixels`, async ({ host, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    const more = 'variant "wide" {}\nvariant "surge" {\n rolling "acme_vm.etcd" { max_surge = 1 }\n}';
    const embed = await show(host, { ...ETCD, "scenario.hcl": `${ETCD["scenario.hcl"]}\n${more}` });
    await expectDurations(embed, { ...ETCD_DURATIONS, wide: 70_000, surge: 270_000 });
    await seek(embed, 60_000);
    await embed.getByRole("application").first().press("ArrowRight");
    await expect(title(embed)).toBeVisible();
    await expectAccessible(page);
    const lanes = await embed
      .locator("[data-variant]")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect()));
    expect(lanes.filter(({ left, right }) => left < 0 || right > width || right - left < 185)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await button(embed, "Table").click();
    await expectAccessible(page);
  });
}

test("a limit has a chart, but a limit for each value does not fill the lane with them", async ({ host }) => {
  const embed = await show(host, {
    "main.tf": 'resource "acme_subnet" "a" {\n count = 6\n network = count.index % 3\n}',
    "scenario.hcl": `variant "whole" {\n limit "acme_subnet" { parallelism = 2 }\n}
      variant "each" {\n limit "acme_subnet" {\n parallelism = 1\n per = "network"\n }\n}`,
  });
  await expect(lane(embed, "whole").locator(".pg-reading")).toHaveText(["2 of 10", "2 of 2"]);
  await expect(lane(embed, "each").locator(".pg-reading")).toHaveText(["3 of 10", "not set"]);
});

test("two fingers zoom the graph, and one scrolls the page", async ({ host, page }) => {
  const touch = await page.context().newCDPSession(page);
  await touch.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 2 });
  const embed = await show(host, ETCD);
  const { x, y } = await lane(embed, "today").getByRole("application").boundingBox();
  const swipe = async (pointsAt) => {
    for (let step = 0; step <= 6; step++) {
      await touch.send("Input.dispatchTouchEvent", {
        type: step ? "touchMove" : "touchStart",
        touchPoints: pointsAt(step * 12),
      });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  const fitted = await pixels(lane(embed, "rolling"), STRUCTURE);
  await swipe((spread) => [-1, 1].map((side) => ({ id: side + 1, x: x + 200 + side * (20 + spread), y: y + 80 })));
  await expect.poll(() => pixels(lane(embed, "rolling"), STRUCTURE)).not.toBe(fitted);
  expect(await page.evaluate(() => scrollY)).toBe(0);
  await swipe((rise) => [{ x: x + 200, y: y + 120 - rise }]);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
});

test("throttling shows as a chart of tokens, and long tables have pages", async ({ host }) => {
  const embed = await show(host, example("rate-limit"));
  await seek(embed, 13_500);
  const today = lane(embed, "today");
  await expect(today.locator(".pg-activity")).toContainText("waiting to retry");
  await expect(today.locator(".pg-reading").nth(1)).toHaveText(/^\d of 4$/);
  await button(embed, "Table").click();
  await button(today, "Next page").click();
  await expect(today.locator("tbody tr")).toHaveCount(3);
});
