/** A seeded source of choices that gives the same ones on every platform. */
export class Random {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = BigInt(seed);
    for (let round = 0; round < 4; round++) this.#fraction();
  }

  /** Knuth's 64-bit linear congruential generator, of which only the high bits are any good. */
  #fraction() {
    this.#state = BigInt.asUintN(64, this.#state * 6364136223846793005n + 1442695040888963407n);
    return Number(this.#state >> 32n) / 2 ** 32;
  }

  /** @param {number} probability */
  chance(probability) {
    return this.#fraction() < probability;
  }

  /**
   * A whole number, both ends included.
   * @param {number} least
   * @param {number} most
   */
  between(least, most) {
    return least + Math.floor(this.#fraction() * (most - least + 1));
  }

  /**
   * One of the items, or undefined if there are none.
   * @template T
   * @param {readonly T[]} items
   */
  pick(items) {
    return items[this.between(0, items.length - 1)];
  }
}
