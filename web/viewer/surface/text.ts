import type { Surface, TextStyle } from "./surface.ts";

type Font = Pick<TextStyle, "size" | "mono" | "bold">;

/** East Asian scripts and emoji start about here, and take two columns. */
const FIRST_WIDE_CHARACTER = "\u2e80";

function advance(character: string, { size, mono, bold }: Font): number {
  const narrow = "fijlrt.,:;![]() ".includes(character);
  const column = mono ? 0.61 : (narrow ? 0.34 : "mwMW".includes(character) ? 0.86 : 0.58) * (bold ? 1.1 : 1);
  return size * column * (character >= FIRST_WIDE_CHARACTER ? 2 : 1);
}

/** An estimate that needs no browser, so a layout is the same on every machine. */
export function textWidth(text: string, font: Font): number {
  let width = 0;
  for (const character of text) width += advance(character, font);
  return width;
}

/** `text`, with its middle left out if it is wider than `room`: addresses differ at both ends. */
export function fitText(text: string, room: number, font: Font): string {
  if (textWidth(text, font) <= room + 0.01) return text;
  const characters = [...text];
  let left = room - advance("…", font);
  let [head, tail] = [0, characters.length];
  for (;;) {
    const fromEnd = head > characters.length - tail;
    left -= advance(characters[fromEnd ? tail - 1 : head], font);
    if (left < 0) break;
    if (fromEnd) tail--;
    else head++;
  }
  return head === 0 ? "" : `${characters.slice(0, head).join("")}…${characters.slice(tail).join("")}`;
}

/** Draws text within `room`: shortened by the estimate, and narrowed if the real font is wider than that. */
export function drawFitted(surface: Surface, text: string, x: number, y: number, room: number, style: TextStyle): void {
  surface.text(fitText(text, room, style), x, y, { ...style, maxWidth: room + 2 });
}
