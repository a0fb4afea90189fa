// Loads the wasm and the providers' data, and starts the engine's worker in a browser, wherever this script was served from.

import { Engine } from "./engine.ts";
import wasmAddress from "./generated/planground_wasm_bg.wasm?url";
import type { Reply, Spawn } from "./protocol.ts";
import workerAddress from "./worker.ts?worker&url";

const providerAddresses = import.meta.glob<string>("./generated/provider-*.bin", {
  query: "?url",
  import: "default",
  eager: true,
});

/** A download that is under way: of a provider's data or, if it names no provider, of the engine. */
export type Download = { provider?: string; bytes: number };

/** Is called whenever more has arrived, and with undefined once a download has ended. */
type DownloadListener = (download: Download | undefined) => void;

const downloadListeners = new Set<DownloadListener>();

/** Gives the function that stops listening. */
export function watchDownload(listener: DownloadListener): () => void {
  downloadListeners.add(listener);
  return () => downloadListeners.delete(listener);
}

async function reportDownload(response: Response, provider?: string): Promise<void> {
  let bytes = 0;
  const write = (chunk: Uint8Array): void => {
    bytes += chunk.length;
    for (const listener of downloadListeners) listener({ provider, bytes });
  };

  // A failure also reaches the caller, which reads the same response and reports it.
  await response.body?.pipeTo(new WritableStream({ write })).catch(() => {});
  for (const listener of downloadListeners) listener(undefined);
}

async function load(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(wasmAddress, import.meta.url));
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  void reportDownload(response.clone());

  // Streaming needs the right content type, which not every static host sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

async function loadProvider(provider: string): Promise<Uint8Array> {
  for (const listener of downloadListeners) listener({ provider, bytes: 0 });
  try {
    const response = await fetch(new URL(providerAddresses[`./generated/provider-${provider}.bin`], import.meta.url));
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
    void reportDownload(response.clone(), provider);
    return new Uint8Array(await response.arrayBuffer());
  } finally {
    for (const listener of downloadListeners) listener(undefined);
  }
}

/** A worker's script must have the page's origin. A blob does have it, and may import a script from elsewhere. */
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
export function createEngine(): Engine {
  return new Engine({ load, loadProvider, spawn });
}

let shared: Engine | undefined;

/** The one engine that the playground uses, or that all the embeds on a page share. */
export function sharedEngine(): Engine {
  shared ??= createEngine();
  return shared;
}
