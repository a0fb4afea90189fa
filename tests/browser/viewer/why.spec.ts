// An answer in Why? is whole on a laptop, and the controls beside it can still be told apart and reached.

import { button, expect, lane, open, openFiles, settled, slider, test } from "../page/support.ts";

const panel = (page) => page.getByRole("tabpanel", { name: "Why?" });
const part = (page, heading) =>
  panel(page).locator("details.pg-part", { has: page.locator(`summary:has-text("${heading}")`) });

async function select(page, address, share) {
  const time = slider(page, "Time");
  await time.fill(String(Math.round(share * Number(await time.getAttribute("max")))));
  await button(page, "Table").click();
  await page.getByRole("searchbox").fill(address);
  await page.locator(".pg-table tbody button").first().click();
  await page.getByRole("searchbox").fill("");
  await button(page, "Resources").click();
  await expect(page.locator(".pg-why-title")).toContainText(address);
}

/** Nothing has to be scrolled to, these sentences can be read, and the run is still on screen. */
async function expectWhole(page, sentences) {
  for (const sentence of sentences) {
    const paragraph = panel(page).locator("p:visible", { hasText: sentence }).first();
    await expect(paragraph).toBeInViewport({ ratio: 1 });
  }
  await expect.poll(() => panel(page).evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);
  for (const each of [panel(page), ...(await page.locator(".pg-clock, .pg-time, .pg-reading").all())]) {
    await expect(each).toBeInViewport({ ratio: 0.98 });
  }
}

for (const viewport of [
  { width: 1440, height: 900 },
  { width: 1366, height: 650 },
]) {
  test.describe(`at ${viewport.width} by ${viewport.height}`, () => {
    test.use({ viewport });

    test("the answer about a real resource with many dependencies is whole", async ({ page }) => {
      await open(page, "#/examples/aws-web-stack");
      await page.getByRole("tab", { name: "Why?" }).click();
      await expectWhole(page, [/The apply completes/, /no order of the operations could finish/]);

      await select(page, "aws_instance.web[0]", 0.3);
      await expectWhole(page, [/The create waits for/, /It starts at/, /is created, because/]);
    });

    test("a failure is shown together with its fix", async ({ page }) => {
      await open(page, "#/examples/replaced-security-group");
      await button(page, "What failed?").click();
      await expect(button(panel(page), "Edit main.tf")).toBeInViewport({ ratio: 1 });
      await expectWhole(page, [/DependencyViolation/, /its users move to the new object/, /name_prefix/]);
    });

    test("a replacement is traced to its first cause, beside the service's health", async ({ page }) => {
      await open(page, "#/lessons/modules");
      await button(page, "Run it without a guess").click();
      await page.getByRole("link", { name: /^has to assume/ }).click();
      await expectWhole(page, [/is replaced, because/, /The first cause is/]);
      await expect(page.locator(".pg-reading").first()).toContainText(/\d/);
    });
  });
}

test.describe("in a short window", () => {
  test.use({ viewport: { width: 1366, height: 650 } });

  test("a folded part opens whole, stays open as the clock moves, and is forgotten with its subject", async ({
    page,
  }) => {
    await open(page, "#/examples/aws-web-stack");
    await select(page, "aws_instance.web[0]", 0.3);
    const order = part(page, "What it comes after");
    await expect(order).not.toHaveAttribute("open");

    await order.locator("summary").press("Enter");
    await expect(order).toContainText(/aws_iam_instance_profile.*aws_subnet.private/);
    await expect(order).toBeInViewport({ ratio: 1 });
    await slider(page, "Time").press("End");
    await expect(part(page, "Right now")).not.toContainText("waits");
    await expect(order).toBeInViewport({ ratio: 1 });

    await order.getByRole("button", { name: "aws_security_group.web" }).first().click();
    await expectWhole(page, [/aws_security_group.web is created, because/]);
    await expect(panel(page).locator("[data-chosen]")).toHaveCount(0);
  });

  test("the rows of limits and rollouts can be told apart, and reached while the details are open", async ({
    page,
  }) => {
    const rules = `limit "aws_instance.frontend" { parallelism = 2 }
      limit "aws_instance.backend" { parallelism = 2 }
      rolling "aws_instance.worker" { max_unavailable = 1 }`;
    await openFiles(page, {
      "main.tf": ["frontend", "backend", "worker"]
        .map(
          (name) => `resource "aws_instance" "${name}" {\n count = 4\n ami = "ami-1"\n instance_type = "t3.micro"\n}`,
        )
        .join("\n"),
      "scenario.hcl": `variant "a" {}\nvariant "b" {}\nvariant "c" {\n${rules}\n}`,
    });

    // A selector that is too long loses its start, so the resource's name has to lie within the label.
    const readable = (labels) =>
      labels.map((label) => {
        const text = label.querySelector("bdi").firstChild;
        const range = new Range();
        range.setStart(text, text.data.indexOf("."));
        range.setEnd(text, text.length);
        const [name, room] = [range, label].map((each) => each.getBoundingClientRect());
        const isShown = name.width > 0 && name.left >= room.left && name.right <= room.right + 1;
        return `${label.firstChild.textContent} ${isShown ? range : "…"}`;
      });
    const labels = lane(page, "c").locator(".control-rule");
    expect(await labels.evaluateAll(readable)).toEqual([
      "limit .frontend",
      "limit .backend",
      "max unavailable .worker",
    ]);

    // The lanes now give the height of those rows to the drawings, and the Variant tab has the same controls.
    await page.getByRole("tab", { name: "Why?" }).click();
    await page.getByRole("combobox", { name: "Variant whose details are shown" }).selectOption("c");
    await expect(button(page, "Add a limit to a")).toBeInViewport({ ratio: 1 });
    await expectWhole(page, [/The apply completes/]);
    await button(lane(page, "c"), "3 rules").click();
    const before = await lane(page, "c").getAttribute("data-duration-ms");
    await page
      .locator(".page-settings")
      .getByRole("slider", { name: /max unavailable/ })
      .press("ArrowRight");
    await settled(page);
    await expect(lane(page, "c")).not.toHaveAttribute("data-duration-ms", before);
  });
});
