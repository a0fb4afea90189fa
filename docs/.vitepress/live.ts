// A paragraph that is only a link to a scenario's folder becomes that scenario, running. On GitHub it stays a link.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { MarkdownRenderer } from "vitepress";
import type * as Api from "../../web/package/index.js";
import { repositoryPath } from "./github.ts";

const COLLECTIONS = ["web/examples", "web/lessons"];

function filesUnder(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  return paths.filter((path) => statSync(`${folder}/${path}`).isFile());
}

/** The link of every scenario, by its folder. They are made up front because Markdown is rendered synchronously. */
async function scenarioLinks(): Promise<Map<string, string>> {
  const { encodeLink }: typeof Api = await import(pathToFileURL(resolve("dist/node/index.js")).href);
  const links = new Map<string, string>();
  const all = COLLECTIONS.flatMap((collection) => filesUnder(collection).map((path) => `${collection}/${path}`));
  for (const folder of all.filter((path) => path.endsWith("/scenario.hcl")).map(posix.dirname)) {
    const paths = filesUnder(folder).filter((path) => /\.(tf|tofu|tfvars|tftpl|hcl)$/.test(path));
    links.set(folder, await encodeLink(Object.fromEntries(paths.map((it) => [it, readFileSync(`${folder}/${it}`)]))));
  }
  return links;
}

export async function liveScenarios(): Promise<(markdown: MarkdownRenderer) => void> {
  const links = await scenarioLinks();
  return (markdown) => {
    markdown.core.ruler.push("live-scenarios", ({ tokens }) => {
      tokens.forEach((token, at) => {
        const [open, ...rest] = token.children ?? [];
        const isAlone =
          open?.type === "link_open" && rest.findIndex((it) => it.type === "link_close") === rest.length - 1;
        const link = isAlone && links.get(repositoryPath(open.attrGet("href") ?? "") ?? "");
        // The paragraphs of a tight list are hidden.
        if (!link || tokens[at - 1].type !== "paragraph_open" || tokens[at - 1].hidden) return;
        const element = `<plan-ground link="${link}" theme="page" autoplay></plan-ground>`;
        Object.assign(tokens[at - 1], { type: "html_block", content: `<figure class="live">${element}<figcaption>` });
        token.children = rest.slice(0, -1);
        Object.assign(tokens[at + 1], { type: "html_block", content: "</figcaption></figure>\n" });
      });
    });
  };
}
