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

/** The theme's tokens as plain values, for drawings, which cannot use CSS. */
export type Palette = Record<Color | "font" | "mono", string>;

/** The colour as CSS names it. */
export function cssColor(name: Color): string {
  return `var(--pg-${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)})`;
}

/** Reads the tokens in force at `probe`, an empty element whose own colour does not matter. */
export function readPalette(probe: HTMLElement): Palette {
  const style = getComputedStyle(probe);
  // A token's own value still holds light-dark(); only a real property resolves it.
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
