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

/** One splice that spares what two texts share at either end, so that the editor marks only what changed. */
export function difference(before: string, after: string): Splice {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
