// The pages are written for GitHub. This makes VitePress read them in the same way.

import { existsSync } from "node:fs";
import { posix } from "node:path";
import type { MarkdownRenderer } from "vitepress";

export function headingId(heading: string): string {
  return heading
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");
}

/** The path in the repository that a link leads to, unless it stays within docs/ or names another site. */
export function repositoryPath(href: string): string | undefined {
  return href.startsWith("../") ? posix.join("docs", href).replace(/\/$/, "") : undefined;
}

/** Where GitHub shows the commit that is being built. Only its workflows know. */
function repositoryAddress(): string | undefined {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name, GITHUB_SHA: commit } = process.env;
  return server && name && commit ? `${server}/${name}/tree/${commit}` : undefined;
}

export function asOnGitHub(markdown: MarkdownRenderer): void {
  markdown.core.ruler.push("as-on-github", ({ tokens, env }) => {
    for (const inline of tokens.map((token) => token.children ?? [])) {
      inline.forEach((token, at) => {
        // Vue would evaluate {{ … }}.
        if (token.type === "code_inline") token.attrSet("v-pre", "");
        const path = token.type === "link_open" && repositoryPath(token.attrGet("href") ?? "");
        if (!path) return;
        if (!existsSync(path.replace(/#.*/, "")))
          throw new Error(`${env.relativePath} links to ${path}, which is gone.`);
        const repository = repositoryAddress();
        const close = inline.find((other, index) => index > at && other.type === "link_close");
        if (repository) token.attrSet("href", `${repository}/${path}`);
        else for (const tag of [token, close]) Object.assign(tag ?? {}, { type: "text", content: "" });
      });
    }
  });
}
