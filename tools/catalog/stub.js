// Stands in for every cloud endpoint, on loopback. It answers the few requests that a provider needs in order to start
// or to plan, and refuses all others.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { FAKE_GUID } from "./providers.js";

/**
 * @typedef {object} Stub
 * @property {string} host
 * @property {string} secureHost Azure's providers insist on TLS.
 * @property {Record<string, string>} environment All that a provider is given, so that it finds no real credentials.
 */

/** @type {Record<string, object | undefined>} */
const AWS_ANSWERS = {
  DescribeTable: { Table: { TableName: "one", TableStatus: "ACTIVE" } },
  ValidateStateMachineDefinition: { result: "OK" },
};

/** @param {string} scratch A folder for the certificate, which is also where the providers run. */
export async function startStub(scratch) {
  const [key, certificate] = [join(scratch, "stub.key"), join(scratch, "stub.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=stub -addext subjectAltName=IP:127.0.0.1".split(" ");
  execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "ignore" });

  const host = await listen(http.createServer(respond));
  const secureHost = await listen(
    https.createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, respond),
  );

  // The Helm provider reads a release's chart while it plans.
  for (const name of ["one", "two"]) {
    mkdirSync(join(scratch, name));
    writeFileSync(join(scratch, name, "Chart.yaml"), `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`);
  }

  const environment = {
    HOME: scratch,
    TMPDIR: scratch,
    SSL_CERT_FILE: certificate,
    CHECKPOINT_DISABLE: "1",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL: `http://${host}`,
    GCE_METADATA_HOST: host,
    ARM_PROVIDER_ENHANCED_VALIDATION: "false",
  };
  return { host, secureHost, environment };
}

/** @param {http.Server} server */
async function listen(server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/** @type {http.RequestListener} */
function respond(request, response) {
  request.resume().on("end", () => {
    const body = answer(request);
    response.writeHead(body ? 200 : 400, { "Content-Type": "application/json" });
    response.end(JSON.stringify(body ?? { error: { code: 400, message: "The stub has no API." } }));
  });
}

/** @param {http.IncomingMessage} request */
function answer({ url = "", headers }) {
  const here = `https://${headers.host}`;
  if (url.startsWith("/metadata/endpoints")) {
    return {
      name: "Stub",
      resourceManager: here,
      microsoftGraphResourceId: here,
      graph: here,
      authentication: { loginEndpoint: here, audiences: [here], tenant: "common", identityProvider: "AAD" },
      suffixes: { storage: "localhost", keyVaultDns: "localhost" },
    };
  }
  if (url.endsWith("/token")) {
    const claims = Buffer.from(JSON.stringify({ oid: FAKE_GUID, tid: FAKE_GUID, appid: FAKE_GUID }));
    return { access_token: `e30.${claims.toString("base64url")}.fake`, token_type: "Bearer", expires_in: 86400 };
  }
  if (/\/serverFarms\//i.test(url))
    return { kind: "app", sku: { name: "EP1", tier: "ElasticPremium" }, properties: {} };
  return AWS_ANSWERS[String(headers["x-amz-target"]).split(".")[1]];
}
