import { lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { root } from "../../web/scripts/shell.js";
import { PAIRS, sandbox, simulation } from "./sandbox.js";

const unix = process.platform !== "win32";

describe("reading", () => {
  test.each([
    ["a byte order mark", (text) => `\ufeff${text}`],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["tabs", (text) => text.replaceAll("  ", "\t")],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("files saved with %s give the same run", async (_, save) => {
    const clean = { ...simulation("rolling-keeps-a-quorum"), "terraform.tfvars": 'image = "v3"\n' };
    const saved = Object.fromEntries(Object.entries(clean).map(([name, text]) => [`größe ü/${name}`, save(text)]));
    expect(await sandbox(saved).text("apply", "größe ü")).toBe(await sandbox(clean).text("apply"));
  });

  test("litter is ignored, by fileset too", async () => {
    const clean = { "main.tf": `${PAIRS}output "files" {\n  value = fileset(".", "**")\n}\n`, "empty.tf": "" };
    const litter = [
      "._main.tf",
      "._a.auto.tfvars",
      ".DS_Store",
      "main.tf~",
      "#main.tf#",
      ".main.tf.swp",
      "__MACOSX/a.tf",
    ];
    const box = sandbox({ ...clean, ...Object.fromEntries(litter.map((name) => [name, "\0\u0005{"])) });
    if (unix) {
      symlinkSync("someone@host.123", box.path(".#main.tf"));
      symlinkSync(".", box.path("loop"));
    }
    expect(await box.text("plan")).toBe(await sandbox(clean).text("plan"));
  });

  test("modules are found outside the folder, and where terraform init left them", async () => {
    const Modules = [{ Key: "far", Source: "registry.terraform.io/acme/far/acme", Dir: ".terraform/modules/far" }];
    const box = sandbox({
      "env/prod/main.tf":
        'module "near" {\n  source = "../../near"\n}\nmodule "far" {\n  source = "acme/far/acme"\n}\n',
      "near/main.tf": 'resource "acme_vm" "a" {}',
      "env/prod/.terraform/modules/modules.json": JSON.stringify({ Modules }),
      "env/prod/.terraform/modules/far/main.tf": 'resource "acme_vm" "b" {}',
    });
    const addresses = (await box.json("plan", "env/prod")).resource_changes.map(({ address }) => address);
    expect(addresses).toEqual(["module.far.acme_vm.b", "module.near.acme_vm.a"]);
  });

  test("a file function reads no absolute path", async () => {
    const box = sandbox({
      "private.txt": "sesame",
      "app/main.tf": 'variable "p" {}\noutput "o" {\n  value = file(var.p)\n}',
    });
    const diagnostics = await box.refusal("plan", "app", `--var=p=${box.path("private.txt")}`);
    expect(JSON.stringify(diagnostics)).not.toContain("sesame");
  });

  test.runIf(unix)("a file that cannot be read is not passed over", async () => {
    const box = sandbox({ "main.tf": PAIRS });
    symlinkSync("terraform.tfvars", box.path("terraform.tfvars"));
    expect((await box.refusal("plan"))[0].summary).toBe("Cannot read terraform.tfvars");
  });
});

describe("state", () => {
  const real = readFileSync(join(root, "tests/conformance/imports/aws-web-create/terraform.tfstate"), "utf8");

  test("only --state-out writes any, and the next run starts from it", async () => {
    const box = sandbox({ "main.tf": PAIRS });
    await box.text("apply");
    expect(box.list()).toEqual(["main.tf"]);
    await box.text("apply", "--state-out=s.json");
    expect(await box.text("apply", "--state=s.json", "--state-out=s.json", "--var=n=2")).toContain(
      "2 added, 0 changed",
    );
    expect(await box.text("apply", "--state=s.json", "--destroy")).toContain("4 destroyed");
    expect(JSON.parse(box.read("s.json"))).toMatchObject({ version: 4, outputs: { n: { value: 2 } } });
    expect(box.list()).toEqual(["main.tf", "s.json"]);
  });

  test("it is written after a failed apply, and not after a failed plan", async () => {
    const box = sandbox({ "main.tf": PAIRS, "scenario.hcl": 'simulate "acme_vm" {\n  fail {}\n}' });
    expect((await box.run("apply", "--state-out=s.json")).status).toBe(1);
    const written = box.read("s.json");
    expect(JSON.parse(written).resources.flatMap((it) => it.instances.map(() => it.type))).toEqual(["acme_disk"]);
    await box.refusal("apply", "--state-out=s.json", "--var=n=-1");
    expect(box.read("s.json")).toBe(written);
  });

  test.each([
    ["a real state", real],
    ["a real state that mentions the mark", real.replace('"outputs": {', '"outputs": {"simulated": {"value": true},')],
    ["another file", "notes"],
    ["an empty file", ""],
  ])("%s is never overwritten", async (_, contents) => {
    const box = sandbox({ "main.tf": PAIRS, "terraform.tfstate": contents });
    expect((await box.refusal("apply", "--state-out=terraform.tfstate"))[0].summary).toContain("Refusing to overwrite");
    expect(box.read("terraform.tfstate")).toBe(contents);
  });

  test.runIf(unix)("a symbolic link is judged by its target, and stays a link", async () => {
    const box = sandbox({ "main.tf": PAIRS, "real.tfstate": real });
    await box.text("apply", "--state-out=simulated.json");
    symlinkSync("real.tfstate", box.path("to-real"));
    symlinkSync("simulated.json", box.path("to-simulated"));
    await box.refusal("apply", "--state-out=to-real");
    await box.text("apply", "--state-out=to-simulated", "--var=n=2");
    expect(box.read("real.tfstate")).toBe(real);
    expect(JSON.parse(box.read("simulated.json")).outputs.n.value).toBe(2);
    expect(lstatSync(box.path("to-simulated")).isSymbolicLink()).toBe(true);
  });

  test("a place that cannot be written is named", async () => {
    const [error] = await sandbox({ "main.tf": PAIRS }).refusal("apply", "--state-out=absent/s.json");
    expect(error.summary).toBe("Cannot write absent/s.json");
  });
});
