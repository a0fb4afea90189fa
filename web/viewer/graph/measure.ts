import { clamp } from "../collections.ts";
import type { Size } from "../layout/types.ts";
import { textWidth } from "../surface/text.ts";
import type { Grid } from "./scene.ts";

export const TITLE = { size: 13, bold: true };
export const SUBTITLE = { size: 10, mono: true };
export const CAPTION = { size: 9.5, mono: true };
export const PADDING = 9;
export const HEADER_HEIGHT = 40;
/** Where the text starts in a box whose one cell stands beside it. */
export const TEXT_BESIDE_CELL = 39;
export const MOST_CAPTIONED = 6;
const WIDEST_TEXT = 190;

/** The room kept beside the title for the action's sign, and for the count of what is done. */
export function badgeWidth(count: number): number {
  return count > MOST_CAPTIONED ? 14 + 14 * String(count).length : 24;
}

/** The size of a box and the grid of its cells. The more cells, the smaller each. */
export function measureBox(
  title: string,
  subtitle: string,
  count: number,
  keys?: string[],
  badge = badgeWidth(count),
): Size & { grid: Grid } {
  const text = Math.min(WIDEST_TEXT, Math.max(textWidth(title, TITLE) + badge, textWidth(subtitle, SUBTITLE)));
  if (count <= 1) {
    const grid = { x: PADDING, y: PADDING, size: 22, pitch: 22, columns: 1 };
    return { width: Math.ceil(TEXT_BESIDE_CELL + text + PADDING), height: HEADER_HEIGHT, grid };
  }
  if (keys) {
    const widest = Math.max(...keys.map((key) => textWidth(key, CAPTION)));
    const [size, pitch] = [34, clamp(widest + 6, 44, 72)];
    const width = Math.ceil(Math.max(text + 2 * PADDING, count * pitch + PADDING));
    const x = (width - (count - 1) * pitch - size) / 2;
    const grid = { x, y: HEADER_HEIGHT + 13, size, pitch, columns: count, captions: keys };
    return { width, height: grid.y + size + 13, grid };
  }
  const pitch = count <= 30 ? 22 : count <= 150 ? 14 : Math.min(8, Math.sqrt(70_000 / count));
  const size = pitch * 0.82;
  const columns = Math.min(count, Math.max(Math.floor(text / pitch), Math.ceil(Math.sqrt(count * 2.6))));
  return {
    width: Math.ceil(Math.max(text, columns * pitch - (pitch - size)) + 2 * PADDING),
    height: Math.ceil(HEADER_HEIGHT + Math.ceil(count / columns) * pitch - (pitch - size) + PADDING),
    grid: { x: PADDING, y: HEADER_HEIGHT, size, pitch, columns },
  };
}
