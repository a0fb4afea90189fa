// The documentation site. `npm run docs` builds it into dist/pages/docs/, below the playground.

import { defineConfig } from "vitepress";
import { asOnGitHub, headingId } from "./github.ts";
import { liveScenarios } from "./live.ts";
import { sidebar } from "./sidebar.ts";

const site = process.env.PLANGROUND_SITE_PATH ?? "/";
const live = await liveScenarios();

export default defineConfig({
  title: "planground",
  description: "See what Terraform will do, in what order, how long it takes and why.",
  base: `${site}docs/`,
  outDir: "../dist/pages/docs",
  cacheDir: "../node_modules/.cache/vitepress",
  head: [["script", { type: "module", src: `${site}embed.js` }]],
  transformHead({ assets }) {
    const icon = assets.find((asset) => /\/icon\.[^/]*svg$/.test(asset));
    return icon ? [["link", { rel: "icon", href: icon }]] : [];
  },
  vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === "plan-ground" } } },
  vite: { build: { assetsInlineLimit: 0 } },
  markdown: {
    theme: { light: "github-light-high-contrast", dark: "github-dark-high-contrast" },
    anchor: { slugify: headingId },
    // `{…}` and `:name:` are plain text in these pages.
    attrs: { disable: true },
    config: (markdown) => markdown.disable("emoji").use(live).use(asOnGitHub),
  },
  themeConfig: {
    // The playground is not one of VitePress's pages, so its router must leave this link alone.
    nav: [{ text: "Playground", link: "/../", target: "_self", noIcon: true }],
    sidebar: sidebar(),
    outline: [2, 3],
    search: { provider: "local" },
  },
});
