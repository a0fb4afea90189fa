// npm run check-recipes [-- TOOL...]: follows the recipe for each documentation tool in docs/embedding.md, in a
// temporary folder, and opens the result in Chromium. It downloads the tools, so `npm test` leaves it out.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { chromium, expect } from "@playwright/test";
import { filesIn, fragmentOf } from "../../docs/.vitepress/scenario-files.js";
import { ensureChromium, findChromium } from "../../web/scripts/browsers.js";
import { serve } from "../../web/scripts/server.js";
import { announce, Failure, main, root } from "../../web/scripts/shell.js";
import { runIn, temporaryFolder } from "../package/project.js";

/** The part of the example's link after its `#`, which is also what a scenario file holds. */
const exampleFragment = () => fragmentOf(filesIn(join(root, "web/examples/etcd")));
const DURATIONS = { today: "210000", rolling: "250000" };

/** Sites are served below a path, as on GitHub Pages, where a wrong relative address shows. */
const BASE = "/project/";

/**
 * @param {string} folder
 * @param {Record<string, string>} files
 */
function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/**
 * @param {string} folder
 * @param {string[]} packages
 */
function installWithNpm(folder, packages) {
  write(folder, { "package.json": '{ "private": true }\n' });
  runIn(folder, ["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", ...packages]);
}

/**
 * Each builds a site in the tool's dark theme from the recipe's two blocks of code and the text of a scenario file,
 * and gives the built folder and the page in it. The names are the recipes' headings.
 * @type {Record<string, (folder: string, settings: string, page: string, scenario: string) => [string, string]>}
 */
const TOOLS = {
  VitePress(folder, settings, page) {
    installWithNpm(folder, ["vitepress@1"]);
    write(folder, {
      ".vitepress/recipe.mjs": settings,
      ".vitepress/config.mjs": `import recipe from "./recipe.mjs";
        export default { ...recipe, base: "${BASE}", appearance: "dark" };`,
      "rolling.md": `# Rolling\n\n${page}`,
    });
    runIn(folder, ["npm", "exec", "--no", "--", "vitepress", "build"]);
    return [".vitepress/dist", "rolling.html"];
  },

  MkDocs(folder, settings, page, scenario) {
    runIn(folder, ["python3", "-m", "venv", "python"]);
    const python = join(folder, "python", process.platform === "win32" ? "Scripts" : "bin", "python");
    runIn(folder, [python, "-m", "pip", "install", "mkdocs==1.*"]);
    write(folder, {
      // The theme would load its syntax highlighter from another site.
      "mkdocs.yml": `site_name: Docs\ntheme: { name: mkdocs, color_mode: dark, highlightjs: false }\n${settings}`,
      "docs/rolling.md": `# Rolling\n\n${page}`,
      "docs/demos/etcd.planground": scenario,
    });
    runIn(folder, [python, "-m", "mkdocs", "build"]);
    return ["site", "rolling/"];
  },

  Docusaurus(folder, settings, page, scenario) {
    installWithNpm(folder, ["@docusaurus/core@3", "@docusaurus/preset-classic@3", "react@19", "react-dom@19"]);
    write(folder, {
      "recipe.js": settings,
      "docusaurus.config.js": `import recipe from "./recipe.js";
        export default {
          ...recipe, title: "Docs", url: "https://docs.example", baseUrl: "${BASE}",
          presets: [["classic", { blog: false }]], themeConfig: { colorMode: { defaultMode: "dark" } },
        };`,
      "src/pages/index.md": "# Home\n",
      "docs/rolling.mdx": `# Rolling\n\n${page}`,
      "static/demos/etcd.planground": scenario,
    });
    runIn(folder, ["npm", "exec", "--no", "--", "docusaurus", "build"]);
    return ["build", "docs/rolling/"];
  },
};

/**
 * The blocks of code under a heading of docs/embedding.md, with their placeholders filled in.
 * @param {string} heading
 * @param {string} playground
 */
async function recipe(heading, playground) {
  const sections = readFileSync(join(root, "docs/embedding.md"), "utf8").replaceAll("\r", "").split("\n### ");
  const section = (sections.find((text) => text.startsWith(`${heading}\n`)) ?? "")
    .replaceAll("https://playground.example/", playground)
    .replaceAll("FRAGMENT", await exampleFragment());
  return [...section.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
}

/**
 * @param {string} address
 * @param {string} playground
 */
async function expectWorkingEmbed(address, playground) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ colorScheme: "light" });
    /** @type {string[]} */
    const faults = [];
    // A theme may have errors of its own. These are the ones that the embed could have caused.
    /** @param {string} text */
    const note = (text) => (text.includes(playground) || /hydrat|react error/i.test(text)) && faults.push(text);
    page.on("pageerror", (error) => note(error.stack ?? error.message));
    page.on("console", (message) => note(message.text()));
    await page.goto(address);

    const patiently = expect.configure({ timeout: 60_000 });
    for (const [name, duration] of Object.entries(DURATIONS)) {
      await patiently(page.locator(`[data-variant="${name}"]`)).toHaveAttribute("data-duration-ms", duration);
    }
    await patiently(page.locator("plan-ground"), "it plays by itself").toHaveJSProperty("playing", true);
    await patiently(page.locator("plan-ground .embed"), "it follows the page").toHaveCSS("color-scheme", "dark");
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
  }
}

/**
 * @param {string} tool
 * @param {string} playground
 */
async function check(tool, playground) {
  const folder = temporaryFolder();
  try {
    const [settings, content] = await recipe(tool, playground);
    const [built, page] = TOOLS[tool](folder, settings, content, await exampleFragment());
    const { server, port } = await serve(join(folder, built), { base: BASE });
    await expectWorkingEmbed(`http://127.0.0.1:${port}${BASE}${page}`, playground).finally(() => server.close());
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

await main(async () => {
  const { positionals } = parseArgs({ allowPositionals: true });
  const known = Object.keys(TOOLS);
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Failure(`There is no recipe for "${unknown}". The tools are: ${known.join(", ")}.`);
  if (!existsSync(join(root, "dist/node"))) throw new Failure("The site is not built. Run npm run build first.");

  await ensureChromium();
  const { server, port } = await serve(join(root, "dist/site"));
  for (const tool of positionals.length > 0 ? positionals : known) {
    announce(tool);
    try {
      await check(tool, `http://127.0.0.1:${port}/`);
      console.log("passed");
    } catch (error) {
      console.error(`${error instanceof Error ? error.message : error}\nFAILED`);
      process.exitCode = 1;
    }
  }
  server.close();
});
