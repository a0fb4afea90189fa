// Measures and shortens text. Widths are estimated without a browser, so that a layout is the same on every machine.

import type { Surface, TextStyle } from "./surface.ts";

/** No text in a drawing is smaller than this many pixels. */
export const SMALLEST_TEXT = 11;

type Font = Pick<TextStyle, "size" | "mono" | "bold">;

/** East Asian scripts and emoji start about here, and take two columns. */
const FIRST_WIDE_CHARACTER = "\u2e80";

function characterWidth(character: string, { size, mono, bold }: Font): number {
  const ems = mono ? 0.61 : proportionalWidth(character) * (bold ? 1.1 : 1);
  return size * ems * (character >= FIRST_WIDE_CHARACTER ? 2 : 1);
}

/** The usual width of a character in a proportional font, in ems. */
function proportionalWidth(character: string): number {
  if ("fijlrt.,:;![]() ".includes(character)) return 0.34;
  return "mwMW".includes(character) ? 0.86 : 0.58;
}

export function textWidth(text: string, font: Font): number {
  let width = 0;
  for (const character of text) width += characterWidth(character, font);
  return width;
}

/** A resource's type is not cut to fewer characters than this in order to keep its name whole. */
const SHORTEST_TYPE = 3;

/** Shortens a label such as `security_group.web ×2`. The name tells it from others, so the type is cut first. */
export function fitResourceName(label: string, room: number, font: Font): string {
  const dot = label.search(/\.[\w-]+(\[.*\])?( ×\S+)?$/);
  if (dot < 0 || textWidth(label, font) <= room) return fitText(label, room, font);

  const name = `…${label.slice(dot + 1)}`;
  let kept = dot;
  while (kept >= SHORTEST_TYPE && textWidth(label.slice(0, kept) + name, font) > room) kept--;
  return kept < SHORTEST_TYPE ? fitText(label, room, font) : label.slice(0, kept) + name;
}

/** Shortens text to fit in `room`. It leaves out the middle, because addresses differ at both of their ends. */
export function fitText(text: string, room: number, font: Font): string {
  if (textWidth(text, font) <= room + 0.01) return text;

  const characters = [...text];
  let roomLeft = room - characterWidth("…", font);

  // Characters are kept from the start and from the end in turn, until there is no room for another.
  let head = 0;
  let tail = characters.length;
  for (;;) {
    const fromEnd = head > characters.length - tail;
    roomLeft -= characterWidth(characters[fromEnd ? tail - 1 : head], font);
    if (roomLeft < 0) break;
    if (fromEnd) tail--;
    else head++;
  }

  return head === 0 ? "" : `${characters.slice(0, head).join("")}…${characters.slice(tail).join("")}`;
}

/** Draws text within `room`. It is shortened by the estimate, and squeezed if the real font turns out to be wider. */
export function drawFitted(surface: Surface, text: string, x: number, y: number, room: number, style: TextStyle): void {
  surface.text(fitText(text, room, style), x, y, { ...style, maxWidth: room + 2 });
}
