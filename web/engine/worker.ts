import { answer } from "./host.ts";
import type { Request } from "./protocol.ts";

addEventListener("message", async (event: MessageEvent<Request>) => {
  const { reply, transfer } = await answer(event.data);
  postMessage(reply, { transfer });
});
