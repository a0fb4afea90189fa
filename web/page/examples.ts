import type { Collection, CollectionEntry } from "./extension";
import { SCENARIO_FILE } from "./workspace/workspace";

/** From the simplest to the biggest. The page opens on the first; any folder not named here comes last. */
const ORDER = ["etcd", "load-balancer", "rate-limit", "slow-host", "growing-count", "aws-web-stack", "fleet"];

const sources = import.meta.glob<string>("../examples/*/**", { query: "?raw", import: "default", eager: true });

/** Every folder of web/examples. The comment that opens its scenario.hcl is its summary. */
export const examples: Collection = { id: "examples", label: "Examples", entries: readExamples() };

function readExamples(): CollectionEntry[] {
  const folders = new Map(ORDER.map((name) => [name, new Map<string, string>()]));
  for (const [source, text] of Object.entries(sources)) {
    const [name, ...path] = source.replace("../examples/", "").split("/");
    folders.set(name, (folders.get(name) ?? new Map()).set(path.join("/"), text));
  }
  return [...folders].map(([name, files]) => {
    const scenario = files.get(SCENARIO_FILE) ?? "";
    const comment = /^(?:#.*\r?\n)*/.exec(scenario)?.[0] ?? "";
    const summary = comment.replace(/^#/gm, "").replace(/\s+/g, " ").trim();
    return { name, title: /^title\s*=\s*"(.*)"/m.exec(scenario)?.[1] ?? name, summary, files };
  });
}
