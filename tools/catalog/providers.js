// The providers that the catalog covers, and how each is configured so that it plans with no cloud.

import { Failure } from "../../web/scripts/shell.js";

/**
 * @typedef {object} Release
 * @property {string} name
 * @property {string} source The address in `required_providers`.
 * @property {string} version
 * @property {string} license
 * @property {(stub: import("./stub.js").Stub, names: string[]) => Record<string, unknown>} [settings]
 *   The `provider` block, given the names of its arguments. Every credential in it is fake.
 */

export const TERRAFORM_VERSION = "1.15.5";

export const FAKE_GUID = "00000000-0000-0000-0000-000000000001";

/**
 * The settings that a resource may take from its provider. No type has these values as its own default, so a planned
 * value that equals one of them has been inherited.
 * @type {Record<string, Record<string, string>>}
 */
export const INHERITED = {
  aws: { region: "ap-south-2" },
  google: { project: "probe-project", region: "europe-west9", zone: "europe-west9-b" },
};

/** @param {import("./stub.js").Stub} stub */
const azureSignIn = (stub) => ({
  metadata_host: stub.secureHost,
  tenant_id: FAKE_GUID,
  client_id: FAKE_GUID,
  client_secret: "fake",
  use_cli: false,
  use_msi: false,
  use_oidc: false,
});

/** @type {(name: string, version: string, settings?: Release["settings"]) => Release} */
const hashicorp = (name, version, settings) => ({
  name,
  source: `hashicorp/${name}`,
  version,
  license: "MPL-2.0",
  settings,
});

/** @type {Release[]} */
export const RELEASES = [
  hashicorp("aws", "6.46.0", () => ({
    ...INHERITED.aws,
    access_key: "fake",
    secret_key: "fake",
    max_retries: 1,
    skip_credentials_validation: true,
    skip_metadata_api_check: "true",
    skip_requesting_account_id: true,
  })),
  hashicorp("azuread", "3.8.0", azureSignIn),
  hashicorp("azurerm", "4.74.0", (stub) => ({
    ...azureSignIn(stub),
    subscription_id: FAKE_GUID,
    resource_provider_registrations: "none",
    features: [{}],
  })),
  {
    name: "github",
    source: "integrations/github",
    version: "5.45.0",
    license: "MIT",
    settings: (stub) => ({ base_url: `http://${stub.host}/` }),
  },
  hashicorp("google", "7.33.0", (stub, names) => ({
    ...Object.fromEntries(
      names.filter((name) => name.endsWith("_custom_endpoint")).map((name) => [name, `http://${stub.host}/v1/`]),
    ),
    ...INHERITED.google,
    access_token: "fake",
    // Without a domain of its own, the provider asks Google who is signed in.
    universe_domain: "localhost",
  })),
  hashicorp("helm", "3.1.2"),
  hashicorp("kubernetes", "3.1.0", (stub) => ({ host: `http://${stub.host}` })),
  hashicorp("local", "2.9.0"),
  hashicorp("random", "3.9.0"),
  hashicorp("time", "0.14.0"),
  hashicorp("tls", "4.3.0"),
];

/**
 * The releases of these providers, or all of them if none is named.
 * @param {string[]} names
 */
export function releasesNamed(names) {
  const known = RELEASES.map((release) => release.name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Failure(`There is no provider "${unknown}". The providers are: ${known.join(", ")}.`);
  return RELEASES.filter((release) => names.length === 0 || names.includes(release.name));
}
