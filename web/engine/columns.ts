const ARRAYS = { $u8: Uint8Array, $u32: Uint32Array, $f64: Float64Array };

/**
 * Replaces each column of a result, which leaves the wasm as `{ $f64: bytes }`, with a typed array over those bytes.
 * Collects their buffers, to be transferred and not copied.
 */
export function reviveColumns(value: unknown, buffers: ArrayBuffer[]): unknown {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) {
    for (const element of value) reviveColumns(element, buffers);
    return value;
  }
  const fields = value as Record<string, unknown>;
  for (const key in fields) {
    if (Object.hasOwn(ARRAYS, key)) {
      const { buffer } = fields[key] as Uint8Array<ArrayBuffer>;
      buffers.push(buffer);
      return new ARRAYS[key as keyof typeof ARRAYS](buffer);
    }
    fields[key] = reviveColumns(fields[key], buffers);
  }
  return value;
}
