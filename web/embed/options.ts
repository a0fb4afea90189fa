/** The attributes of `<plan-ground>`. Released names stay for ever; unknown words are ignored, so newer pages still work. */

export const PANELS = ["graph", "timeline", "charts", "legend", "why", "plan", "log", "editor"] as const;
export const CONTROLS = ["toolbar", "transport", "open", "sliders"] as const;
const THEMES = ["auto", "light", "dark", "page"] as const;

export type Panel = (typeof PANELS)[number];
export type Control = (typeof CONTROLS)[number];
export type Theme = (typeof THEMES)[number];

/** How an embed looks and starts. In the iframe form these are the parameters of the address. */
export const OPTION_NAMES = ["panels", "controls", "theme", "autoplay", "playground"] as const;

const USUAL_CONTROLS: readonly Control[] = ["toolbar", "transport", "open"];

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
    panels: chosen(attribute("panels"), PANELS) ?? PANELS,
    controls: chosen(attribute("controls"), CONTROLS) ?? USUAL_CONTROLS,
    theme: chosen(attribute("theme"), THEMES)?.[0] ?? "auto",
    // Frameworks write a false property as "false".
    autoplay: autoplay !== null && autoplay !== "false",
    playground: attribute("playground"),
  };
}

/** Null for an attribute that is absent or bare, so that `controls` alone means what it does on a video. */
function chosen<Word extends string>(value: string | null, known: readonly Word[]): Word[] | null {
  if (!value?.trim()) return null;
  const words = value.toLowerCase().split(/[\s,]+/);
  return known.filter((word) => words.includes(word));
}
