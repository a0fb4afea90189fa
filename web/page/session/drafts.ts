import { signal } from "@preact/signals";
import type { Content, Files } from "../workspace/workspace";

/** The stored form is read by every later release: add fields, or raise the version. */
const VERSION = 1;
const PREFIX = "planground.draft.";

export interface Draft {
  id: string;
  title: string;
  /** The route of the example or lesson that it began as, or "". */
  origin: string;
  savedAt: number;
  openPath: string;
  files: Files;
}

export type DraftSummary = Pick<Draft, "id" | "title" | "savedAt">;

/**
 * The user's drafts, one storage key each. A draft that storage refuses is held in memory for as
 * long as the page is open.
 */
export class Drafts {
  readonly #storage: () => Storage;
  readonly #unstored = new Map<string, Draft>();
  /** Whether some draft would be lost by closing the page. */
  readonly atRisk = signal(false);

  /** Takes a function, because merely reading `localStorage` throws where it is blocked. */
  constructor(storage: () => Storage = () => localStorage) {
    this.#storage = storage;
  }

  /** Newest first. */
  list(): DraftSummary[] {
    const stored = this.#attempt((storage) =>
      Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? ""),
    );
    const ids = new Set(this.#unstored.keys());
    for (const key of stored ?? []) if (key.startsWith(PREFIX)) ids.add(key.slice(PREFIX.length));
    return [...ids]
      .flatMap((id) => this.read(id) ?? [])
      .map(({ id, title, savedAt }) => ({ id, title, savedAt }))
      .sort((a, b) => b.savedAt - a.savedAt);
  }

  /** Nothing if it is absent, damaged or from a later release. Those are left as they are. */
  read(id: string): Draft | undefined {
    return this.#unstored.get(id) ?? this.#attempt((storage) => parseDraft(id, storage.getItem(PREFIX + id) ?? "null"));
  }

  write(draft: Draft): void {
    const { id, files, ...rest } = draft;
    const stored = this.#attempt((storage) => {
      storage.setItem(PREFIX + id, JSON.stringify({ version: VERSION, ...rest, files: [...files].map(toStored) }));
      return true;
    });
    if (stored) this.#unstored.delete(id);
    else this.#unstored.set(id, draft);
    this.atRisk.value = this.#unstored.size > 0;
  }

  remove(id: string): void {
    this.#unstored.delete(id);
    this.#attempt((storage) => storage.removeItem(PREFIX + id));
    this.atRisk.value = this.#unstored.size > 0;
  }

  #attempt<T>(use: (storage: Storage) => T): T | undefined {
    try {
      return use(this.#storage());
    } catch {
      return undefined;
    }
  }
}

export function newDraftId(): string {
  const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
  return Date.now().toString(36) + random.toString(36);
}

type StoredFile = [path: string, content: string, encoding?: "base64"];

function toStored([path, content]: [string, Content]): StoredFile {
  if (typeof content === "string") return [path, content];
  return [path, btoa(Array.from(content, (byte) => String.fromCharCode(byte)).join("")), "base64"];
}

function fromStored([path, content, encoding]: StoredFile): [string, Content] {
  return [path, encoding === "base64" ? Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0)) : content];
}

function parseDraft(id: string, json: string): Draft | undefined {
  const { version, title, origin, savedAt, openPath, files } = JSON.parse(json) ?? {};
  const isFile = (entry: unknown): boolean =>
    Array.isArray(entry) && typeof entry[0] === "string" && typeof entry[1] === "string";
  if (version !== VERSION || !Array.isArray(files) || !files.every(isFile)) return undefined;
  return {
    id,
    title: String(title ?? ""),
    origin: String(origin ?? ""),
    savedAt: Number(savedAt) || 0,
    openPath: String(openPath ?? ""),
    files: new Map(files.map(fromStored)),
  };
}
