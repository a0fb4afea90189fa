// The documentation site. `npm run build` writes it to dist/site/docs/, below the playground.

import { defineConfig } from "vitepress";
import { BROWSER_TARGETS } from "../../web/scripts/targets.js";
import { asOnGitHub, headingId } from "./github.ts";
import { liveScenarios, playgroundLinks } from "./live.ts";
import { licenceNotices } from "./notices.ts";
import { baseAtRunTime, PLACEHOLDER_BASE, withRelativeAddresses } from "./relocatable.ts";
import { sidebar } from "./sidebar.ts";

const live = await liveScenarios();
const links = await playgroundLinks();

export default defineConfig({
  title: "planground",
  description: "See what Terraform will do, in what order, how long it takes and why.",
  base: PLACEHOLDER_BASE,
  transformHtml: withRelativeAddresses,
  // The Markdown in a scenario's folder is a lesson, and not a page.
  srcExclude: ["examples/**"],
  outDir: "../dist/site/docs",
  cacheDir: "../node_modules/.cache/vitepress",
  head: [["script", { type: "module", src: "../embed.js" }]],
  transformHead({ assets }) {
    const icon = assets.find((asset) => /\/icon\.[^/]*svg$/.test(asset));
    return icon ? [["link", { rel: "icon", href: icon }]] : [];
  },
  vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === "plan-ground" } } },
  vite: {
    plugins: [baseAtRunTime(), licenceNotices()],
    build: { target: BROWSER_TARGETS, assetsInlineLimit: 0, reportCompressedSize: false },
  },
  markdown: {
    theme: { light: "github-light-high-contrast", dark: "github-dark-high-contrast" },
    anchor: { slugify: headingId },
    // `{…}` and `:name:` are plain text in these pages.
    attrs: { disable: true },
    config: (markdown) => markdown.disable("emoji").use(live).use(links).use(asOnGitHub),
  },
  themeConfig: {
    // The playground is not one of VitePress's pages, so its router must leave this link alone.
    nav: [{ text: "Playground", link: "/../", target: "_self", noIcon: true }],
    sidebar: sidebar(),
    outline: [2, 3],
    search: { provider: "local" },
  },
});
