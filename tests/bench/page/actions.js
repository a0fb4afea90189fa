// What a user does while the page is timed. Each leaves marks for `stretchesOf`.

/** @import { Page } from "@playwright/test" */

const LANES = ".page-lanes";
const FRAMES = 120;

/**
 * @param {Page} page
 * @param {string} type the event that `act` causes first
 * @param {string} selector the element that is busy until the result is there
 * @param {() => Promise<unknown>} act
 */
async function marked(page, type, selector, act) {
  const waiting = await page.evaluateHandle(
    ([type, selector]) => ({ done: marks.fromEventUntilIdle(type, selector) }),
    [type, selector],
  );
  await act();
  await waiting.evaluate(({ done }) => done);
}

/**
 * A failed apply skips work and shows other panels, so its times would not be those of the usual case.
 * @param {Page} page
 */
async function requireSuccess(page) {
  const statuses = await page.locator(".pg-lane").evaluateAll((lanes) => lanes.map((lane) => lane.dataset.status));
  if (statuses.some((status) => status !== "succeeded")) throw new Error(`The lanes ended as ${statuses.join(", ")}.`);
}

/**
 * @param {Page} page
 * @param {Record<string, string>} files
 */
export async function open(page, files) {
  const chosen = Object.entries(files).map(([name, text]) => ({ name, mimeType: "", buffer: Buffer.from(text) }));
  await marked(page, "change", LANES, () => page.locator("input[type=file][multiple]").first().setInputFiles(chosen));
  await requireSuccess(page);
}

/**
 * Moves the first lane's parallelism, a step at a time.
 * @param {Page} page
 */
export async function slide(page) {
  await page.locator('input[aria-label="parallelism in narrow"]').focus();
  for (let step = 0; step < 15; step++) await marked(page, "input", LANES, () => page.keyboard.press("ArrowLeft"));
  await requireSuccess(page);
}

/**
 * Raises the first resource's count by one, again and again, so that the plan and the picture both change.
 * @param {Page} page
 * @param {number} count
 */
export async function edit(page, count) {
  await page.locator(".cm-content").focus();
  for (const key of ["ControlOrMeta+Home", "ArrowDown", "End"]) await page.keyboard.press(key);
  for (let old = count; old < count + 9; old++) {
    for (const _ of String(old)) await page.keyboard.press("Shift+ArrowLeft");
    await marked(page, "beforeinput", LANES, () => page.keyboard.insertText(String(old + 1)));
  }
  await requireSuccess(page);
}

/**
 * Marks each frame, while the clock plays or is thrown about.
 * @param {Page} page
 * @param {"playing" | "scrubbing"} how
 */
export function frames(page, how) {
  return page.evaluate(
    async ([how, count]) => {
      const scrubber = document.querySelector(".pg-scrubber");
      const seek = (share) => {
        scrubber.value = scrubber.max * share;
        scrubber.dispatchEvent(new Event("input"));
      };
      // The lanes are busiest early on.
      seek(0.02);
      await marks.afterFrame();
      if (how === "playing") document.querySelector(".pg-play").click();
      await marks.afterFrame();
      for (let frame = 0; frame < count; frame++) {
        performance.mark("from");
        if (how === "scrubbing") seek((frame * 0.618) % 1);
        await marks.afterFrame();
        performance.mark("to");
      }
      seek(0.5);
    },
    [how, FRAMES],
  );
}

/**
 * Leaves the page alone for three seconds at a time, once its timers have run out.
 * @param {Page} page
 */
export function rest(page) {
  return page.evaluate(async () => {
    const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time));
    await sleep(1500);
    for (let round = 0; round < 5; round++) {
      performance.mark("from");
      await sleep(3000);
      performance.mark("to");
      await sleep(10);
    }
  });
}

/**
 * A hundred seeds at each of ten values, from the click to the chart.
 * @param {Page} page
 */
export async function sweep(page) {
  await page.getByRole("tab", { name: "Sweep" }).click();
  await page.getByLabel("Values").fill("1, 2, 3, 5, 10, 20, 30, 50, 100, 200");
  await page.getByLabel("Runs", { exact: true }).and(page.locator("select")).selectOption("100");
  await marked(page, "click", ".sweep-outcome", () => page.getByRole("button", { name: "Run sweep" }).click());
}

/**
 * Marks from the choice of files until the page says what it is doing.
 * @param {Page} page
 * @returns {Promise<() => Promise<number>>} gives the milliseconds that took
 */
export async function watchProgress(page) {
  const watching = await page.evaluateHandle(() => {
    const shown = async () => {
      await new Promise((resolve) => addEventListener("change", resolve, { capture: true, once: true }));
      const start = performance.now();
      await marks.until(() => document.querySelector(".page-progress")?.textContent);
      return performance.now() - start;
    };
    return { shown: shown() };
  });
  return () => watching.evaluate(({ shown }) => Promise.race([shown, Number.NaN]));
}
