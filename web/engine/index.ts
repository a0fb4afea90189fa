/** The engine as the page and the embed see it. */

export { createEngine, sharedEngine, watchDownload } from "./browser.ts";
export { type Engine, NO_CHOICES } from "./engine.ts";
export type {
  Addition,
  Advised,
  Imported,
  ImportNote,
  Progress,
  Scripted,
  Swept,
} from "./protocol.ts";
export type { Outcome, Run, Session } from "./session.ts";
export type { Study } from "./study.ts";
export * from "./wire.ts";
