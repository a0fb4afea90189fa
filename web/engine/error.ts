// The error with which a request to the engine rejects.

export type EngineErrorKind =
  /** The engine declined the request, as with a damaged link or an edit of broken text. Nothing is lost. */
  | "refused"
  /** The worker, its wasm or a provider's data could not be loaded. The next request tries again. */
  | "unavailable"
  /** The worker trapped and has been restarted. */
  | "crashed"
  /** The worker ran out of memory or stack and has been restarted. */
  | "exhausted";

/** Why a request failed. The message is written for the user. */
export class EngineError extends Error {
  override readonly name = "EngineError";
  readonly kind: EngineErrorKind;

  constructor(kind: EngineErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}
