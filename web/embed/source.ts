/** Where an embed's scenario comes from: a link, files to fetch, or text inside the element. */

import type { Engine, Focus } from "../engine/index.ts";
import { contentOf } from "../workbench/workspace/content.ts";
import { type Content, type Files, SCENARIO_FILE } from "../workbench/workspace/workspace.ts";
import { splitSections } from "./sections.ts";

const MAIN_FILE = "main.tf";

export type Source = { link: string } | { src: string } | { inline: [name: string, text: string][] };

export interface Loaded {
  files: Files;
  focus?: Focus;
  /** The fragment that it came as, if it came as a link. */
  fragment?: string;
}

export function sourceOf(element: HTMLElement): Source {
  const [link, src] = ["link", "src"].map((name) => element.getAttribute(name)?.trim());
  if (link) return { link };
  if (src) return { src };
  const textOf = (node: Node): string => node.textContent ?? "";
  const named = [...element.querySelectorAll<HTMLElement>("[data-file]")];
  if (named.length > 0)
    return { inline: named.flatMap((child) => splitSections(textOf(child), child.dataset.file || MAIN_FILE)) };
  const text = [...element.childNodes]
    .filter((node) => !(node instanceof Comment))
    .map(textOf)
    .join("");
  return { inline: text.trim() === "" ? [] : splitSections(text, MAIN_FILE) };
}

/** Rejects with a message for the page's author. */
export async function load(source: Source, engine: Engine): Promise<Loaded> {
  if ("link" in source) {
    const { files, focus } = await engine.decodeLink(source.link);
    return { files: new Map(Object.entries(files)), focus, fragment: source.link.replace(/^[^#]*#|\s/g, "") };
  }
  if ("src" in source) return fetchScenario(source.src, engine);
  if (source.inline.length > 0) return { files: new Map(source.inline) };
  throw new Error("There is no scenario. Give <plan-ground> a link or src attribute, or write HCL inside it.");
}

async function fetchScenario(src: string, engine: Engine): Promise<Loaded> {
  const addresses = src.split(/\s+/).map((address) => new URL(address, document.baseURI));
  const [first] = addresses;
  if (addresses.length > 1) {
    const names = namesOf(addresses);
    const contents = await Promise.all(addresses.map((address) => fetchNeeded(address, engine)));
    return { files: new Map(contents.map((content, at) => [names[at], content])) };
  }
  if (first.pathname.endsWith("/"))
    return fetchFolder(first, await fetchFile(new URL(SCENARIO_FILE, first), engine), engine);

  const [name] = namesOf(addresses);
  const content = await fetchNeeded(first, engine);
  if (typeof content !== "string") throw new Error(`${first.href} is not a text file.`);
  if (name === SCENARIO_FILE) return fetchFolder(first, content, engine);
  // A scenario file holds a link. HCL may mention one in a comment, but has braces too.
  if (/(^|#)pg\d+\./m.test(content) && !content.includes("{")) return load({ link: content }, engine);
  const isConfiguration = /\.(tf|tofu)(\.json)?$/.test(name);
  return { files: new Map(splitSections(content.replace(/^\ufeff/, ""), isConfiguration ? name : MAIN_FILE)) };
}

/** A server does not list a folder, so only its two usual files are fetched. */
async function fetchFolder(folder: URL, scenario: Content | null, engine: Engine): Promise<Loaded> {
  const files = new Map([[MAIN_FILE, await fetchNeeded(new URL(MAIN_FILE, folder), engine)]]);
  return { files: scenario === null ? files : files.set(SCENARIO_FILE, scenario) };
}

/** Each file's path from the deepest folder that holds them all. */
function namesOf(addresses: readonly URL[]): string[] {
  const paths = addresses.map(({ pathname }) => pathname.split("/").map(decodeURIComponent));
  let shared = 0;
  while (paths.every((path) => shared < path.length - 1 && path[shared] === paths[0][shared])) shared++;
  return paths.map((path) => path.slice(shared).join("/"));
}

async function fetchNeeded(address: URL, engine: Engine): Promise<Content> {
  const content = await fetchFile(address, engine);
  if (content === null) throw new Error(`There is no file at ${address.href}. Check the src attribute.`);
  return content;
}

/** Null if there is no such file. */
async function fetchFile(address: URL, engine: Engine): Promise<Content | null> {
  const response = await fetch(address).catch(() => {
    const advice =
      "Check the connection, the page's connect-src policy and, on another origin, the server's CORS headers.";
    throw new Error(`${address.href} could not be fetched. ${advice}`);
  });
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`${address.href} answered ${response.status}.`);
  const content = await contentOf(engine, address.pathname, new Uint8Array(await response.arrayBuffer()));

  // Documentation sites answer an unknown address with their own page.
  const isPage = typeof content === "string" && /^\s*<!doctype html/i.test(content);
  return isPage && /\.(tf|hcl)$/.test(address.pathname) ? null : content;
}
