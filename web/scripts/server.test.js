import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { serve } from "./server.js";

const folder = mkdtempSync(join(tmpdir(), "planground-"));
mkdirSync(join(folder, "site"));
for (const path of ["site/index.html", "site/engine.wasm", "site-private.txt"]) writeFileSync(join(folder, path), path);
const { server, port } = await serve(join(folder, "site"), { base: "/größe/" });
const BASE = encodeURI("/größe/");

afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

/** Unlike `fetch`, this sends the path exactly as it is written. */
async function request(path, headers = {}) {
  const response = await new Promise((resolve, reject) =>
    get({ host: "127.0.0.1", port, path, headers }, resolve).on("error", reject),
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("it listens on the loopback address only", () => {
  expect(server.address().address).toBe("127.0.0.1");
});

test("it serves the folder below the base, to any origin, with the type that streaming wasm needs", async () => {
  expect(await request(`${BASE}?panels=graph`)).toMatchObject({ status: 200, body: "site/index.html" });
  expect((await request(`${BASE}engine.wasm`)).headers).toMatchObject({
    "content-type": "application/wasm",
    "access-control-allow-origin": "*",
    "cache-control": "no-cache",
  });
});

test.each([
  "/index.html",
  `${BASE}missing.js`,
  `${BASE}../site-private.txt`,
  `${BASE}%2e%2e/site-private.txt`,
  `${BASE}..%2fsite-private.txt`,
  `${BASE}%00`,
  `${BASE}%zz`,
])("%s is not found", async (path) => {
  expect(await request(path)).toMatchObject({ status: 404, body: "Not found\n" });
});

test("an impossible range does not stop the server", async () => {
  expect(await request(BASE, { range: "bytes=5-2" })).toMatchObject({ status: 200, body: "site/index.html" });
});
