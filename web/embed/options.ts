// Reads the attributes of `<plan-ground>`. A name that has been released is never removed, and unknown words are
// ignored, so that a page written for a newer release still works.

export const PANELS = [
  "graph",
  "timeline",
  "charts",
  "legend",
  "why",
  "diff",
  "plan",
  "log",
  "editor",
  "lesson",
  "captions",
] as const;
export const CONTROLS = ["toolbar", "transport", "open", "sliders"] as const;
const THEMES = ["auto", "light", "dark", "page"] as const;

export type Panel = (typeof PANELS)[number];
export type Control = (typeof CONTROLS)[number];
export type Theme = (typeof THEMES)[number];

/** The attributes that say how an embed looks and starts. In an iframe, they are parameters of the address. */
export const OPTION_NAMES = ["panels", "controls", "theme", "autoplay", "playground"] as const;

const DEFAULT_CONTROLS: readonly Control[] = ["toolbar", "transport", "open"];

export interface Options {
  panels: readonly Panel[];
  controls: readonly Control[];
  theme: Theme;
  autoplay: boolean;
  /** Where "Open in the playground" leads, if not to the site that served the script. */
  playground: string | null;
}

export function readOptions(attribute: (name: (typeof OPTION_NAMES)[number]) => string | null): Options {
  const autoplay = attribute("autoplay");
  return {
    panels: knownWordsIn(attribute("panels"), PANELS) ?? PANELS,
    controls: knownWordsIn(attribute("controls"), CONTROLS) ?? DEFAULT_CONTROLS,
    theme: knownWordsIn(attribute("theme"), THEMES)?.[0] ?? "auto",
    // Frameworks write a false property as "false".
    autoplay: autoplay !== null && autoplay !== "false",
    playground: attribute("playground"),
  };
}

/** Gives null for an attribute that is absent or empty, so that a bare `controls` means the default, as on a video. */
function knownWordsIn<Word extends string>(value: string | null, known: readonly Word[]): Word[] | null {
  if (!value?.trim()) return null;
  const words = value.toLowerCase().split(/[\s,]+/);
  return known.filter((word) => words.includes(word));
}
