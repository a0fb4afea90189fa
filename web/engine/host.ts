/** The worker's side of the protocol. */

import { reviveColumns } from "./columns.ts";
import init, * as wasm from "./generated/planground_wasm.js";
import type { Calls, Reply, Request } from "./protocol.ts";

const calls: Calls = wasm;

/** wasm32 addresses 4 GiB. A trap without a panic and with this much in use is an allocation that failed. */
const MUCH_MEMORY = 2 ** 29;

let memory: WebAssembly.Memory | undefined;

export async function answer(request: Request): Promise<{ reply: Reply; transfer: ArrayBuffer[] }> {
  const transfer: ArrayBuffer[] = [];
  try {
    if (request.type === "start") {
      ({ memory } = await init({ module_or_path: request.module }));
      return { reply: { type: "result", value: null }, transfer };
    }
    const method = calls[request.method] as (...args: unknown[]) => unknown;
    return { reply: { type: "result", value: reviveColumns(method(...request.args), transfer) }, transfer };
  } catch (error) {
    return { reply: failure(error), transfer: [] };
  }
}

function failure(error: unknown): Reply {
  // The adapter throws a plain string when it declines; anything else has cut Rust short.
  if (typeof error === "string") return { type: "error", kind: "refused", message: error };
  const reason = error instanceof Error ? error.message : String(error);
  if (!memory) return { type: "error", kind: "unavailable", message: `The engine could not start: ${reason}` };
  const panic = lastPanic();
  if (!panic && (error instanceof RangeError || memory.buffer.byteLength >= MUCH_MEMORY)) {
    const message = "The engine ran out of memory and was restarted. Try fewer instances or fewer variants.";
    return { type: "error", kind: "exhausted", message };
  }
  const message = `The engine crashed and was restarted. This is a bug in planground: ${panic ?? reason}`;
  return { type: "error", kind: "crashed", message };
}

function lastPanic(): string | undefined {
  try {
    return wasm.lastPanic();
  } catch {
    return undefined;
  }
}
