// Terraform's loop in the page, and the chapters of a story.

import {
  button,
  choose,
  durations,
  editor,
  expect,
  expectSound,
  lane,
  open,
  openFiles,
  replaceInEditor,
  saved,
  settled,
  shareLink,
  test,
  textOf,
} from "./support.ts";

const AWS = `provider "aws" {
  region = "eu-west-1"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "app" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.1.0/24"
}

resource "aws_instance" "web" {
  ami           = "ami-0aaaaaaaaaaaaaaaa"
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.app.id
}

resource "aws_db_instance" "main" {
  instance_class = "db.t3.micro"
  password       = "correct-horse-battery"
}
`;

const WEB = `variable "image" {
  default = "v1"
}

resource "acme_vm" "web" {
  image = var.image
}

resource "acme_dns" "site" {
  target = acme_vm.web.id
}
`;

const CLOUD = `simulate "acme_vm" {
  create             = "30s"
  forces_replacement = ["image"]
}
`;

const STORY = `${CLOUD}
apply "first" {}

apply "new_image" {
  variables = { image = "v2" }
}

apply "clean_up" {
  variables = { image = "v2" }
  destroy   = true
}
`;

const MORE = "Destroy, go back or start again";
const chapters = (page) => page.getByRole("navigation", { name: "Applies" }).getByRole("button");
const current = (page) => page.locator("[aria-current=step]");

async function apply(page) {
  await page.getByRole("button", { name: /^Apply/ }).click();
  await settled(page);
}

async function tab(page, name) {
  await page.getByRole("tab", { name, exact: true }).click();
  return page.getByRole("region", { name: "Details" });
}

