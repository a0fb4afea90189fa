// The script of the engine's worker in a browser.

import { answer } from "./host.js";
import type { Request } from "./protocol.ts";

addEventListener("message", async (event: MessageEvent<Request>) => {
  const { reply, transfer } = await answer(event.data);
  postMessage(reply, { transfer });
});
