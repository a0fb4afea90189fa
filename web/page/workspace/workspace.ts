import { batch, type ReadonlySignal, signal } from "@preact/signals";
import { isInside, pathProblem } from "./paths";

/** A scenario: the text of each file, by its path from the scenario's folder. */
export type Files = ReadonlyMap<string, string>;

/** Replaces a range of a file, counted in UTF-16 units. */
export interface Splice {
  from: number;
  to: number;
  insert: string;
}

export type WorkspaceEvent =
  | { kind: "loaded" }
  /** Splices with one `gesture`, such as one drag of a slider, undo together. */
  | { kind: "spliced"; path: string; splices: readonly Splice[]; gesture: object | undefined }
  | { kind: "moved"; from: string; to: string }
  | { kind: "removed"; path: string }
  | { kind: "revealed"; path: string; from: number; to: number; focus: boolean };

export const SCENARIO_FILE = "scenario.hcl";

/**
 * The files being edited: the only state of a scenario. It knows no editor, so that the controls
 * work without downloading one.
 */
export class Workspace {
  readonly #files = signal<Files>(new Map());
  readonly #listeners = new Set<(event: WorkspaceEvent) => void>();
  readonly files: ReadonlySignal<Files> = this.#files;
  /** The file in the editor. */
  readonly openPath = signal("");

  constructor(files: Files = new Map()) {
    this.load(files);
  }

  subscribe(listener: (event: WorkspaceEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  text(path: string): string {
    return this.#files.peek().get(path) ?? "";
  }

  /** Replaces everything, undo history included. */
  load(files: Files, openPath?: string): void {
    batch(() => {
      this.#files.value = files;
      this.openPath.value = openPath && files.has(openPath) ? openPath : firstFile(files);
      this.#emit({ kind: "loaded" });
    });
  }

  /** Takes text from the editor, which keeps its undo history itself. */
  typed(path: string, text: string): void {
    this.#files.value = new Map(this.#files.peek()).set(path, text);
  }

  /** Applies splices that all refer to the file's present text. Creates the file if need be. */
  splice(path: string, splices: readonly Splice[], gesture?: object): void {
    const before = this.text(path);
    const after = applySplices(before, splices);
    if (after === before) return;
    batch(() => {
      // Listeners come first, since the splices' positions are those of the old text.
      this.#emit({ kind: "spliced", path, splices, gesture });
      this.typed(path, after);
    });
  }

  /** Adds a file and opens it. Returns why not, if it cannot. */
  add(path: string, text = ""): string | undefined {
    const problem = pathProblem(path, this.#files.peek().keys());
    if (problem) return problem;
    batch(() => {
      this.typed(path, text);
      this.openPath.value = path;
    });
    return undefined;
  }

  /** Renames a file, or a folder with all in it. Returns why not, if it cannot. */
  rename(from: string, to: string): string | undefined {
    const files = new Map(this.#files.peek());
    const moving = [...files].filter(([path]) => isInside(path, from));
    for (const [path] of moving) files.delete(path);
    const destination = (path: string): string => to + path.slice(from.length);
    const staying = [...files.keys()];
    for (const [path, text] of moving) {
      const problem = pathProblem(destination(path), staying);
      if (problem) return problem;
      files.set(destination(path), text);
    }
    batch(() => {
      this.#files.value = files;
      for (const [path] of moving) this.#emit({ kind: "moved", from: path, to: destination(path) });
      const open = this.openPath.peek();
      if (isInside(open, from)) this.openPath.value = destination(open);
    });
    return undefined;
  }

  /** Removes a file or a folder, and returns what went, so that it can be put back. */
  remove(target: string): Files {
    const all = [...this.#files.peek()];
    const removed = new Map(all.filter(([path]) => isInside(path, target)));
    const kept = new Map(all.filter(([path]) => !removed.has(path)));
    batch(() => {
      this.#files.value = kept;
      if (removed.has(this.openPath.peek())) this.openPath.value = firstFile(kept);
      for (const path of removed.keys()) this.#emit({ kind: "removed", path });
    });
    return removed;
  }

  /** Opens a file at a range. */
  reveal(path: string, from: number, to: number, focus = true): void {
    if (!this.#files.peek().has(path)) return;
    this.openPath.value = path;
    this.#emit({ kind: "revealed", path, from, to, focus });
  }

  #emit(event: WorkspaceEvent): void {
    for (const listener of this.#listeners) listener(event);
  }
}

function applySplices(text: string, splices: readonly Splice[]): string {
  let result = "";
  let copied = 0;
  for (const { from, to, insert } of [...splices].sort((a, b) => a.from - b.from)) {
    result += text.slice(copied, from) + insert;
    copied = to;
  }
  return result + text.slice(copied);
}

function firstFile(files: Files): string {
  if (files.has("main.tf")) return "main.tf";
  const paths = [...files.keys()].sort();
  return paths.find((path) => /^[^/]+\.tf$/.test(path)) ?? paths[0] ?? "";
}
