import { readdirSync, readFileSync } from "node:fs";
import type { DefaultTheme } from "vitepress";

/** A page that is named nowhere joins the last group. */
const GROUPS: Record<string, string[]> = {
  "Getting started": ["index", "tutorial", "glossary"],
  Guides: [
    "playground",
    "lessons",
    "writing-lessons",
    "stories",
    "review",
    "explain",
    "import",
    "tuning",
    "links",
    "figures",
    "embedding",
  ],
  "How it works": ["ordering", "planning", "simulation", "proposal"],
  Reference: ["scenario", "catalog", "profiles", "command-line", "api", "limits"],
  "The project": ["speed", "architecture", "development"],
};

function item(page: string): DefaultTheme.SidebarItem {
  const heading = /^# ([^:\r\n]+)/m.exec(readFileSync(`docs/${page}.md`, "utf8"))?.[1] ?? page;
  return { text: heading.replaceAll("`", ""), link: page === "index" ? "/" : `/${page}` };
}

export function sidebar(): DefaultTheme.SidebarItem[] {
  const pages = readdirSync("docs").flatMap((file) => /^(.*)\.md$/.exec(file)?.[1] ?? []);
  const others = pages.filter((page) => !Object.values(GROUPS).flat().includes(page));
  return Object.entries(GROUPS).map(([text, named], at, all) => ({
    text,
    items: [...named.filter((page) => pages.includes(page)), ...(at === all.length - 1 ? others : [])].map(item),
  }));
}
