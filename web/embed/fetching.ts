// Fetches a scenario's files from a web server.

import type { Engine } from "../engine/index.ts";
import { contentOf } from "../workbench/workspace/content.ts";
import { type Content, type Files, LESSON_FILE, SCENARIO_FILE } from "../workbench/workspace/workspace.ts";

export const MAIN_FILE = "main.tf";

/** A web server does not list a folder, so these are the names that are tried in the folder of each module. */
const USUAL_FILES = [MAIN_FILE, "variables.tf", "outputs.tf", "locals.tf", "providers.tf", "versions.tf"];
const VARIABLES_FILE = "terraform.tfvars";

/** A scenario can compute its paths, and a mistake in that must not flood the server. */
const MAX_FETCHED_PATHS = 500;

export const SHARE_ADVICE =
  "Write the scenario to one file with planground share --out NAME.planground, and name that in src.";

/** Fetches the files of a folder that have usual names, and everything that they refer to. The folder may hold more. */
export async function fetchFolder(folder: URL, engine: Engine): Promise<Files> {
  const files = new Map<string, Content>();
  const tried = new Set<string>();

  let wanted = [SCENARIO_FILE, LESSON_FILE, VARIABLES_FILE, ...USUAL_FILES];
  while (wanted.length > 0) {
    for (const path of wanted) tried.add(path);
    if (tried.size > MAX_FETCHED_PATHS) {
      throw new Error(`The scenario in ${folder.href} refers to too many files to fetch one by one. ${SHARE_ADVICE}`);
    }

    const contents = await Promise.all(wanted.map((path) => fetchFile(addressOf(path, folder), engine)));
    const found = wanted.flatMap((path, at) => (contents[at] === null ? [] : [[path, contents[at]] as const]));
    if (found.length === 0) break;

    for (const [path, content] of found) {
      refuseFileset(path, content);
      files.set(path, content);
    }
    wanted = (await referredPaths(files, engine)).filter((path) => !tried.has(path));
  }

  if (files.size === 0) {
    const otherNames = `If the files of the folder have other names, they cannot be found. ${SHARE_ADVICE}`;
    throw new Error(`${missingFile(addressOf(MAIN_FILE, folder)).message} ${otherNames}`);
  }
  return files;
}

async function referredPaths(files: Files, engine: Engine): Promise<string[]> {
  const wanted = await engine.wantedPaths(Object.fromEntries(files));
  const subfolders = wanted.folders.filter((folder) => folder !== ".");
  const guesses = subfolders.flatMap((folder) => [...USUAL_FILES, VARIABLES_FILE].map((name) => `${folder}/${name}`));

  // An absolute path names a file on the author's machine.
  return [...new Set([...wanted.files, ...guesses])].filter((path) => !path.startsWith("/"));
}

/** `fileset` would see only the files that happen to have been fetched, and so give a wrong plan without an error. */
function refuseFileset(path: string, content: Content): void {
  if (path.endsWith(".tf") && typeof content === "string" && /^[^#\n]*\bfileset\(/m.test(content)) {
    throw new Error(`${path} calls fileset, but a web server does not list the files of a folder. ${SHARE_ADVICE}`);
  }
}

function addressOf(path: string, folder: URL): URL {
  return new URL(path.split("/").map(encodeURIComponent).join("/"), folder);
}

export async function fetchRequiredFile(address: URL, engine: Engine): Promise<Content> {
  const content = await fetchFile(address, engine);
  if (content === null) throw missingFile(address);
  return content;
}

function missingFile(address: URL): Error {
  return new Error(`There is no file at ${address.href}, or the server denies access to it. Check the src attribute.`);
}

/** Gives null if there is no such file. */
async function fetchFile(address: URL, engine: Engine): Promise<Content | null> {
  const response = await fetch(address).catch(() => {
    const advice =
      "Check the connection, the page's connect-src policy and, on another origin, the server's CORS headers.";
    throw new Error(`${address.href} could not be fetched. ${advice}`);
  });
  // A storage bucket that may not be listed answers 403, so as not to reveal which files exist.
  if (response.status === 404 || response.status === 403) return null;
  if (!response.ok) {
    throw new Error(`${address.href} could not be fetched: the server answered with status ${response.status}.`);
  }

  const content = await contentOf(engine, address.pathname, new Uint8Array(await response.arrayBuffer()));

  // Some documentation sites answer an unknown address with their own HTML page and not with a 404.
  const isPage = typeof content === "string" && /^\s*<!doctype html/i.test(content);
  const mayBePage = /\.(html?|tftpl|tpl|tmpl)$/.test(address.pathname);
  return isPage && !mayBePage ? null : content;
}
