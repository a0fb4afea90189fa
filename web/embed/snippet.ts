// Writes the HTML that embeds a scenario, for the playground's Embed dialog.

import type { Control, Panel, Theme } from "./options.ts";

export interface SnippetOptions {
  panels?: readonly Panel[];
  controls?: readonly Control[];
  theme?: Theme;
  autoplay?: boolean;
  /** Names the iframe for screen readers. */
  title?: string;
}

const FRAME_HEIGHT = 640;

/** `site` is the address of the playground's folder, and `fragment` is the part of a link after its `#`. */
export function embedSnippet(
  form: "element" | "iframe",
  site: string,
  fragment: string,
  { panels, controls, theme, autoplay, title = "planground" }: SnippetOptions = {},
): string {
  const wordList = (words?: readonly string[]): string | undefined => words && (words.join(" ") || "none");
  const values = { panels: wordList(panels), controls: wordList(controls), theme, autoplay: autoplay ? "" : undefined };
  const options = Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== undefined);
  if (form === "element") {
    const script = attributes([
      ["type", "module"],
      ["src", new URL("embed.js", site).href],
    ]);
    return `<script${script}></script>\n<plan-ground${attributes([...options, ["link", fragment]])}></plan-ground>`;
  }

  const address = new URL("embed.html", site);
  address.search = options.map(([name, value]) => (value ? `${name}=${value.replaceAll(" ", ",")}` : name)).join("&");
  address.hash = fragment;

  const frame = {
    title,
    width: "100%",
    height: `${FRAME_HEIGHT}`,
    frameborder: "0",
    loading: "lazy",
    src: address.href,
  };

  return `<iframe${attributes(Object.entries(frame))}></iframe>`;
}

function attributes(entries: readonly [string, string][]): string {
  // Braces are escaped too, because MDX, Vue and Jinja would interpret them.
  const escaped = (text: string): string =>
    text.replace(/[&<>"{}\n]/g, (character) => (character === "&" ? "&amp;" : `&#${character.charCodeAt(0)};`));
  return entries.map(([name, value]) => (value ? ` ${name}="${escaped(value)}"` : ` ${name}`)).join("");
}
