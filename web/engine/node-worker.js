// The script of the engine's worker in Node.

import { parentPort } from "node:worker_threads";
import { answer } from "./host.js";

// The wasm posts its progress as it does in a browser's worker.
Object.assign(globalThis, { postMessage: (/** @type {unknown} */ message) => parentPort?.postMessage(message) });

parentPort?.on("message", async (request) => {
  const { reply, transfer } = await answer(request);
  parentPort?.postMessage(reply, transfer);
});
