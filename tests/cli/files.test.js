import { lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { root } from "../../web/scripts/shell.js";
import { PAIRS, sandbox } from "./sandbox.js";
import { IMPORT, LITTER, SAVED, SCENARIO, SCENARIO_MS, saveAll } from "./saved.js";

const unix = process.platform !== "win32";

describe("reading", () => {
  test.each(Object.entries(SAVED))("a scenario saved with %s gives the same run", async (_, save) => {
    const saved = Object.entries(saveAll(SCENARIO, save)).map(([name, text]) => [`größe ü/${name}`, text]);
    const box = sandbox(Object.fromEntries(saved));
    expect((await box.json("compare", "größe ü")).variants[0]).toMatchObject({ name: "für", duration_ms: SCENARIO_MS });
    expect(await box.text("apply", "größe ü")).toBe(await sandbox(SCENARIO).text("apply"));
  });

  test.each(Object.entries(SAVED))("a plan and its logs saved with %s give the same import", async (_, save) => {
    for (const log of ["apply.jsonl", "apply.txt"]) {
      const imported = async (files) => {
        const box = sandbox(files);
        await box.text("import", "plan.json", "--log", log, "--out", "out");
        return box.list("out").map((name) => box.read(`out/${name}`));
      };
      expect(await imported(saveAll(IMPORT, save))).toEqual(await imported(IMPORT));
    }
  });

  test("UTF-16 without a byte order mark is refused, with that as the cause", async () => {
    const [error] = await sandbox({ "main.tf": Buffer.from('output "o" { value = 1 }', "utf16le") }).refusal("plan");
    expect(error.detail).toMatch(/^main\.tf .* lacks a byte order mark/);
  });

  test("as in Terraform, only comments may be in a legacy encoding", async () => {
    const legacy = (value) => {
      const text = `# Größe\n/* é */\noutput "o" { // ü\n  value = "${value}"\n}\n`;
      return sandbox({ "main.tf": Buffer.from(text, "latin1") });
    };
    expect(await legacy("plain").text("plan")).toContain('o = "plain"');
    expect((await legacy("# é").refusal("plan"))[0].detail).toBe("Line 4 of main.tf is not UTF-8 or UTF-16 text.");
  });

  test.each(["main.tf", "terraform.tfvars", "scenario.hcl"])(
    "%s with carriage returns alone is not taken for one long comment",
    async (name) => {
      const box = sandbox({ ...SCENARIO, [name]: SCENARIO[name].replaceAll("\n", "\r") });
      expect((await box.refusal("plan"))[0].summary).toBe("Invalid line endings");
    },
  );

  test("litter is ignored, by fileset too", async () => {
    const clean = { "main.tf": `${PAIRS}output "files" {\n  value = fileset(".", "**")\n}\n`, "empty.tf": "" };
    const box = sandbox({ ...clean, ...LITTER, "__MACOSX/a.tf": "{" });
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
