// A lesson that is not built in: opened from a folder, a link and a file, and written in the editor.

import { filesIn } from "../../../docs/.vitepress/scenario-files.js";
import {
  button,
  choose,
  drop,
  editor,
  expect,
  expectSound,
  folderWith,
  lane,
  native,
  open,
  problems,
  replaceInEditor,
  saved,
  settled,
  test,
  textOf,
} from "./support";

const DOCUMENTED = filesIn("docs/examples/own-lesson");
const EXPERIMENT =
  '### Fewer machines\n\n```diff scenario.hcl\n   parallelism = 1\n+  change { source = "./small" }\n```\n\n';
const QUEUE_LESSON = {
  ...DOCUMENTED,
  "small/main.tf": 'resource "acme_vm" "web" {}\n',
  "lesson.md": DOCUMENTED["lesson.md"].replace("## Goal", `${EXPERIMENT}## Goal`),
};

const lesson = (page) => page.getByRole("region", { name: "Lesson", exact: true });
const check = (page) => page.getByRole("region", { name: "Check of the lesson" });
const tab = (page, name) => page.getByRole("tab", { name, exact: true });
const unmet = (page) => page.getByRole("list", { name: "Conditions" }).locator("[data-met=false]");

async function openFolder(page, info, files = QUEUE_LESSON) {
  await open(page);
  await drop(page, folderWith(info, files));
  await expect(editor(page)).toContainText("acme_vm");
  await expect(lane(page, "slow")).toBeAttached();
}

