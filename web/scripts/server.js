// A static file server for the built site, on the loopback address only.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, sep } from "node:path";

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".css": "text/css; charset=utf-8",
  ".gif": "image/gif",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

/**
 * The file that a request names, if it lies within the folder.
 * @param {string} folder
 * @param {string} base
 * @param {string} url
 */
async function find(folder, base, url) {
  const path = decodeURIComponent(new URL(url, "http://localhost").pathname);
  const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
  if (!path.startsWith(base) || !file.startsWith(folder + sep)) return undefined;
  return { body: await readFile(file), type: CONTENT_TYPES[extname(file)] ?? "text/plain; charset=utf-8" };
}

/**
 * @param {string} folder an absolute path
 * @param {{ port?: number, base?: string }} options port 0 is any free one; `base` starts and ends with a slash
 */
export async function serve(folder, { port = 0, base = "/" } = {}) {
  const server = createServer(async (request, response) => {
    const found = await find(folder, base, request.url ?? "/").catch(() => undefined);
    response.writeHead(found ? 200 : 404, {
      "content-type": found?.type ?? "text/plain; charset=utf-8",
      "cache-control": "no-cache",
      // Pages on other origins load embed.js, the worker and the wasm.
      "access-control-allow-origin": "*",
    });
    response.end(found?.body ?? "Not found\n");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { server, port: /** @type {import("node:net").AddressInfo} */ (server.address()).port };
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}
