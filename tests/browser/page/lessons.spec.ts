import { SCREENS } from "../axe.ts";
import {
  button,
  choose,
  editor,
  expect,
  expectSound,
  lane,
  open,
  reach,
  replaceInEditor,
  saved,
  settled,
  test,
  textOf,
} from "./support";

const lesson = (page) => page.getByRole("region", { name: "Lesson", exact: true });
const tab = (page, name) => page.getByRole("tab", { name, exact: true });
const unmet = (page) => page.getByRole("list", { name: "Conditions" }).locator("[data-met=false]");

for (const { colorScheme, width } of SCREENS) {
  test(`a lesson by keyboard alone, with nothing for axe to find, ${colorScheme} at ${width} pixels`, async ({
    page,
  }) => {
    test.slow();
    const check = (state) => expectSound(page, state);
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await open(page);
    await reach(page, button(page, "Lessons"));
    await reach(page, page.getByRole("menuitem", { name: "One slow backend" }), "Enter", "ArrowDown");
    await expect(page).toHaveURL(/#\/lessons\/slow-backend$/);
    await settled(page);
    await expect(lane(page, "default").locator(".pg-verdict")).toBeHidden();
    await check("predicting");

    await reach(page, page.getByRole("radio").first(), "ArrowDown");
    await reach(page, button(page, "Run it and see"));
    await expect(lesson(page)).toContainText("Not quite. The answer: None");
    await expect(lane(page, "default").locator(".pg-verdict")).toBeVisible();
    await reach(page, page.getByRole("link", { name: "The buckets queue too" }));
    await expect(page.getByRole("tabpanel", { name: "Why?" })).toContainText("other_bucket.logs[0]");
    await check("explaining");

    await reach(page, button(page, "Your turn"));
    await expect(unmet(page)).toHaveText([/Finishes within 15m.*now 27m/]);
    await reach(page, lesson(page).getByText("Solution", { exact: true }));
    await check("with the goal unmet and the solution shown");
    await reach(page, button(page, "Add a limit to default"));
    await reach(page, page.getByRole("menuitem", { name: /^acme_vm\.clone/ }), "Enter", "ArrowDown");
    await expect(lesson(page).getByRole("status")).toHaveText("Goal met");
    await check("solved");

    await reach(page, button(page, "Next: Too many requests"), "Enter", "Shift+Tab");
    await expect(page).toHaveURL(/#\/lessons\/rate-limits$/);
    await page.reload();
    await expect(page.getByRole("link", { name: "3. One slow backend, solved" })).toBeVisible();
  });
}

test("lanes whose plans differ give their totals, but not before the prediction", async ({ page }) => {
  await open(page, "#/lessons/removing-one");
  await expect(page.locator(".pg-totals").first()).toBeHidden();
  await button(page, "Run it without a guess").click();
  await expect(lane(page, "numbered").getByRole("img", { name: "2 to add, 0 to change, 3 to destroy" })).toBeVisible();
  await choose(page, "Lessons", "Rolling a cluster");
  await button(page, "Run it without a guess").click();
  await expect(lane(page, "rolling")).toBeVisible();
  await expect(page.locator(".pg-totals")).toHaveCount(0);
});

test("neither a lesson nor its solution destroys a draft", async ({ page }) => {
  await open(page);
  await replaceInEditor(page, "main.tf", "count = 3", "count = 7");
  await expect(page).toHaveURL(/#\/drafts\//);
  const mine = page.url();

  await choose(page, "Lessons", "References decide the order");
  await tab(page, "Goal").click();
  await replaceInEditor(page, "main.tf", "10.0.0.0/16", "10.9.0.0/16");
  await expect(page).toHaveURL(/#\/drafts\//);
  const attempt = page.url();
  await lesson(page).getByText("Solution", { exact: true }).click();
  await button(page, "Run this change").click();
  await expect(lesson(page)).toContainText("Solved.");
  await expect(editor(page)).toContainText("local.domain");

  await page.goto(attempt);
  await expect(unmet(page)).toHaveCount(1);
  expect(await textOf(page, "main.tf")).toContain("10.9.0.0/16");
  await page.goto(mine);
  await expect(editor(page)).toContainText("count = 7");
});

test("an experiment runs and is undone, with storage blocked", async ({ page }) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new Error("blocked");
      },
    }),
  );
  await open(page, "#/lessons/rolling");
  await button(page, "Run it without a guess").click();
  await lesson(page).getByText("Chain them with depends_on").click();
  await button(page, "Run this change").click();
  await expect(lane(page, "chained")).toHaveAttribute("data-duration-ms", "350000");
  await button(page, "Undo this change").click();
  await expect(lane(page, "rolling")).toBeVisible();
});

