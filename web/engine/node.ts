// Starts the engine in Node, on a thread of its own.

import { readdir, readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { Engine, type EngineOptions } from "./engine.ts";
import type { Platform, Reply } from "./protocol.ts";

const wasmFile = new URL("./generated/planground_wasm_bg.wasm", import.meta.url);

export const node: Platform = {
  async load() {
    return WebAssembly.compile(await readFile(wasmFile));
  },

  async loadProvider(name) {
    // The file lies beside the wasm. In the package, its name has a hash as well.
    const files = await readdir(new URL(".", wasmFile));
    const file = files.find((file) => file.startsWith(`provider-${name}-`)) ?? `provider-${name}.bin`;
    return readFile(new URL(file, wasmFile));
  },

  spawn(onReply, onFailure) {
    // The program's own flags, such as --input-type, may not suit the worker's script.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", (reply: Reply) => {
      // An idle engine does not keep the process alive.
      if (reply.type !== "progress") worker.unref();
      onReply(reply);
    });
    worker.on("error", (error) => onFailure(error.message));
    worker.on("exit", (code) => onFailure(`its thread ended with status ${code}`));
    return {
      send(request) {
        worker.ref();
        worker.postMessage(request);
      },
      terminate: () => void worker.terminate(),
    };
  },
};

export function createEngine(options?: EngineOptions): Engine {
  return new Engine(node, options);
}
