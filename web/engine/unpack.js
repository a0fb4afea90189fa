// Restores a module that `planground-pack` has compressed. Browsers have no LZMA, and the libraries that do would cost
// a good part of what it saves. This reads only what that tool writes: a known length, and no position bits.

import { join } from "./streams.js";

const HEADER_BYTES = 13;
const STATES = 12;
/** In the states below this one, the last thing read was a literal. */
const LITERAL_STATES = 7;
const SHORTEST_MATCH = 2;
/** Distances from this slot on have their middle bits written plainly. */
const FIRST_PLAIN_SLOT = 14;

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<WebAssembly.Module>} the module within it, or itself if it is not packed
 */
export async function unpack(module) {
  const [packed] = WebAssembly.Module.customSections(module, "lzma");
  return packed ? WebAssembly.compile(join(decompress(new Uint8Array(packed)))) : module;
}

/**
 * The odds of a zero, out of 2048, for each of so many contexts.
 * @param {number} contexts
 */
const evenOdds = (contexts) => new Uint16Array(contexts).fill(1024);

class RangeDecoder {
  /** @param {Uint8Array} input */
  constructor(input) {
    this.input = input;
    this.at = HEADER_BYTES + 5;
    // Unsigned numbers, held as signed ones so that the arithmetic stays in 32 bits.
    this.range = -1;
    this.code = new DataView(input.buffer, input.byteOffset).getInt32(HEADER_BYTES + 1);
  }

  refill() {
    if (this.range >>> 24 !== 0) return;
    this.range <<= 8;
    this.code = (this.code << 8) | this.input[this.at++];
  }

  /**
   * @param {Uint16Array} odds
   * @param {number} context
   */
  bit(odds, context) {
    const zero = odds[context];
    const bound = Math.imul(this.range >>> 11, zero);
    const isZero = this.code >>> 0 < bound >>> 0;
    this.range = isZero ? bound : (this.range - bound) | 0;
    this.code = isZero ? this.code : (this.code - bound) | 0;
    odds[context] = isZero ? zero + ((2048 - zero) >> 5) : zero - (zero >> 5);
    this.refill();
    return isZero ? 0 : 1;
  }

  /** @param {number} bits */
  plain(bits) {
    let value = 0;
    for (let index = 0; index < bits; index++) {
      this.range >>>= 1;
      const bit = this.code >>> 0 >= this.range ? 1 : 0;
      this.code = (this.code - bit * this.range) | 0;
      value = (value << 1) | bit;
      this.refill();
    }
    return value;
  }

  /**
   * A number whose bits each have those before them as their context.
   * @param {Uint16Array} odds
   * @param {number} root
   * @param {number} bits
   */
  tree(odds, root, bits, lowestFirst = false) {
    let [node, reversed] = [1, 0];
    for (let index = 0; index < bits; index++) {
      const bit = this.bit(odds, root + node);
      node = (node << 1) | bit;
      reversed |= bit << index;
    }
    return lowestFirst ? reversed : node - (1 << bits);
  }

  /**
   * After a match, the byte that would have continued it is a context for as long as its bits agree.
   * @param {Uint16Array} odds
   * @param {number} root
   * @param {number} expected that byte, or -1
   */
  literal(odds, root, expected) {
    let node = 1;
    let agrees = expected >= 0;
    for (let shift = 7; shift >= 0; shift--) {
      const expectedBit = (expected >> shift) & 1;
      const bit = this.bit(odds, root + (agrees ? (1 + expectedBit) << 8 : 0) + node);
      agrees &&= bit === expectedBit;
      node = (node << 1) | bit;
    }
    return node & 0xff;
  }

  /** @param {Uint16Array} odds */
  length(odds) {
    if (!this.bit(odds, 0)) return SHORTEST_MATCH + this.tree(odds, 8, 3);
    if (!this.bit(odds, 1)) return SHORTEST_MATCH + 8 + this.tree(odds, 16, 3);
    return SHORTEST_MATCH + 16 + this.tree(odds, 256, 8);
  }
}

/** @param {Uint8Array} input */
function decompress(input) {
  const contextBits = input[0];
  const output = new Uint8Array(new DataView(input.buffer, input.byteOffset).getUint32(5, true));
  const read = new RangeDecoder(input);
  const [isMatch, isRepeat, isOlder, isLong, isThird, isFourth] = Array.from({ length: 6 }, () => evenOdds(STATES));
  const [lengths, repeatLengths, slots, lowBits, lastBits] = [512, 512, 256, 128, 16].map(evenOdds);
  const literals = evenOdds(0x300 << contextBits);

  /** @param {number} length */
  const readDistance = (length) => {
    const slot = read.tree(slots, Math.min(length - SHORTEST_MATCH, 3) << 6, 6);
    if (slot < 4) return slot + 1;
    const bits = (slot >> 1) - 1;
    const base = (2 | (slot & 1)) << bits;
    if (slot < FIRST_PLAIN_SLOT) return base + read.tree(lowBits, base - slot, bits, true) + 1;
    return base + (read.plain(bits - 4) << 4) + read.tree(lastBits, 0, 4, true) + 1;
  };

  /** The last four distances, the latest first. */
  const recent = [1, 1, 1, 1];
  /** @type {(distance: number, replacing: number) => void} */
  const remember = (distance, replacing) => {
    for (let index = replacing; index > 0; index--) recent[index] = recent[index - 1];
    recent[0] = distance;
  };

  let [at, state] = [0, 0];
  while (at < output.length) {
    const afterLiteral = state < LITERAL_STATES;
    if (!read.bit(isMatch, state)) {
      const root = at === 0 ? 0 : 0x300 * (output[at - 1] >> (8 - contextBits));
      output[at] = read.literal(literals, root, afterLiteral ? -1 : output[at - recent[0]]);
      at++;
      state = state < 10 ? Math.max(state - 3, 0) : state - 6;
      continue;
    }
    let length = 1;
    if (!read.bit(isRepeat, state)) {
      length = read.length(lengths);
      remember(readDistance(length), 3);
      state = afterLiteral ? 7 : 10;
    } else {
      const age = read.bit(isOlder, state) && 1 + (read.bit(isThird, state) && 1 + read.bit(isFourth, state));
      remember(recent[age], age);
      const isOneByte = age === 0 && !read.bit(isLong, state);
      if (!isOneByte) length = read.length(repeatLengths);
      state = afterLiteral ? (isOneByte ? 9 : 8) : 11;
    }
    for (const end = at + length; at < end; at++) output[at] = output[at - recent[0]];
  }
  return output;
}