test("an experiment is undone before the goal, and errors take the goal away", async ({ page }) => {
  await open(page, "#/lessons/siblings");
  await button(page, "Run it without a guess").click();
  await lesson(page).getByText("Let the provider take a lock").click();
  await button(page, "Run this change").click();
  await expect(button(page, "Undo this change")).toBeVisible();
  await button(page, "Your turn").click();
  await expect(page.locator(".page-notices")).toContainText("“Let the provider take a lock” was undone");
  expect(await textOf(page, "scenario.hcl")).not.toContain("locks_on");

  await replaceInEditor(page, "scenario.hcl", "parallelism = 1", 'parallelism = 1\n per = "network"');
  await expect(lesson(page).getByRole("status")).toHaveText("Goal met");
  await replaceInEditor(page, "main.tf", "count = 3", "count = ");
  await expect(lesson(page)).toContainText("once the errors are fixed");
  await expect(lesson(page).getByRole("status")).toHaveText("");
});

test("returning to a lesson resumes the attempt and the step, and the focus stays in it", async ({ page }) => {
  const focused = lesson(page).locator(":focus");
  await open(page, "#/lessons/references");
  await tab(page, "Goal").click();
  await replaceInEditor(page, "main.tf", "10.0.0.0/16", "10.9.0.0/16");
  await saved(page);

  await page.getByRole("link", { name: /^2\. Destroy/ }).press("Enter");
  await expect(tab(page, "Predict")).toHaveAttribute("aria-selected", "true");
  await expect(focused).toHaveCount(1);

  await page.reload();
  await choose(page, "Lessons", "References decide the order");
  await expect(tab(page, "Goal")).toHaveAttribute("aria-selected", "true");
  await expect(editor(page)).toContainText("10.9.0.0/16");

  await button(page, "Start again").press("Enter");
  await expect(editor(page)).toContainText("10.0.0.0/16");
  await expect(focused).toHaveCount(1);
  await choose(page, "Lessons", "References decide the order");
  await expect(editor(page)).toContainText("10.0.0.0/16");
});

test("on a phone, the answer and the met goal are in view", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 640 });
  await open(page, "#/lessons/half-way");
  await page.getByRole("radio").last().check();
  await button(page, "Run it and see").click();
  await expect(lesson(page).getByText("As you predicted:")).toBeInViewport();

  await button(page, "Your turn").click();
  await replaceInEditor(page, "main.tf", "depends_on = [acme_database.orders]", "");
  await expect(tab(page, "Goal")).not.toBeInViewport();
  await expect(lesson(page).getByText("Goal met")).toBeInViewport();
});

test("a link in a lesson leads into an apply of its story", async ({ page }) => {
  await open(page, "#/lessons/half-way");
  await button(page, "Run it without a guess").click();
  await page.getByRole("link", { name: /^the machines are\s+skipped/ }).click();
  await expect(page.getByRole("tabpanel", { name: "Why?" })).toContainText(/acme_vm\.web\[0\].*never starts/is);
  await page.getByRole("link", { name: /^it is\s+destroyed/ }).click();
  await expect(page.getByRole("tabpanel", { name: "Why?" })).toContainText(/acme_database\.orders.*tainted/is);
});