test("a link is a lesson, and the teacher's check accepts the link of its answer", async ({ page }, info) => {
  const folder = folderWith(info, QUEUE_LESSON);
  const link = native("share", folder).trim();
  await open(page, link.slice(link.indexOf("#")));
  await expect(lesson(page).getByRole("heading", { name: "One at a time" })).toBeVisible();
  await expect(lane(page, "slow").locator(".pg-verdict")).toBeHidden();

  await page.getByRole("radio", { name: "3m" }).check();
  await button(page, "Run it and see").click();
  await expect(lesson(page)).toContainText("As you predicted");

  // This experiment needs a folder that the lesson's start does not read.
  await lesson(page).getByText("Fewer machines").click();
  await button(page, "Run this change").click();
  await expect(lane(page, "slow")).toHaveAttribute("data-duration-ms", "60000");

  await button(page, "Your turn").click();
  await expect(unmet(page)).toHaveText([/Finishes within 1m.*now 3m/]);
  await replaceInEditor(page, "scenario.hcl", "parallelism = 1", "parallelism = 5");
  await expect(lesson(page)).toContainText("Solved. To hand in your answer");

  await button(page, "Share").click();
  const answer = page.getByRole("dialog").getByRole("textbox").first();
  await expect(answer).toHaveValue(/#pg1\./);
  expect(native("check", folder, await answer.inputValue())).toContain('It meets the goal in the variant "slow".');

  await expect(lesson(page)).not.toContainText("does not fit the files");
  await page.goto(await answer.inputValue());
  await expect(lesson(page)).toContainText("does not fit the files that it came with");
});

test("after a reload, a learner's draft still knows how its lesson started", async ({ page }, info) => {
  await openFolder(page, info);
  await tab(page, "Goal").click();
  await replaceInEditor(page, "scenario.hcl", '"1m"', '"1s"');
  await saved(page);
  const attempt = page.url();

  await page.reload();
  await expect(unmet(page)).toHaveText([/create of acme_vm is 1s, and was 1m/]);
  await expect(check(page)).toHaveCount(0);

  await lesson(page).getByText("Solution", { exact: true }).click();
  await button(page, "Run this change").click();
  await expect(lesson(page)).toContainText("Solved.");
  await page.goto(attempt);
  expect(await textOf(page, "scenario.hcl")).toContain('"1s"');
});

test("a secret that the learner has removed is not stored as part of the lesson's start", async ({ page }, info) => {
  const secret = 'resource "acme_database" "a" { password = "correct-horse-9" }\n';
  await openFolder(page, info, { ...QUEUE_LESSON, "main.tf": QUEUE_LESSON["main.tf"] + secret });
  await replaceInEditor(page, "main.tf", secret, "");
  await saved(page);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("correct-horse-9");
});

test("a lesson is written in the editor, with a preview and a check", async ({ page }) => {
  await open(page, "#/examples/slow-host");
  await choose(page, "Lessons", "Write your own lesson");
  await expect(editor(page)).toHaveAccessibleName("lesson.md");
  await expect(lesson(page).getByRole("heading", { name: "Your title" })).toBeVisible();
  await expect(check(page).getByRole("listitem").first()).toContainText("Nothing shows that the goal can be met");
  await expect(check(page)).toContainText("1 problem");
  await expectSound(page, "writing");

  await replaceInEditor(page, "lesson.md", "(=duration <=", "(=duraton <=");
  await expect(problems(page)).toContainText(/lesson\.md:20:1.*Unknown measure.*Did you mean "duration"/);
  await expect(tab(page, "Goal")).toHaveAttribute("aria-selected", "true");

  await replaceInEditor(page, "lesson.md", "Say why.", "It takes [1s](=duration).");
  await expect(tab(page, "Explain")).toHaveAttribute("aria-selected", "true");
  await expect(check(page)).toContainText(/Line 14.*This figure is not true/);
});

test("the author's edits move the lesson's start, but trying its solution does not", async ({ page }, info) => {
  await openFolder(page, info);
  await replaceInEditor(page, "lesson.md", "One at a time", "In turn");
  await expect(check(page)).toContainText("No problems");

  await tab(page, "Goal").click();
  await lesson(page).getByText("Solution", { exact: true }).click();
  await button(page, "Run this change").click();
  await expect(check(page)).toContainText("“Solution” is applied");
  await replaceInEditor(page, "lesson.md", "In turn", "Queues");
  await expect(lesson(page).getByRole("heading", { name: "Queues" })).toBeVisible();
  await expect(check(page)).toHaveAttribute("aria-busy", "false");
  await expect(check(page)).toContainText("No problems");

  await button(page, "Undo it").click();
  await replaceInEditor(page, "main.tf", "count = 3", "count = 4");
  await expect(check(page)).toContainText('The text says "3m", but duration is 4m');
  expect(await textOf(page, "lesson.md")).toContain("# Queues");
});

test("a lesson may be plain text, and nothing in it is HTML or is fetched", async ({ page }, info) => {
  const text =
    '<img src="https://example.com/a.png">\n\n![a cat](https://example.com/b.png) [docs](https://example.com/c)';
  await openFolder(page, info, { ...QUEUE_LESSON, "lesson.md": text });
  await expect(lesson(page)).toContainText('<img src="https://example.com/a.png">');
  await expect(lesson(page).getByRole("link")).toHaveAccessibleName("docs (example.com)");
  await expect(lesson(page).getByRole("tab")).toHaveCount(0);
  await expect(lane(page, "slow").locator(".pg-verdict")).toBeVisible();
  await expectSound(page, "plain text");
});

test("the player waits at a caption, points at its address, and goes on", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await open(page);
  const caption = page.locator(".pg-caption");
  await expect(caption).toContainText("A new image replaces all three members.");
  await expect(page.locator(".pg-clock strong")).toHaveText("15s");
  await expect(lane(page, "today").locator(".pg-caption-ring")).toBeVisible();
  await expect(lane(page, "rolling").locator(".pg-caption-ring")).toHaveCount(0);

  await expect(caption).toContainText("In a rollout");
  await button(page, "Pause").click();
  await button(page, "Next caption").click();
  await expect(caption).toContainText("down for 2m40s");
  await expect(caption).toBeInViewport({ ratio: 1 });
  await expectSound(page, "a caption");

  await button(page, "Turn the captions off").click();
  await expect(caption).toHaveCount(0);
  await button(page, "Captions").click();
  await expect(caption).toBeVisible();
});

test("on a phone, a caption leads to the lane that it is about", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 750 });
  await open(page);
  await page.getByRole("slider", { name: "Time" }).fill("45000");
  await page.evaluate(() => scrollTo(0, 0));
  await button(page, "Show rolling").click();
  await expect(lane(page, "rolling").locator(".pg-caption-ring")).toBeInViewport();
  await expect(page.locator(".pg-caption")).toBeInViewport({ ratio: 1 });
});

test("captions go away when the files change, and come back when that is undone", async ({ page }) => {
  await open(page);
  await expect(lesson(page)).toHaveCount(0);
  await replaceInEditor(page, "main.tf", "10.0.0.0/24", '10.0.0.0/24" # "');
  await settled(page);
  await expect(button(page, "Captions")).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(button(page, "Captions")).toBeVisible();
});
