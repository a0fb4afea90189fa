// Draws the bars that are narrower than a pixel, of which a large run has tens of thousands.

import type { Pen } from "../surface/surface.ts";

/** Marks the pixels that the bars fall on, and then draws each stretch of marked pixels as one rectangle. */
export class ThinBars {
  readonly #rows = new Map<number, Uint8Array>();
  readonly #width: number;

  constructor(width: number) {
    this.#width = Math.ceil(width) + 1;
  }

  add(x: number, y: number): void {
    const top = Math.round(y);
    let row = this.#rows.get(top);
    if (!row) {
      // The last entry always stays 0, so that every stretch has an end.
      row = new Uint8Array(this.#width + 1);
      this.#rows.set(top, row);
    }

    row[Math.min(Math.round(x), this.#width - 1)] = 1;
  }

  trace(pen: Pick<Pen, "rect">, height: number): void {
    for (const [y, row] of this.#rows) {
      for (let from = row.indexOf(1); from >= 0; ) {
        const to = row.indexOf(0, from);
        pen.rect(from, y, to - from, height);
        from = row.indexOf(1, to);
      }
    }
  }
}
