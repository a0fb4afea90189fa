import type { Collection, CollectionEntry } from "./extension";
import { readFolders } from "./folders";

/** From the simplest to the biggest. The page opens on the first; any folder not named here comes last. */
const ORDER = ["etcd", "load-balancer", "rate-limit", "slow-host", "growing-count", "aws-web-stack", "fleet"];

const sources = import.meta.glob<string>("../examples/*/**", { query: "?raw", import: "default", eager: true });

const rank = ({ name }: CollectionEntry): number => (ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length);

/** Every folder of web/examples. */
export const examples: Collection = {
  id: "examples",
  label: "Examples",
  entries: readFolders(sources, "../examples/").sort((a, b) => rank(a) - rank(b)),
};
