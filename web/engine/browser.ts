/** Loads the wasm and starts the worker, wherever this script was served from. */

import { Engine, type EngineOptions } from "./engine.ts";
import wasmAddress from "./generated/planground_wasm_bg.wasm?url";
import type { Reply, Spawn } from "./protocol.ts";
import workerAddress from "./worker.ts?worker&url";

async function load(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(wasmAddress, import.meta.url));
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  // Streaming needs the right content type, which not every static host sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** A worker's script must have the page's origin. A blob has, and may import one that has not. */
function startableAddress(): string {
  const script = new URL(workerAddress, import.meta.url);
  if (script.origin === globalThis.origin) return script.href;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(script.href)};`], { type: "text/javascript" }));
}

let address: string | undefined;

const spawn: Spawn = (onReply, onFailure) => {
  address ??= startableAddress();
  const worker = new Worker(address, { type: "module", name: "planground" });
  worker.addEventListener("message", (event: MessageEvent<Reply>) => onReply(event.data));
  worker.addEventListener("messageerror", () => onFailure("a result was too big to hand over"));
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    onFailure(event.message || "the worker's script did not load");
  });
  return { send: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
};

/** An engine with a worker of its own. */
export function createEngine(options?: EngineOptions): Engine {
  return new Engine({ load, spawn }, options);
}

let shared: Engine | undefined;

/** The one engine that everything on a page shares. */
export function sharedEngine(): Engine {
  shared ??= createEngine();
  return shared;
}
