// Finds and loads an embed's scenario, which is given as a link, as files to fetch, or as text inside the element.

import type { Engine, Focus } from "../engine/index.ts";
import { type Files, SCENARIO_FILE } from "../workbench/workspace/workspace.ts";
import { fetchFolder, fetchRequiredFile, MAIN_FILE } from "./fetching.ts";
import { splitSections } from "./sections.ts";

export type Source = { link: string } | { src: string } | { inline: [name: string, text: string][] };

export interface LoadedScenario {
  files: Files;
  focus?: Focus;
  /** The part of the link after its `#`, if the scenario came as a link. */
  fragment?: string;
  /** Whether the files were looked for by name in a folder, which may hold others. */
  isGuessed?: boolean;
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

  const [name] = namesOf(addresses);
  if (name === "" || name === SCENARIO_FILE) {
    // A folder need not have a scenario.hcl, but one that is named must be there.
    if (name) await fetchRequiredFile(first, engine);
    return { files: await fetchFolder(new URL(".", first), engine), isGuessed: true };
  }

  const content = await fetchRequiredFile(first, engine);
  if (typeof content !== "string") throw new Error(`${first.href} is not a text file.`);

  // A `.planground` file contains a link. HCL might mention a link in a comment, but it also has braces.
  if (/(^|#)pg\d+\./m.test(content) && !content.includes("{")) return load({ link: content }, engine);

  const isConfiguration = /\.(tf|tofu)(\.json)?$/.test(name);
  return { files: new Map(splitSections(content.replace(/^\ufeff/, ""), isConfiguration ? name : MAIN_FILE)) };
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
