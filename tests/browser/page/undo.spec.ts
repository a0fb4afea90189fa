import {
  button,
  choose,
  chooseFiles,
  durations,
  editor,
  enter,
  expect,
  field,
  lane,
  open,
  replaceInEditor,
  settled,
  slider,
  test,
  textOf,
} from "./support";

const UNDO = "ControlOrMeta+z";
const REDO = "ControlOrMeta+Shift+z";
const PARALLELISM = "Exact parallelism in today";
const fileTabs = (page) => page.getByRole("navigation", { name: "Files" }).locator(".ui-clip");

test("one history runs over typing, controls, renames and deletions", async ({ page }) => {
  await open(page);
  const original = await durations(page);
  await expect(button(page, "Undo")).toBeDisabled();
  await replaceInEditor(page, "main.tf", "count = 3", "count = 4");
  await slider(page, "parallelism in today").fill("2");
  const changed = await durations(page);
  await button(page, "All files").click();
  await button(page, "Rename main.tf").click();
  await page.keyboard.type("etcd.tf\n");
  await button(page, "Delete scenario.hcl").click();
  await page.keyboard.press("Escape");
  await expect(lane(page, "default")).toBeVisible();

  await expect(button(page, "Undo")).toHaveAttribute("title", "Undo deleting scenario.hcl");
  await button(page, "Undo").click();
  expect(await durations(page)).toEqual(changed);
  await editor(page).press(UNDO);
  await expect(fileTabs(page)).toHaveText(["main.tf", "scenario.hcl", "lesson.md"]);
  await page.keyboard.press(UNDO);
  await expect(slider(page, "parallelism in today")).toHaveValue("1");
  await expect(editor(page)).toHaveAccessibleName("scenario.hcl");
  await page.keyboard.press(UNDO);
  await expect(editor(page)).toContainText("count = 3");
  expect(await durations(page)).toEqual(original);

  for (let step = 0; step < 3; step++) await page.keyboard.press(REDO);
  await expect(fileTabs(page)).toHaveText(["etcd.tf", "scenario.hcl", "lesson.md"]);
  expect(await durations(page)).toEqual(changed);
  await page.keyboard.press("Control+y");
  await expect(fileTabs(page)).toHaveText(["etcd.tf", "lesson.md"]);
});

test("in a value field, undo gives up typing first, and then shows the value in force", async ({ page }) => {
  await open(page);
  const original = await durations(page);
  await enter(page, PARALLELISM, "2");
  const atTwo = await durations(page);
  await enter(page, PARALLELISM, "3");
  await page.keyboard.type("7");
  await page.keyboard.press(UNDO);
  await expect(field(page, PARALLELISM)).toHaveValue("3");
  await page.keyboard.press(REDO);
  await expect(field(page, PARALLELISM)).toHaveValue("37");
  await page.keyboard.press(UNDO);

  await page.keyboard.press(UNDO);
  await expect(field(page, PARALLELISM)).toHaveValue("2");
  expect(await durations(page)).toEqual(atTwo);
  await page.keyboard.press(UNDO);
  await expect(field(page, PARALLELISM)).toHaveValue("1");
  expect(await durations(page)).toEqual(original);
});

test("an undo that comes before a control's edit is made takes back that edit", async ({ page }) => {
  await open(page);
  await replaceInEditor(page, "main.tf", "count = 3", "count = 4");
  const typed = await durations(page);
  await slider(page, "parallelism in today").evaluate((input) => {
    input.value = "4";
    input.dispatchEvent(new Event("input", { bubbles: true }));
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "z", ctrlKey: true, bubbles: true }));
  });
  await expect(button(page, "Redo")).toHaveAttribute("title", "Redo the change to scenario.hcl");
  expect(await durations(page)).toEqual(typed);
});

test("while the files have errors, an undone control does not keep its value", async ({ page }) => {
  await open(page);
  await replaceInEditor(page, "main.tf", "count = 3", "count = ");
  await enter(page, PARALLELISM, "5");
  await expect(field(page, PARALLELISM)).toHaveValue("5");
  await page.keyboard.press(UNDO);
  await expect(field(page, PARALLELISM)).toHaveValue("1");
});

test("undo works in the list of files, and leaves the scenario alone behind a name that is typed", async ({ page }) => {
  await open(page);
  await button(page, "All files").click();
  await button(page, "Delete scenario.hcl").click();
  await button(page, "Rename main.tf").click();
  await page.keyboard.type("x");
  await page.mouse.click(5, 5);
  await expect(field(page, "New path")).toHaveValue("x");
  await field(page, "New path").press(UNDO);
  await expect(field(page, "New path")).toHaveValue("main.tf");
  await page.keyboard.press(UNDO);
  await page.keyboard.press("Escape");
  await expect(button(page, "Open scenario.hcl")).toHaveCount(0);

  await page.keyboard.press(UNDO);
  await expect(button(page, "Open scenario.hcl")).toBeVisible();
  await page.keyboard.press(REDO);
  await expect(button(page, "Open scenario.hcl")).toHaveCount(0);
});

test("a file that a chosen one replaces comes back with undo", async ({ page }) => {
  await open(page);
  const text = await textOf(page, "scenario.hcl");
  await chooseFiles(page, { "scenario.hcl": 'variant "other" {}\n' });
  await expect(page.getByRole("alert")).toContainText("in place of the earlier scenario.hcl");
  await expect(lane(page, "other")).toBeVisible();
  await button(page, "Undo").click();
  expect(await textOf(page, "scenario.hcl")).toBe(text);
});

test("a scenario keeps its history while another one is open", async ({ page }) => {
  await open(page);
  await button(page, "All files").click();
  await button(page, "Delete scenario.hcl").click();
  await page.keyboard.press("Escape");
  await choose(page, "Examples", "Stay under a rate limit");
  await expect(lane(page, "limited")).toBeVisible();
  await expect(button(page, "Undo")).toBeDisabled();

  await page.goBack();
  await settled(page);
  await button(page, "Undo").click();
  await expect(lane(page, "rolling")).toBeVisible();
});
