// The providers' data in the page: when it is fetched, what happens if that fails, and what the editor makes of it.

import { editor, expect, lane, open, openFiles, problems, replaceInEditor, settled, test } from "./support";

const INSTANCE = `resource "aws_instance" "web" {
  ami           = "ami-1"
  instance_type = "t3.micro"
}
`;

const isData = (url) => url.pathname.endsWith(".bin");

test("a provider's file is fetched once, and only when a configuration has its types", async ({ page }) => {
  const fetched = [];
  page.on("request", (request) => isData(new URL(request.url())) && fetched.push(request.url()));
  await open(page);
  expect(fetched).toEqual([]);

  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(isData, (route) => released.then(() => route.continue()));
  const opening = openFiles(page, { "main.tf": INSTANCE });
  await expect(page.getByText("Loading the aws provider's data…")).toBeVisible();
  release();
  await opening;

  await expect(page.getByText("Loading the aws provider's data…")).toBeHidden();
  await replaceInEditor(page, "main.tf", "instance_type", "instance_typ");
  await expect(problems(page)).toContainText('Did you mean "instance_type"?');
  expect(new Set(fetched.map((url) => url.match(/provider-([a-z]+)/)[1]))).toEqual(new Set(["aws"]));
});

test("a file that does not arrive whole is reported, and the next edit tries again", async ({ page }) => {
  await open(page);
  await page.route(isData, (route) => route.fulfill({ body: "<!doctype html>" }));
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(`\n${INSTANCE}`);
  await expect(page.getByText("The data of the aws provider could not be loaded").first()).toBeVisible();

  await page.unrouteAll();
  await page.keyboard.insertText("\n");
  await expect(page.getByText("could not be loaded")).toHaveCount(0);
  await settled(page);
});

test("the editor marks what forces replacement, and completes types and arguments", async ({ page }) => {
  await openFiles(page, { "main.tf": INSTANCE });
  await expect(lane(page, "default")).toBeVisible();

  const note = "Changing ami replaces the resource in the provider aws 6.46.0.";
  await expect(page.locator(".cm-replaces-always")).toHaveAttribute("title", note);
  await page.locator(".cm-replaces").first().hover();
  await expect(page.locator(".cm-replaces-note")).toHaveText(note);

  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type('resource "aws_vpc_end');
  await page.getByRole("option", { name: /^aws_vpc_endpoint ?aws/ }).click();
  await expect(editor(page)).toContainText('resource "aws_vpc_endpoint"');

  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  await page.keyboard.type("\navailability_z");
  await expect(page.getByRole("option", { name: /availability_zone.*forces replacement/ })).toBeVisible();
});
