// A newcomer's first visit, once with the mouse alone and once with the keyboard alone.

import { button, editor, expect, lane, nativeDurations, open, reach, test } from "./support";

const CONFIGURATION = `resource "acme_disk" "data" {
  count = 4
}

resource "acme_vm" "web" {
  count = 4
  disk  = acme_disk.data[count.index].id
}
`;

async function firstVisit(page, { press, pick, paste }) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page);
  await page.evaluate((text) => navigator.clipboard.writeText(text), CONFIGURATION);
  const fromMenu = async (menu, item) => {
    await press(button(page, menu));
    await pick(page.getByRole("menuitem", { name: item }));
  };
  const tuned = lane(page, "tuned");

  await fromMenu("Open", "New scenario");
  await expect(editor(page)).toBeFocused();
  await paste();
  await expect(tuned).toHaveAttribute("data-duration-ms", "2000");

  await fromMenu("Add a limit to tuned", "acme_disk.data");
  await expect(tuned).toHaveAttribute("data-duration-ms", "5000");
  await fromMenu("Add a rollout to tuned", "acme_vm.web");
  await expect(tuned.getByRole("slider", { name: "max unavailable of acme_vm.web" })).toHaveValue("1");

  await press(button(page, "Table"));
  await press(tuned.getByRole("button", { name: "acme_disk.data[3]" }));
  const why = page.getByRole("tabpanel", { name: "Why?" });
  await expect(why).toContainText("acme_disk.data[3]");
  await expect(why).toContainText(/limit.*acme_disk\.data/);

  await press(button(page, "Share"));
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#./);
  await press(button(page, "Copy link"));
  await expect(button(page, "Copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(nativeDurations(link)).toEqual({ today: 2000, tuned: Number(await tuned.getAttribute("data-duration-ms")) });
}

test("with the mouse alone: paste, limit, roll, ask why and share", async ({ page }) => {
  const press = (target) => target.click();
  // Playwright cannot reach the context menu, so this sends the event that its Paste sends.
  const paste = () =>
    editor(page).evaluate(async (element) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", await navigator.clipboard.readText());
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    });
  await firstVisit(page, { press, pick: press, paste });
});

test("with the keyboard alone: paste, limit, roll, ask why and share", async ({ page }) => {
  test.slow();
  const reachWith = (move) => (target) => reach(page, target, "Enter", move);
  const paste = () => page.keyboard.press("ControlOrMeta+v");
  await firstVisit(page, { press: reachWith("Tab"), pick: reachWith("ArrowDown"), paste });
});
