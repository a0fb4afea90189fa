// Installs the providers, and runs the tool again where they cannot reach any network.

import { execFile, execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { Failure, findProgram, root, run } from "../../web/scripts/shell.js";
import { RELEASES, TERRAFORM_VERSION } from "./providers.js";
import { startStub } from "./stub.js";

/** The providers take 2 GB, so they are kept between runs, as are their schemas and answers. */
export const cache = process.env.PLANGROUND_CATALOG_CACHE ?? join(root, "target/catalog");
const prefix = join(cache, "conda");
const plugins = join(prefix, "plugins");

/** @param {ReturnType<typeof networkInterfaces>} interfaces */
export function hasOnlyLoopback(interfaces = networkInterfaces()) {
  return Object.values(interfaces).every((addresses) => addresses?.every((address) => address.internal));
}

/**
 * Calls `body` in a network namespace that has nothing but loopback. To get there, this script starts itself again.
 * @param {(stub: import("./stub.js").Stub) => Promise<void>} body
 */
export async function offline(body) {
  if (!process.env.PLANGROUND_CATALOG_OFFLINE) {
    install();
    process.exitCode = restartInNamespace();
    return;
  }
  if (!hasOnlyLoopback()) throw new Failure("No provider was started, because a network can be reached from here.");

  const scratch = mkdtempSync(join(tmpdir(), "planground-catalog-"));
  try {
    await body(await startStub(scratch));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function install() {
  if (RELEASES.every((release) => existsSync(packageFolder(release)))) return;
  if (!findProgram("micromamba")) throw new Failure("Install micromamba, which gets the providers from conda-forge.");

  rmSync(prefix, { recursive: true, force: true });
  const packages = RELEASES.map(({ name, version }) => `terraform-provider-${name}=${version}`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  run("micromamba", ["create", "--yes", "--prefix", prefix, ...channel, `terraform=${TERRAFORM_VERSION}`, ...packages]);
}

function restartInNamespace() {
  if (!findProgram("unshare") || !findProgram("ip")) {
    throw new Failure("The providers are isolated with Linux's unshare and ip. Install util-linux and iproute2.");
  }
  const namespace = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const script = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...process.argv];
  const env = { ...process.env, PLANGROUND_CATALOG_OFFLINE: "1" };
  return spawnSync("unshare", [...namespace, ...script], { stdio: "inherit", env }).status ?? 1;
}

/**
 * conda-forge installs every provider in the hashicorp namespace, whoever publishes it.
 * @param {import("./providers.js").Release} release
 */
function packageFolder({ name, version }) {
  return join(plugins, "registry.terraform.io/hashicorp", name, version);
}

/** @param {import("./providers.js").Release} release */
export function providerProgram(release) {
  const platform = join(packageFolder(release), readdirSync(packageFolder(release))[0]);
  return join(platform, `terraform-provider-${release.name}_v${release.version}`);
}

/**
 * Initializes a root module that requires the provider, and gives a function that runs Terraform in it.
 * @param {import("./providers.js").Release} release
 * @param {import("./stub.js").Stub} stub
 * @param {string} folder
 */
export function terraformIn(release, stub, folder) {
  mkdirSync(folder, { recursive: true });
  const required_providers = { [release.name]: { source: `hashicorp/${release.name}` } };
  writeFileSync(join(folder, "versions.tf.json"), JSON.stringify({ terraform: { required_providers } }));

  const program = join(prefix, "bin/terraform");
  const options = { cwd: folder, env: stub.environment, maxBuffer: 1 << 30 };
  execFileSync(program, ["init", `-plugin-dir=${plugins}`], options);

  // The stub runs in this process, so it could not answer while a synchronous call waited.
  /** @type {(...args: string[]) => Promise<{ hasFailed: boolean, stdout: string, stderr: string }>} */
  return (...args) =>
    new Promise((resolve) => {
      execFile(program, args, options, (error, stdout, stderr) =>
        resolve({ hasFailed: Boolean(error), stdout, stderr }),
      );
    });
}

/**
 * The provider's part of `terraform providers schema -json`.
 * @param {import("./providers.js").Release} release
 * @param {import("./stub.js").Stub} stub
 * @returns {Promise<import("./schema.js").ProviderSchema>}
 */
export async function readSchema(release, stub) {
  const folder = join(cache, `${release.name}-${release.version}`);
  const file = join(folder, "schema.json");
  if (!existsSync(file)) {
    const done = await terraformIn(release, stub, folder)("providers", "schema", "-json");
    if (done.hasFailed) throw new Failure(`Terraform could not read the schema of ${release.name}:\n${done.stderr}`);
    writeFileSync(file, done.stdout);
  }
  return Object.values(JSON.parse(readFileSync(file, "utf8")).provider_schemas)[0];
}
