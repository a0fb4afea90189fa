// Reads and writes drafts in the browser's local storage.

import type { Content, Files } from "../../workbench/workspace/workspace";

/** Every later release must read what is stored, so either only add fields, or raise this version. */
const VERSION = 1;
const PREFIX = "planground.draft.";

export interface Draft {
  id: string;
  title: string;
  /** The name that the user gave it, which is listed in place of its title. */
  name?: string;
  /** The route of the example or lesson that it began as, or "". */
  origin: string;
  savedAt: number;
  openPath: string;
  files: Files;
  /** The files from which the draft's lesson started. Only those that differ from `files` are stored. */
  lessonStart?: Files;
  /** The user has agreed that this draft may hold secrets. */
  storesSecrets?: true;
}

export type DraftSummary = Pick<Draft, "id" | "title" | "name" | "origin" | "savedAt" | "files">;

/** Each draft is stored under a key of its own. No method throws, even if storage is blocked. */
export class DraftStorage {
  readonly #storage: () => Storage;

  /** This takes a function, because even reading `localStorage` throws where storage is blocked. */
  constructor(storage: () => Storage = () => localStorage) {
    this.#storage = storage;
  }

  /** Lists the drafts, newest first. */
  list(): DraftSummary[] {
    const stored = this.#withStorage((storage) =>
      Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? ""),
    );
    return (stored ?? [])
      .filter((key) => key.startsWith(PREFIX))
      .flatMap((key) => this.read(key.slice(PREFIX.length)) ?? [])
      .sort((a, b) => b.savedAt - a.savedAt);
  }

  /** Gives undefined for a draft that is absent, damaged or from a later release. Such a draft is left as it is. */
  read(id: string): Draft | undefined {
    return this.#withStorage((storage) => parseDraft(id, storage.getItem(PREFIX + id) ?? "null"));
  }

  /** Returns false if storage is blocked or full. */
  write(draft: Draft): boolean {
    const { id, files, lessonStart, ...rest } = draft;
    const start = lessonStart && {
      changed: [...lessonStart].filter(([path, content]) => files.get(path) !== content).map(toStored),
      added: [...files.keys()].filter((path) => !lessonStart.has(path)),
    };
    const stored = this.#withStorage((storage) => {
      storage.setItem(
        PREFIX + id,
        JSON.stringify({ version: VERSION, ...rest, files: [...files].map(toStored), start }),
      );
      return true;
    });
    return stored ?? false;
  }

  remove(id: string): void {
    this.#withStorage((storage) => storage.removeItem(PREFIX + id));
  }

  #withStorage<T>(use: (storage: Storage) => T): T | undefined {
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
  const { version, title, name, origin, savedAt, openPath, files, start, storesSecrets } = JSON.parse(json) ?? {};
  const isFile = (entry: unknown): boolean =>
    Array.isArray(entry) && typeof entry[0] === "string" && typeof entry[1] === "string";
  if (version !== VERSION || !Array.isArray(files) || !files.every(isFile)) return undefined;

  const present: Files = new Map(files.map(fromStored));
  const hasStart = Array.isArray(start?.added) && Array.isArray(start.changed) && start.changed.every(isFile);
  const kept = [...present].filter(([path]) => hasStart && !start.added.includes(path));

  return {
    id,
    title: String(title ?? ""),
    ...(typeof name === "string" && name !== "" && { name }),
    origin: String(origin ?? ""),
    savedAt: Number(savedAt) || 0,
    openPath: String(openPath ?? ""),
    files: present,
    ...(hasStart && { lessonStart: new Map([...kept, ...start.changed.map(fromStored)]) }),
    ...(storesSecrets === true && { storesSecrets }),
  };
}
