// The theme's colours and fonts. They are CSS custom properties, which a canvas cannot use directly.

const COLORS = [
  "surface",
  "sunken",
  "hover",
  "line",
  "lineStrong",
  "text",
  "muted",
  "accent",
  "accentSoft",
  "good",
  "goodSoft",
  "bad",
  "badSoft",
  "warn",
  "warnSoft",
  "special",
  "specialSoft",
  "queue",
  "fresh",
  "boxLine",
  "accentTint",
  "specialTint",
] as const;

export type Color = (typeof COLORS)[number];

/** The values of the theme's custom properties. */
export type Palette = Record<Color | "font" | "mono", string>;

/** Gives a CSS reference to a colour, such as `var(--pg-line-strong)`. */
export function cssColor(name: Color): string {
  return `var(--pg-${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)})`;
}

/** Reads the theme that applies at `probe`, which must be an empty element whose own colour does not matter. */
export function readPalette(probe: HTMLElement): Palette {
  const style = getComputedStyle(probe);

  // A custom property's value still contains light-dark(). Only using it in a real property resolves that.
  const resolve = (name: Color): [Color, string] => {
    probe.style.color = cssColor(name);
    return [name, style.color];
  };

  return {
    ...(Object.fromEntries(COLORS.map(resolve)) as Record<Color, string>),
    font: style.getPropertyValue("--pg-font"),
    mono: style.getPropertyValue("--pg-mono"),
  };
}
