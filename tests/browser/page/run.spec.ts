import { readdirSync, readFileSync } from "node:fs";
import {
  button,
  choose,
  durations,
  editor,
  expect,
  lane,
  nativeDurations,
  open,
  openFiles,
  problems,
  replaceInEditor,
  shareLink,
  slider,
  test,
} from "./support";

test("opens on the etcd example, playing in two lanes", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await open(page);
  await expect(lane(page, "today")).toContainText("etcd down");
  await expect(lane(page, "rolling")).not.toContainText("etcd down");
  await expect(button(page, "Pause")).toBeVisible();
});

test("an edit and a slider, shared, give another browser and the native binary the same run", async ({
  page,
  browser,
}) => {
  await open(page);
  const atFirst = await durations(page);
  await replaceInEditor(page, "main.tf", "count = 3", "count = 5");
  const edited = await durations(page);
  expect(edited.today).toBeGreaterThan(atFirst.today);
  expect(edited.rolling).toBeGreaterThan(atFirst.rolling);
  await slider(page, "parallelism in today").fill("2");
  const slid = await durations(page);
  expect(slid.today).toBeLessThan(edited.today);

  const link = await shareLink(page);
  const other = await browser.newPage();
  await other.goto(link);
  expect(await durations(other)).toEqual(slid);
  await other.close();
  expect(nativeDurations(link)).toEqual(slid);
});

test("a typo shows a located error with a hint, while the last good run stays", async ({ page }) => {
  await open(page);
  const before = await durations(page);
  await replaceInEditor(page, "main.tf", "var.image", "var.imgae");
  await expect(problems(page)).toContainText("main.tf:16:");
  await expect(problems(page).locator(".editor-hint")).toContainText("image");
  await expect(editor(page).locator(".cm-lintRange-error").first()).toContainText("imgae");
  await expect(page.getByRole("region", { name: "Runs" })).toContainText("Out of date");
  expect(await durations(page)).toEqual(before);

  await button(page, "Undo").click();
  await expect(problems(page)).toHaveText("");
  await expect(page.getByRole("region", { name: "Runs" })).not.toContainText("Out of date");
});

test("every example runs without a warning, as it does natively, and under reduced motion does not play", async ({
  page,
}) => {
  for (const name of readdirSync("web/examples")) {
    await test.step(name, async () => {
      const [, title] = /^title = "(.*)"/m.exec(readFileSync(`web/examples/${name}/scenario.hcl`, "utf8"));
      await page.goto(`./#/examples/${name}`);
      await expect(page.getByRole("heading", { name: title })).toBeVisible();

      expect(await durations(page)).toEqual(nativeDurations(`web/examples/${name}`));
      await expect(problems(page)).toHaveText("");
      await expect(button(page, "Play")).toBeVisible();
    });
  }
});

test("the Plan tab shows the plan, and shares the selection", async ({ page }) => {
  await open(page);
  await page.getByRole("tab", { name: "Plan" }).click();
  const plan = page.getByRole("document", { name: "Plan" });
  await plan.getByText("# acme_vm.etcd[0] must be replaced").click();
  await expect(editor(page).locator(".cm-linked").first()).toHaveText('resource "acme_vm" "etcd" {');
  await plan.press("End");
  await expect(plan).toContainText("Plan: 3 to add, 0 to change, 3 to destroy.");
});

test("the Log tab is in step with the clock", async ({ page }) => {
  await open(page);
  await page.getByRole("tab", { name: "Log" }).click();
  const log = page.getByRole("document", { name: "Log" });
  const clock = page.locator(".page-transport").getByRole("slider");
  await clock.press("End");
  await expect(log).toContainText("Apply complete!");
  await clock.press("Home");
  await expect(log).toContainText("Destroying...");
  await expect(log).not.toContainText("complete");
});

test("a big input shows progress, and the page answers meanwhile", async ({ page }) => {
  await open(page);
  await replaceInEditor(page, "main.tf", "count = 3", "count = 100000");
  await expect(page.locator(".page-progress")).toContainText("…");
  await choose(page, "Examples", "Stay under a rate limit");
  await expect(lane(page, "limited")).toBeVisible({ timeout: 60_000 });
});

test("after the worker dies, the page says so, keeps the text and runs again", async ({ page }) => {
  await open(page);
  const before = await durations(page);
  await page.workers()[0].evaluate(() => {
    // The answer to the next run is an uncaught error in place of a message. The editor asks other things meanwhile.
    const post = self.postMessage;
    self.postMessage = (reply, options) => {
      if (!reply.value?.timings) return post(reply, options);
      setTimeout(() => {
        throw new Error("made to fail");
      });
    };
  });
  await replaceInEditor(page, "main.tf", "count = 3", "count = 4");
  await expect(page.getByRole("alert")).toContainText("was restarted");
  await expect(editor(page)).toContainText("count = 4");
  await button(page, "Run again").click();
  await expect(lane(page, "today")).toHaveAttribute("data-duration-ms", String(before.today + 60_000));
  await expect(page.getByRole("alert")).toHaveText("");
});

test("markup in names and keys is text everywhere", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await openFiles(page, {
    "main.tf": `variable "v" {\n  default = "${markup}"\n}\nresource "acme_vm" "a" {\n  for_each = toset([var.v])\n}\n`,
    [`${markup}.tf`]: "",
    "scenario.hcl": `title = "${markup}"\nvariant "${markup}" {\n  limit "acme_vm.a[\\"<img src=y>\\"]" {\n    parallelism = 1\n  }\n}\n`,
  });
  const address = `acme_vm.a["${markup}"]`;
  const showsAsText = async (where, text) => {
    await expect(where).toContainText(text);
    await expect(page.locator("img")).toHaveCount(0);
  };
  const details = page.getByRole("region", { name: "Details" });
  await showsAsText(page.locator(".page-caption"), markup);
  await showsAsText(page.locator("[data-variant]"), markup);
  await showsAsText(page.getByRole("navigation", { name: "Files" }), markup);
  await showsAsText(problems(page), "<img src=y>");
  await page.getByRole("tab", { name: "Log" }).click();
  await showsAsText(details, address);
  await details.getByText(address).first().click();
  await page.getByRole("tab", { name: "Why?" }).click();
  await showsAsText(details, address);
  await page.getByRole("tab", { name: "Plan" }).click();
  await showsAsText(details, address);
  await button(page, "Table").click();
  await showsAsText(page.getByRole("table").first(), markup);
  await button(page, "Embed").click();
  await expect(page.getByRole("textbox", { name: "Snippet" })).toHaveValue(/plan-ground/);
  await showsAsText(page.getByRole("dialog"), markup);
  await page.getByRole("combobox", { name: "Form" }).selectOption("iframe");
  await expect(page.getByRole("textbox", { name: "Snippet" })).toHaveValue(/^<iframe[^<]*<\/iframe>\s*$/);
});
