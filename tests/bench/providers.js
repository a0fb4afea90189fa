// Times plans of real resource types: beside Terraform with the real provider, and beside invented types.

import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Plugin } from "../../tools/catalog/plugin.js";
import { releasesNamed } from "../../tools/catalog/providers.js";
import { offline, readSchema, terraformIn } from "../../tools/catalog/sandbox.js";
import { executableName, root } from "../../web/scripts/shell.js";
import { targetFolder } from "../../web/scripts/toolchain.js";
import { measure, median } from "./native.js";
import { writeFiles } from "./shapes.js";

const INSTANCES = 10_000;
const [RUNS, SLOW_RUNS] = [15, 3];

const binary = join(targetFolder(), "release", executableName("planground"));
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const milliseconds = (seconds) => `${Math.round(seconds * 1000)} ms`;

/** The same machines and records, as real types or as invented ones with the same durations. */
const fleet = (prefix) => ({
  "main.tf": `variable "image" {
  default = "new"
}

resource "${prefix}_instance" "web" {
  count         = ${INSTANCES / 2}
  ami           = var.image
  instance_type = "t3.micro"
  tags          = { Name = "web-\${count.index}" }

  root_block_device {
    volume_size = 20
  }
}

resource "${prefix}_route53_record" "web" {
  count   = ${INSTANCES / 2}
  zone_id = "Z1"
  name    = "web-\${count.index}"
  type    = "A"
  ttl     = 60
  records = [${prefix}_instance.web[count.index].private_ip]
}
`,
});

// Throttling is turned off, so that both kinds of type make the same run.
const SAME_CLOUD = 'simulate "*" {\n  latency = "1s"\n  rate_limit = null\n  locks_on = null\n  unique = null\n}\n';
const REPLACED =
  'before {\n  variables = { image = "old" }\n}\n\nsimulate "acme_*" {\n  forces_replacement = ["ami"]\n}\n';

await offline(async (stub) => {
  const scratch = mkdtempSync(join(tmpdir(), "planground-bench-"));
  const time = (command, files) =>
    measure([binary, ...command], writeFiles(mkdtempSync(join(scratch, "shape-")), files), RUNS).seconds;
  try {
    printRow("plan", "planground", "compared with", "ratio");
    printRow("---", "---", "---", "---");

    const example = join(root, "web/examples/aws-web-stack");
    const own = measure([binary, "plan", "--isolated"], example, RUNS).seconds;
    const peer = await timeTerraform(example, join(scratch, "terraform"), stub);
    printRow(
      "the AWS example",
      milliseconds(own),
      `Terraform: ${milliseconds(peer)}`,
      `${Math.round(peer / own)}× faster`,
    );

    for (const [name, scenario] of [
      ["created", SAME_CLOUD],
      ["replaced", SAME_CLOUD + REPLACED],
    ]) {
      const [real, invented] = ["aws", "acme"].map((prefix) =>
        time(["compare", "--json"], { ...fleet(prefix), "scenario.hcl": scenario }),
      );
      const ratio = `${(real / invented).toFixed(2)}× the time`;
      printRow(
        `${INSTANCES} instances ${name}`,
        milliseconds(real),
        `invented types: ${milliseconds(invented)}`,
        ratio,
      );
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
});

async function timeTerraform(example, folder, stub) {
  const [release] = releasesNamed(["aws"]);
  const { settings } = new Plugin(release, await readSchema(release, stub), stub);
  const terraform = terraformIn(release, stub, folder);
  cpSync(example, folder, { recursive: true });
  // The example names its provider itself.
  rmSync(join(folder, "versions.tf.json"));
  writeFileSync(join(folder, "override.tf.json"), JSON.stringify({ provider: { aws: settings } }));

  await terraform("get");

  // No cloud is there to answer these two data sources. Constants take their place, which only saves Terraform time.
  const main = join(folder, "main.tf");
  const withoutCloud = readFileSync(main, "utf8")
    .replace(/^data "aws_(ami|availability_zones)".*?^}$/gms, "")
    .replaceAll("data.aws_ami.linux.id", '"ami-1"')
    .replaceAll("data.aws_availability_zones.available.names", '["eu-west-1a", "eu-west-1b", "eu-west-1c"]');
  writeFileSync(main, withoutCloud);

  const times = [];
  for (let run = 0; run < SLOW_RUNS; run++) {
    const started = performance.now();
    const { hasFailed, stderr } = await terraform("plan", "-input=false", "-no-color");
    if (hasFailed) throw new Error(`Terraform failed:\n${stderr}`);
    times.push((performance.now() - started) / 1000);
  }
  return median(times);
}