test("paste, apply, change an AMI, see why it is replaced, and share the story", async ({ page, browser }) => {
  await open(page);
  await choose(page, "Open", "New");
  await editor(page).focus();
  await page.keyboard.insertText(AWS);
  await expect(await tab(page, "Plan")).toContainText("aws_db_instance.main will be created");
  const creation = (await durations(page)).today;

  await apply(page);
  expect(await durations(page)).toEqual({ today: 0, tuned: 0 });
  await expect(page.locator(".cm-edited")).toHaveCount(0);

  await replaceInEditor(page, "main.tf", "ami-0aaaaaaaaaaaaaaaa", "ami-0bbbbbbbbbbbbbbbb");
  await expect(page.locator(".cm-edited")).toHaveAttribute("title", /It was:\n.*ami-0aaaa/);
  const seen = await durations(page);

  const expectTheStory = async (page) => {
    const plan = await tab(page, "Plan");
    await expect(plan).toContainText("aws_instance.web must be replaced");
    await expect(plan).toContainText(/ami += "ami-0a+" -> "ami-0b+" # forces replacement/);
    await expect(plan).toContainText("Plan: 1 to add, 0 to change, 1 to destroy.");
    await expect(await tab(page, "Diff")).toContainText(/- +ami += "ami-0a+"\+ +ami += "ami-0b+"/);
    expect(await durations(page)).toEqual(seen);

    await expect(chapters(page)).toHaveText([/apply_1/, /next/]);
    await chapters(page).first().click();
    expect(await durations(page)).toEqual({ today: creation });
    await button(page, "Back to the present").click();
    await settled(page);
  };
  await expectTheStory(page);
  await expectSound(page, "after an apply");

  const fresh = await browser.newPage({ reducedMotion: "reduce" });
  await fresh.goto(await shareLink(page));
  await settled(fresh);
  await expectTheStory(fresh);

  // The password is in neither version of the file.
  expect(await textOf(fresh, "main.tf")).toContain("stand-in");
  await button(fresh, "All files").click();
  await button(fresh, "Open past/1/main.tf").click();
  await expect(editor(fresh)).toContainText("stand-in");
  await expect(editor(fresh)).toHaveAttribute("aria-readonly", "true");
  await fresh.close();
});

test("a failed run is kept as it was, and the next one resumes", async ({ page }) => {
  await openFiles(page, { "main.tf": WEB, "scenario.hcl": CLOUD.replace("{", '{\n  timeout = "10s"') });
  await button(page, "What failed?").click();
  const aftermath = page.getByRole("region", { name: "After the failure" });
  await expect(aftermath).toContainText("create acme_vm.web: Timeout");
  await expect(aftermath).toContainText("create acme_dns.site: it had to wait for the create of acme_vm.web");
  await expect(aftermath).toContainText("replace acme_vm.web: it is tainted");
  await expectSound(page, "after a failure");

  await apply(page);
  await replaceInEditor(page, "scenario.hcl", '"10s"', '"10m"');
  await expect(await tab(page, "Plan")).toContainText("acme_vm.web is tainted");
  expect(await durations(page)).toEqual({ default: 32_000 });
  await expect(chapters(page).first()).toContainText("failed");
});

test("destroy, go back, undo and start from nothing, all kept in the draft", async ({ page }) => {
  await openFiles(page, { "main.tf": WEB, "scenario.hcl": CLOUD });
  await apply(page);
  await choose(page, MORE, "Destroy");
  expect(await durations(page)).toEqual({ default: 2000 });
  await apply(page);
  expect(await durations(page)).toEqual({ default: 31_000 });

  await choose(page, MORE, "Go back one apply");
  expect(await durations(page)).toEqual({ default: 0 });
  await page.keyboard.press("ControlOrMeta+z");
  await expect(chapters(page)).toHaveCount(3);

  await saved(page);
  await page.reload();
  await expect(chapters(page)).toHaveCount(3);
  await choose(page, MORE, "Start from nothing");
  await expect(chapters(page)).toHaveCount(0);
  expect((await textOf(page, "scenario.hcl")).trim()).toBe(CLOUD.trim());
});

test("an edit while the past is on screen turns to the present", async ({ page }) => {
  await openFiles(page, { "main.tf": WEB, "scenario.hcl": CLOUD });
  await apply(page);
  await chapters(page).first().click();
  await expect(current(page)).toContainText("apply_1");
  await replaceInEditor(page, "main.tf", "v1", "v2");
  await expect(current(page)).toContainText("next");
  expect(await durations(page)).toEqual({ default: 32_000 });
});

test("a past that follows the edits can be frozen", async ({ page }) => {
  await openFiles(page, { "main.tf": WEB, "scenario.hcl": `before {\n  source = "."\n}\n\n${CLOUD}` });
  await button(page, "Freeze what exists").click();
  await expect(button(page, "Freeze what exists")).toHaveCount(0);
  await replaceInEditor(page, "main.tf", "v1", "v2");
  expect(await durations(page)).toEqual({ default: 32_000 });
});

test("an example starts from a frozen past", async ({ page }) => {
  await open(page, "#/examples/etcd");
  const fileTabs = page.getByRole("navigation", { name: "Files" }).locator(".ui-clip");
  await expect(fileTabs).toHaveText(["main.tf", "scenario.hcl", "lesson.md"]);
  await replaceInEditor(page, "main.tf", "resource ", 'resource "acme_disk" "new" {}\n\nresource ');
  await expect(await tab(page, "Plan")).toContainText("acme_disk.new will be created");
});

test("a story plays from chapter to chapter, and a link opens in any of them", async ({ page }) => {
  await openFiles(page, { "main.tf": WEB, "scenario.hcl": STORY });
  await expect(current(page)).toContainText("first");

  await chapters(page).nth(1).click();
  await expect(await tab(page, "Diff")).toContainText('+ var.image = "v2"');
  const link = await shareLink(page);
  await page.goto("about:blank");
  await page.goto(link);
  await expect(current(page)).toContainText("new_image");
  await expect(lane(page, "default").first()).toHaveAttribute("data-duration-ms", "32000");

  await page.getByRole("combobox", { name: "Speed" }).selectOption("100");
  await button(page, "Play").click();
  await expect(current(page)).toContainText("clean_up");
  await expect(page.locator(".story-time")).toHaveText("1m5s / 1m5s");
  await expect(button(page, "Play")).toBeVisible();
});

test("an embed has the chapters, and opens at the one that its link names", async ({ page }) => {
  await openFiles(page, { "main.tf": WEB, "scenario.hcl": STORY });
  await chapters(page).nth(2).click();
  await settled(page);
  await page.goto((await shareLink(page)).replace("#", "embed.html#"));
  await expect(current(page)).toContainText("clean_up");

  await chapters(page).nth(1).click();
  await button(page, "Diff").click();
  await expect(page.locator(".embed-drawer")).toContainText('+ var.image = "v2"');
  await button(page, "Plan").click();
  await expect(page.locator(".embed-drawer")).toContainText("acme_vm.web must be replaced");
});
