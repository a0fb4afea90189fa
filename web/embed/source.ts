// Finds and loads an embed's scenario, which is given as a link, as files to fetch, or as text inside the element.

import type { Engine, Focus } from "../engine/index.ts";
import { contentOf } from "../workbench/workspace/content.ts";
import { type Content, type Files, SCENARIO_FILE } from "../workbench/workspace/workspace.ts";
import { splitSections } from "./sections.ts";

const MAIN_FILE = "main.tf";

export type Source = { link: string } | { src: string } | { inline: [name: string, text: string][] };

export interface LoadedScenario {
  files: Files;
  focus?: Focus;
  /** The part of the link after its `#`, if the scenario came as a link. */
  fragment?: string;
}

export function sourceOf(element: HTMLElement): Source {
  const [link, src] = ["link", "src"].map((name) => element.getAttribute(name)?.trim());
  if (link) return { link };
  if (src) return { src };

  const textOf = (node: Node): string => node.textContent ?? "";
  const named = [...element.querySelectorAll<HTMLElement>("[data-file]")];
  if (named.length > 0) {
    return { inline: named.flatMap((child) => splitSections(textOf(child), child.dataset.file || MAIN_FILE)) };
  }

  const text = [...element.childNodes]
    .filter((node) => !(node instanceof Comment))
    .map(textOf)
    .join("");

  return { inline: text.trim() === "" ? [] : splitSections(text, MAIN_FILE) };
}

/** If the scenario cannot be loaded, this rejects with a message for the author of the host page. */
export async function load(source: Source, engine: Engine): Promise<LoadedScenario> {
  if ("link" in source) {
    const { files, focus } = await engine.decodeLink(source.link);
    return { files: new Map(Object.entries(files)), focus, fragment: source.link.replace(/^[^#]*#|\s/g, "") };
  }
  if ("src" in source) return fetchScenario(source.src, engine);
  if (source.inline.length > 0) return { files: new Map(source.inline) };
  throw new Error("There is no scenario. Give <plan-ground> a link or src attribute, or write HCL inside it.");
}

/** `src` names several files, a folder, a scenario.hcl, a `.planground` file, or one file of HCL. */
async function fetchScenario(src: string, engine: Engine): Promise<LoadedScenario> {
  const addresses = src.split(/\s+/).map((address) => new URL(address, document.baseURI));
  const [first] = addresses;
  if (addresses.length > 1) {
    const names = namesOf(addresses);
    const contents = await Promise.all(addresses.map((address) => fetchRequiredFile(address, engine)));
    return { files: new Map(contents.map((content, at) => [names[at], content])) };
  }
  if (first.pathname.endsWith("/")) {
    return fetchFolder(first, await fetchFile(new URL(SCENARIO_FILE, first), engine), engine);
  }

  const [name] = namesOf(addresses);
  const content = await fetchRequiredFile(first, engine);
  if (typeof content !== "string") throw new Error(`${first.href} is not a text file.`);
  if (name === SCENARIO_FILE) return fetchFolder(first, content, engine);

  // A `.planground` file contains a link. HCL might mention a link in a comment, but it also has braces.
  if (/(^|#)pg\d+\./m.test(content) && !content.includes("{")) return load({ link: content }, engine);

  const isConfiguration = /\.(tf|tofu)(\.json)?$/.test(name);
  return { files: new Map(splitSections(content.replace(/^\ufeff/, ""), isConfiguration ? name : MAIN_FILE)) };
}

/** A web server does not list the files of a folder, so only main.tf and scenario.hcl are fetched. */
async function fetchFolder(folder: URL, scenario: Content | null, engine: Engine): Promise<LoadedScenario> {
  const files = new Map([[MAIN_FILE, await fetchRequiredFile(new URL(MAIN_FILE, folder), engine)]]);
  return { files: scenario === null ? files : files.set(SCENARIO_FILE, scenario) };
}

/** Gives each file's path, relative to the deepest folder that contains them all. */
function namesOf(addresses: readonly URL[]): string[] {
  const paths = addresses.map(({ pathname }) => pathname.split("/").map(decodeURIComponent));
  let sharedDepth = 0;
  while (paths.every((path) => sharedDepth < path.length - 1 && path[sharedDepth] === paths[0][sharedDepth])) {
    sharedDepth++;
  }
  return paths.map((path) => path.slice(sharedDepth).join("/"));
}

async function fetchRequiredFile(address: URL, engine: Engine): Promise<Content> {
  const content = await fetchFile(address, engine);
  if (content === null) throw new Error(`There is no file at ${address.href}. Check the src attribute.`);
  return content;
}

/** Gives null if there is no such file. */
async function fetchFile(address: URL, engine: Engine): Promise<Content | null> {
  const response = await fetch(address).catch(() => {
    const advice =
      "Check the connection, the page's connect-src policy and, on another origin, the server's CORS headers.";
    throw new Error(`${address.href} could not be fetched. ${advice}`);
  });
  if (response.status === 404) return null;
  if (!response.ok) {
    throw new Error(`${address.href} could not be fetched: the server answered with status ${response.status}.`);
  }

  const content = await contentOf(engine, address.pathname, new Uint8Array(await response.arrayBuffer()));

  // Some documentation sites answer an unknown address with their own HTML page and not with a 404.
  const isPage = typeof content === "string" && /^\s*<!doctype html/i.test(content);
  return isPage && /\.(tf|hcl)$/.test(address.pathname) ? null : content;
}
