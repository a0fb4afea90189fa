// Sorts the bytes of a wasm module into streams by what they mean, and back. Like bytes compress better together.
//
// Both ways take the same walk, so an instruction that it does not know costs a little compression and nothing else.

const [OPCODES, GETS, SETS, CONSTANTS, LOADS, STORES, LABELS, WIDE, DATA] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const STREAMS = 9;
const HEADER_BYTES = 4 * STREAMS;
const PREAMBLE_BYTES = 8;
const CODE_SECTION = 10;

/**
 * Moves the next byte between the module and a stream, and gives it.
 * @typedef {(stream: number) => number} Move
 */

/**
 * @param {number} length of the module
 * @param {Move} move
 */
function walk(length, move) {
  let at = 0;
  /** @type {Move} */
  const byte = (stream) => (at++ < length ? move(stream) : 0);
  /** @type {Move} */
  const number = (stream) => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const next = byte(stream);
      value += (next & 127) * scale;
      if (next < 128) return value;
    }
  };

  const instruction = () => {
    const opcode = byte(OPCODES);
    if (opcode >= 0x20 && opcode <= 0x22) number(opcode === 0x20 ? GETS : SETS);
    else if (opcode >= 0x28 && opcode <= 0x3e) {
      byte(OPCODES);
      number(opcode < 0x36 ? LOADS : STORES);
    } else if (opcode === 0x41) number(CONSTANTS);
    else if (opcode === 0x10) number(OPCODES);
    else if (opcode === 0x0c || opcode === 0x0d) number(LABELS);
    else if (opcode === 0x0e) for (let left = number(LABELS); left >= 0 && at < length; left--) number(LABELS);
    else if (opcode === 0x42) number(WIDE);
    else if (opcode === 0x44) for (let left = 8; left > 0; left--) byte(WIDE);
    // Block types, globals and the instructions with a prefix.
    else if ((opcode >= 0x02 && opcode <= 0x04) || opcode === 0x23 || opcode === 0x24 || opcode === 0xfc) byte(OPCODES);
  };

  while (at < PREAMBLE_BYTES) byte(DATA);
  while (at < length) {
    const isCode = byte(DATA) === CODE_SECTION;
    const end = Math.min(number(DATA) + at, length);
    if (isCode) number(DATA);
    while (isCode && at < end) {
      const functionEnd = Math.min(number(WIDE) + at, end);
      for (let left = 2 * number(OPCODES); left > 0 && at < end; left--) number(OPCODES);
      while (at < functionEnd) instruction();
    }
    while (at < end) byte(DATA);
  }
}

/**
 * @param {Uint8Array} module
 * @returns {Uint8Array} where each stream starts, and then the streams
 */
export function split(module) {
  /** @type {number[][]} */
  const streams = Array.from({ length: STREAMS }, () => []);
  let at = 0;
  walk(module.length, (stream) => {
    streams[stream].push(module[at]);
    return module[at++];
  });
  const output = new Uint8Array(HEADER_BYTES + module.length);
  let start = HEADER_BYTES;
  for (const [index, stream] of streams.entries()) {
    new DataView(output.buffer).setUint32(4 * index, start);
    output.set(stream, start);
    start += stream.length;
  }
  return output;
}

/** @param {Uint8Array} input as `split` gives it */
export function join(input) {
  const header = new DataView(input.buffer, input.byteOffset);
  const next = Array.from({ length: STREAMS }, (_, index) => header.getUint32(4 * index));
  const module = new Uint8Array(input.length - HEADER_BYTES);
  let at = 0;
  walk(module.length, (stream) => {
    module[at] = input[next[stream]++];
    return module[at++];
  });
  return module;
}
