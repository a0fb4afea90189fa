// `src` names a folder, on a server that does not list it.

import { filesIn } from "../../../docs/.vitepress/scenario-files.js";
import { nativeDurations } from "../page/support.ts";
import { ETCD, ETCD_DURATIONS, expect, expectAccessible, expectDurations, test } from "./host.ts";

const EMBED = '<plan-ground src="demo/"></plan-ground>';

const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

for (const folder of [
  "web/examples/aws-web-stack",
  "web/examples/replaced-security-group",
  "web/lessons/modules",
  "docs/examples/frozen-past",
]) {
  test(`${folder} runs as it does on the command line`, async ({ host }) => {
    // A lesson's panel would hide the run until the reader has made a prediction.
    const embed = await host('<plan-ground src="demo/" panels="graph"></plan-ground>', under("demo", filesIn(folder)));
    await expectDurations(embed, nativeDurations(folder));
  });
}

test("it follows modules, variable files and computed paths, also outside the folder", async ({ host }) => {
  const embed = await host(EMBED, {
    "demo/main.tf": 'module "wait" {\n  source = "../shared"\n  size = var.size\n  unit = var.unit\n}',
    "demo/variables.tf": 'variable "size" {}\nvariable "unit" {}',
    "demo/terraform.tfvars": 'unit = "s"',
    "demo/scenario.hcl": 'change {\n  var_files = ["sizes/large.tfvars"]\n}',
    "demo/sizes/large.tfvars": 'size = "very large #1"',
    "shared/variables.tf": 'variable "size" {}\nvariable "unit" {}',
    "shared/main.tf": `resource "time_sleep" "a" {
      create_duration = format("%s%s", file(format("%s/%s.txt", path.module, var.size)), var.unit)
    }`,
    "shared/very%20large%20%231.txt": "42",
  });
  await expectDurations(embed, { default: 42_000 });
});

for (const [name, answer] of Object.entries({
  "403": { status: 403, body: "<Error><Code>AccessDenied</Code></Error>" },
  "its own page": { status: 200, contentType: "text/html", body: "<!DOCTYPE html><title>Docs</title>" },
})) {
  test(`a host may answer with ${name} for a missing file`, async ({ host, page }) => {
    const files = under("demo", ETCD);
    await page.route("**/demo/**", (route) =>
      new URL(route.request().url()).pathname.slice(1) in files ? route.fallback() : route.fulfill(answer),
    );
    await expectDurations(await host(EMBED, files), ETCD_DURATIONS);
  });
}

test("it says what it cannot fetch", async ({ host }) => {
  const cases = [
    [{}, /no file at .*demo\/main\.tf/],
    [{ "demo/main.tf": 'module "a" { source = "./gone" }' }, /gone/],
    [{ "demo/main.tf": 'locals { all = fileset(".", "*.json") }' }, /calls fileset.*\.planground/],
    [{ "demo/main.tf": 'output "a" { value = [for n in range(600) : fileexists(n)] }' }, /too many files/],
  ];
  for (const [files, words] of cases) await expect((await host(EMBED, files)).getByRole("alert")).toContainText(words);
});

const UNUSUAL = {
  "demo/main.tf": 'resource "time_sleep" "a" {\n  create_duration = "5s"\n}',
  "demo/network.tf": 'resource "time_sleep" "b" {\n  create_duration = "9s"\n}\nlocals {\n  zone = "a"\n}',
  "demo/lesson.md": "Two sleeps.",
};

test("it says which files of a folder it ran, whatever the author has turned off", async ({ host, page }) => {
  const embed = await host('<plan-ground src="demo/" panels="graph" controls="none"></plan-ground>', UNUSUAL);
  await expectDurations(embed, { default: 5000 });
  await expect(embed.getByText(/may hold more files. This run uses only lesson.md and main.tf/)).toBeVisible();
  await expectAccessible(page);

  const listed = await host('<plan-ground src="demo/main.tf demo/network.tf"></plan-ground>', UNUSUAL);
  await expectDurations(listed, { default: 9000 });
  await expect(listed.getByText(/may hold more/)).toHaveCount(0);
});

test("an error in a folder names the files that cannot be found as a cause, and the remedy", async ({ host, page }) => {
  await page.addInitScript(() =>
    document.addEventListener("error", ({ detail }) => (window.lastError = detail?.message), { capture: true }),
  );
  const embed = await host(EMBED, { ...UNUSUAL, "demo/main.tf": 'output "zone" {\n  value = local.zone\n}' });
  await expect(embed.getByRole("alert")).toContainText("main.tf:2");
  await expect(embed.getByText(/does not list a folder.*planground share --out/)).toBeVisible();
  await expect.poll(() => page.evaluate(() => window.lastError)).toMatch(/^main.tf:2: .*planground share --out/);
});
