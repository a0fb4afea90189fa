// Turns the folders that are built into the page, of examples or of lessons, into entries of a menu.

import { SCENARIO_FILE } from "../workbench/workspace/workspace";
import type { CollectionEntry } from "./extension";

/** Groups the files that a glob found under `root` by folder. The comment that opens a scenario.hcl is its summary. */
export function readFolders(sources: Record<string, string>, root: string): CollectionEntry[] {
  const folders = new Map<string, Map<string, string>>();
  for (const [source, text] of Object.entries(sources)) {
    const [name, ...path] = source.replace(root, "").split("/");
    folders.set(name, (folders.get(name) ?? new Map()).set(path.join("/"), text));
  }

  return [...folders].map(([name, files]) => {
    const scenario = files.get(SCENARIO_FILE) ?? "";
    const comment = /^(?:#.*\r?\n)*/.exec(scenario)?.[0] ?? "";
    const summary = comment.replace(/^#/gm, "").replace(/\s+/g, " ").trim();
    return { name, title: /^title\s*=\s*"(.*)"/m.exec(scenario)?.[1] ?? name, summary, files };
  });
}
