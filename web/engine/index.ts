/** The engine as the page and the embed see it. */

export { createEngine, embedEngine, sharedEngine } from "./browser.ts";
export type { Engine, EngineOptions } from "./engine.ts";
export { EngineError, type EngineErrorKind } from "./error.ts";
export type {
  Addition,
  Advised,
  Files,
  Imported,
  ImportNote,
  PhaseTiming,
  Progress,
  Scripted,
  Shared,
  Swept,
} from "./protocol.ts";
export type { Outcome, Run, Session, SessionListener } from "./session.ts";
export type { Study } from "./study.ts";
export { progressAt, segmentAt, stateAt } from "./tracks.ts";
export * from "./wire.ts";
