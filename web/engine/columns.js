// Turns the columns of numbers in a result into typed arrays. crate/playground/src/wire/column.rs is the other half.

const ARRAY_TYPES = { $u8: Uint8Array, $u32: Uint32Array, $f64: Float64Array };

/**
 * Replaces each column of a result, which leaves the wasm as `{ $f64: bytes }`, with a typed array over those bytes.
 * @param {unknown} value
 * @param {ArrayBuffer[]} buffers collects their buffers, so that those can be transferred instead of copied
 * @returns {unknown}
 */
export function reviveColumns(value, buffers) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) {
    for (const element of value) reviveColumns(element, buffers);
    return value;
  }

  const fields = /** @type {Record<string, unknown>} */ (value);
  for (const key in fields) {
    if (Object.hasOwn(ARRAY_TYPES, key)) {
      const { buffer } = /** @type {Uint8Array<ArrayBuffer>} */ (fields[key]);
      buffers.push(buffer);
      return new ARRAY_TYPES[/** @type {keyof typeof ARRAY_TYPES} */ (key)](buffer);
    }
    fields[key] = reviveColumns(fields[key], buffers);
  }
  return value;
}
