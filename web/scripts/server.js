// A static file server for the built site, on the loopback address only.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, posix, sep } from "node:path";
import { Failure, root } from "./shell.js";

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

/** For `parseArgs`. `planground share` writes links to the default port unless it is given `--base`. */
export const SERVING_OPTIONS = /** @type {const} */ ({
  port: { type: "string", default: "4173" },
  base: { type: "string", default: "/" },
});

/** @param {string} base as it was typed */
export function basePath(base) {
  return posix.join("/", base, "/");
}

/** @param {string} port as it was typed */
export function portNumber(port) {
  if (/^\d+$/.test(port) && Number(port) <= 65535) return Number(port);
  throw new Failure(`--port takes a number up to 65535, not "${port}".`);
}

/**
 * Serves a built folder until the process is stopped, and says where.
 * @param {string} folder from the top of the checkout or package
 * @param {{ port: string, base: string }} flags
 */
export async function serveForUser(folder, flags, page = "") {
  const wanted = { port: portNumber(flags.port), base: basePath(flags.base) };
  if (!existsSync(join(root, folder))) throw new Failure(`There is no ${folder}/ to serve. Run npm run build first.`);
  const { port } = await serve(join(root, folder), wanted).catch((error) => {
    throw new Failure(`Cannot serve on port ${flags.port} (${error.code}). Choose another, as with --port 8080.`);
  });
  console.log(`\nplanground is at http://localhost:${port}${wanted.base}${page} (Ctrl+C stops it)`);
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}
