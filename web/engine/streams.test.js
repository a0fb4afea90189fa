import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { join, split } from "./streams.js";

const module = readFileSync(new URL("./generated/planground_wasm_bg.wasm", import.meta.url));

test.each([
  ["the engine", module],
  ["a module that is cut off", module.subarray(0, 100_001)],
  ["code that makes no sense", module.subarray(0, 200_000).map((byte, at) => (at > 50_000 ? byte ^ at : byte))],
])("%s is sorted into streams and comes back whole", (_, bytes) => {
  const streams = split(bytes);
  expect(bytes.equals(streams.subarray(-bytes.length))).toBe(false);
  expect(bytes.equals(join(streams))).toBe(true);
});
