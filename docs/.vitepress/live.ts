// Connects the pages to the playground. On GitHub, the links that this changes stay links to a scenario's folder.

import { readdirSync } from "node:fs";
import type { MarkdownRenderer } from "vitepress";
import { codeExamples } from "./code-examples.ts";
import { repositoryPath } from "./github.ts";
import { filesIn, fragmentOf } from "./scenario-files.js";

type Plugin = (markdown: MarkdownRenderer) => void;

const COLLECTIONS = ["web/examples", "web/lessons"];

/** The playground's address for one of its own examples or lessons, if the text names the folder of one. */
function routeIn(text: string): string | undefined {
  return /\bweb(\/(examples|lessons)\/[\w-]+)/.exec(text)?.[1];
}

/** A paragraph that is only a link to a scenario's folder becomes that scenario, running. */
export async function liveScenarios(): Promise<Plugin> {
  // Links are made up front, because Markdown is rendered synchronously.
  const links = new Map<string, string>();
  for (const folder of COLLECTIONS.flatMap((parent) => readdirSync(parent).map((name) => `${parent}/${name}`))) {
    // A lesson is shown here for its run, and an example keeps its captions.
    const files = filesIn(folder);
    if (folder.startsWith("web/lessons/")) delete files["lesson.md"];
    links.set(folder, await fragmentOf(files));
  }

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

/**
 * Any other link to a scenario's folder opens it in the playground. So does a link under each block of HCL, and under
 * each command that runs such a folder.
 */
export async function playgroundLinks(): Promise<Plugin> {
  const links = new Map<string, string>();
  for (const { page, code, files } of codeExamples()) links.set(`${page}\n${code}`, await fragmentOf(files));

  // The playground is not one of VitePress's pages, and the router leaves a link alone only if it has a target.
  const opening = (fragment: string): string => `<a href="../#${fragment}" target="_blank">`;

  return (markdown) => {
    markdown.core.ruler.push("playground-links", (state) => {
      for (const token of state.tokens.flatMap(({ children }) => children ?? [])) {
        const path = token.type === "link_open" && repositoryPath(token.attrGet("href") ?? "");
        const route = path && routeIn(path);
        if (route && path === `web${route}`) Object.assign(token, { type: "html_inline", content: opening(route) });
      }

      state.tokens = state.tokens.flatMap((token) => {
        if (token.type !== "fence") return token;
        const fragment = links.get(`${state.env.relativePath}\n${token.content}`) ?? routeIn(token.content);
        if (!fragment) return token;

        const link = new state.Token("html_block", "", 0);
        link.content = `<p class="open-example">${opening(fragment)}Open in the playground</a></p>\n`;
        return [token, link];
      });
    });
  };
}
