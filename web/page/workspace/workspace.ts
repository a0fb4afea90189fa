import { batch, type ReadonlySignal, signal } from "@preact/signals";
import { isInside, pathProblem } from "./paths";

/** Text, or the bytes of a file that only functions such as `filebase64` read. */
export type Content = string | Uint8Array;

/** A scenario: each file, by its path from the scenario's folder. */
export type Files = ReadonlyMap<string, Content>;

/** Replaces a range of a file, counted in UTF-16 units. */
export interface Splice {
  from: number;
  to: number;
  insert: string;
}

export type WorkspaceEvent =
  /** Splices with one `gesture`, such as one drag of a slider, undo together. */
  | { kind: "spliced"; path: string; splices: readonly Splice[]; gesture: object | undefined }
  | { kind: "moved"; from: string; to: string }
  | { kind: "removed"; path: string }
  | { kind: "revealed"; path: string; from: number; to: number };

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

  constructor(files: Files, openPath = "") {
    this.#files.value = files;
    this.openPath.value = files.has(openPath) ? openPath : firstFile(files);
  }

  subscribe(listener: (event: WorkspaceEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  text(path: string): string {
    const content = this.#files.peek().get(path);
    return typeof content === "string" ? content : "";
  }

  /** For the editor, which keeps its undo history itself. Others use `splice` or `add`. */
  write(path: string, content: Content): void {
    this.#files.value = new Map(this.#files.peek()).set(path, content);
  }

  /** Applies splices that all refer to the file's present text. Creates the file if need be. */
  splice(path: string, splices: readonly Splice[], gesture?: object): void {
    const before = this.text(path);
    const after = applySplices(before, splices);
    if (after === before) return;
    batch(() => {
      // Listeners come first, since the splices' positions are those of the old text.
      this.#emit({ kind: "spliced", path, splices, gesture });
      this.write(path, after);
      if (this.openPath.peek() === "") this.openPath.value = path;
    });
  }

  /** Adds a file and opens it. Returns why not, if it cannot. */
  add(path: string, content: Content = ""): string | undefined {
    const problem = pathProblem(path, this.#files.peek().keys());
    if (problem) return problem;
    batch(() => {
      this.write(path, content);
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
  reveal({ file, from, to }: { file: string; from: number; to: number }): void {
    if (!this.#files.peek().has(file)) return;
    this.openPath.value = file;
    this.#emit({ kind: "revealed", path: file, from, to });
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
