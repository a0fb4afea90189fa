// The worker's side of the protocol. It is JavaScript so that Node can run it as it is.

import { reviveColumns } from "./columns.js";
import init, * as wasm from "./generated/planground_wasm.js";

/** @import { Calls, Reply, Request } from "./protocol.ts" */

/** @type {Calls} */
const calls = wasm;

/** @type {WebAssembly.Memory | undefined} */
let memory;

/**
 * @param {Request} request
 * @returns {Promise<{ reply: Reply, transfer: ArrayBuffer[] }>}
 */
export async function answer(request) {
  /** @type {ArrayBuffer[]} */
  const transfer = [];
  try {
    if (request.type === "start") {
      ({ memory } = await init({ module_or_path: request.module }));
      return { reply: { type: "result", value: null }, transfer };
    }
    const method = /** @type {(...args: unknown[]) => unknown} */ (calls[request.method]);
    return { reply: { type: "result", value: reviveColumns(method(...request.args), transfer) }, transfer };
  } catch (error) {
    return { reply: failure(error), transfer: [] };
  }
}

/**
 * @param {unknown} error
 * @returns {Reply}
 */
function failure(error) {
  // The wasm throws a plain string when it declines a request. Anything else has interrupted it half-way.
  if (typeof error === "string") {
    const providers = wasm.takeMissingProviders();
    return providers.length > 0 ? { type: "needs", providers } : { type: "error", kind: "refused", message: error };
  }

  const reason = error instanceof Error ? error.message : String(error);
  if (!memory) return { type: "error", kind: "unavailable", message: `The engine could not start: ${reason}` };

  // When an allocation fails, Rust aborts without a panic. On a small device that happens long before 4 GiB.
  const panic = lastPanic();
  if (!panic && (error instanceof RangeError || /unreachable/i.test(reason))) {
    const message = "The engine ran out of memory and was restarted. Try fewer instances or fewer variants.";
    return { type: "error", kind: "exhausted", message };
  }

  const message = `The engine crashed and was restarted. This is a bug in planground: ${panic ?? reason}`;
  return { type: "error", kind: "crashed", message };
}

/** @returns {string | undefined} */
function lastPanic() {
  try {
    return wasm.lastPanic();
  } catch {
    return undefined;
  }
}
