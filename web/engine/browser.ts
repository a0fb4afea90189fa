/** Loads the wasm and starts the worker, wherever this script was served from. */

import { Engine } from "./engine.ts";
import embedAddress from "./generated/planground_embed.wasm?url";
import wholeAddress from "./generated/planground_wasm_bg.wasm?url";
import type { Reply, Spawn } from "./protocol.ts";
import workerAddress from "./worker.ts?worker&url";

async function load(wasmAddress: string): Promise<WebAssembly.Module> {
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
export function createEngine(wasmAddress = wholeAddress): Engine {
  return new Engine({ load: () => load(wasmAddress), spawn });
}

const engines = new Map<string, Engine>();

function engineOf(wasmAddress: string): Engine {
  const engine = engines.get(wasmAddress) ?? createEngine(wasmAddress);
  engines.set(wasmAddress, engine);
  return engine;
}

/** The one engine that everything in the playground shares. */
export function sharedEngine(): Engine {
  return engineOf(wholeAddress);
}

/** The one that a page's embeds share. It is a smaller download, with only the calls that `wasm.js` lists for it. */
export function embedEngine(): Engine {
  return engineOf(embedAddress);
}
