// Changes to a part of a text.

/** Replaces a range of a text, counted in UTF-16 units. */
export interface Splice {
  from: number;
  to: number;
  insert: string;
}

/** Applies splices that all refer to the given text, and not to each other's results. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = "";
  let copied = 0;
  for (const { from, to, insert } of [...splices].sort((a, b) => a.from - b.from)) {
    result += text.slice(copied, from) + insert;
    copied = to;
  }
  return result + text.slice(copied);
}

/**
 * Gives one splice that turns one text into another. It leaves out what they share at both ends, so that the editor
 * highlights only what changed.
 */
export function difference(before: string, after: string): Splice {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
