// The files of an open scenario, and every way of changing them.

import { batch, type ReadonlySignal, signal } from "@preact/signals";
import type { FileChanges } from "../../engine";
import { History, type Snapshot, type Versions } from "./history";
import { isInside, pathProblem } from "./paths";
import { applySplices, difference, type Splice } from "./splice";

/** The text of a file, or the bytes of one that is not UTF-8 text. */
export type Content = string | Uint8Array;

/** The files of a scenario, by their paths from the scenario's folder. */
export type Files = ReadonlyMap<string, Content>;

export type WorkspaceEvent =
  /** Something other than the editor is about to change a part of a file's text. */
  | { kind: "spliced"; path: string; splices: readonly Splice[] }
  /** These files have been added, removed or given other contents as a whole. */
  | { kind: "replaced"; paths: readonly string[] }
  /** Undo or Redo has changed the files. `label` names the step. */
  | { kind: "undone" | "redone"; label: string }
  /** Something has asked for this range of a file to be shown. */
  | { kind: "revealed"; path: string; from: number; to: number };

export const SCENARIO_FILE = "scenario.hcl";
export const LESSON_FILE = "lesson.md";

/**
 * The files being edited, which are the only state of a scenario, and their history. Every change passes through here,
 * so every change can be undone. This class does not depend on the editor, so that an embed's controls work without
 * downloading one.
 *
 * Successive changes that are given the same `gesture` object are undone together.
 */
export class Workspace {
  readonly #files = signal<Files>(new Map());
  readonly #listeners = new Set<(event: WorkspaceEvent) => void>();
  readonly files: ReadonlySignal<Files> = this.#files;
  readonly history = new History();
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

  /** Records what was typed in the editor. Listeners are not told, because the editor shows it already. */
  type(path: string, splices: readonly Splice[], gesture: object): void {
    const versions = new Map([[path, applySplices(this.text(path), splices)]]);
    batch(() => {
      this.#record(`typing in ${path}`, versions, { before: path, after: path }, gesture);
      this.#store(versions);
    });
  }

  /** Applies splices that all refer to the file's present text. Creates the file if need be. */
  splice(path: string, splices: readonly Splice[], gesture?: object): void {
    const text = applySplices(this.text(path), splices);
    if (text === this.text(path)) return;

    const versions = new Map([[path, text]]);
    batch(() => {
      this.#record(`the change to ${path}`, versions, { before: path, after: path }, gesture);
      this.#apply({ versions, openPath: this.openPath.peek() }, splices);
    });
  }

  /** Replaces the text of a file. */
  rewrite(path: string, text: string, gesture?: object): void {
    this.splice(path, [difference(this.text(path), text)], gesture);
  }

  /** Adds an empty file and opens it. If the path cannot be used, this returns the reason instead. */
  add(path: string): string | undefined {
    const problem = pathProblem(path, this.#files.peek().keys());
    if (!problem) this.put(new Map([[path, ""]]));
    return problem;
  }

  /** Adds files, in place of any with the same paths, and opens the first. */
  put(files: Files): void {
    const [first] = files.keys();
    this.#change(`adding ${files.size === 1 ? first : `${files.size} files`}`, files, first);
  }

  /**
   * Renames a file, or a folder with everything in it. If the new path cannot be used, this returns the reason instead.
   */
  rename(from: string, to: string): string | undefined {
    const destination = (path: string): string => (isInside(path, from) ? to + path.slice(from.length) : path);
    const versions = this.#removalOf(from);
    const otherPaths = [...this.#files.peek().keys()].filter((path) => !versions.has(path));

    for (const [path, content] of this.#files.peek()) {
      if (!isInside(path, from)) continue;
      const problem = pathProblem(destination(path), otherPaths);
      if (problem) return problem;
      versions.set(destination(path), content);
    }

    this.#change(`renaming ${from} to ${to}`, versions, destination(this.openPath.peek()));
    return undefined;
  }

  /** Removes a file, or a folder with everything in it. */
  remove(target: string): void {
    this.#change(`deleting ${target}`, this.#removalOf(target), this.openPath.peek());
  }

  /** Makes changes to several files as one step. `label` completes "Undo …". */
  changeAll(label: string, { written, copied, removedFolders }: FileChanges): void {
    const versions = new Map(removedFolders.flatMap((folder) => [...this.#removalOf(folder)]));
    for (const [original, copy] of copied) versions.set(copy, this.#files.peek().get(original));
    for (const [path, text] of written) versions.set(path, text);
    this.#change(label, versions, this.openPath.peek());
  }

  /** Makes the files exactly these, as one step. `label` completes "Undo …". */
  restore(label: string, files: Files, openPath = this.openPath.peek()): void {
    const present = this.#files.peek();
    const differing = [...present.keys(), ...files.keys()].filter((path) => present.get(path) !== files.get(path));
    this.#change(label, new Map(differing.map((path) => [path, files.get(path)])), openPath);
  }

  /** Takes back the last step, whichever file it was in, and opens the file that shows the result. */
  undo(): void {
    batch(() => {
      const step = this.history.back();
      if (!step) return;
      this.#apply(step.before);
      this.#emit({ kind: "undone", label: step.label });
    });
  }

  redo(): void {
    batch(() => {
      const step = this.history.forward();
      if (!step) return;
      this.#apply(step.after);
      this.#emit({ kind: "redone", label: step.label });
    });
  }

  /** Opens a file at a range. */
  reveal({ file, from, to }: { file: string; from: number; to: number }): void {
    if (!this.#files.peek().has(file)) return;
    this.openPath.value = file;
    this.#emit({ kind: "revealed", path: file, from, to });
  }

  #removalOf(target: string): Map<string, Content | undefined> {
    const paths = [...this.#files.peek().keys()].filter((path) => isInside(path, target));
    return new Map(paths.map((path) => [path, undefined]));
  }

  /** Makes and records a change to whole files. */
  #change(label: string, versions: Versions, openPath: string): void {
    const files = this.#files.peek();
    if ([...versions].every(([path, content]) => files.get(path) === content)) return;

    // Undoing the change will open a file that comes back, so that the user sees what happened.
    const open = this.openPath.peek();
    const restoredPath = versions.has(open) ? open : [...versions.keys()].find((path) => files.has(path));
    batch(() => {
      this.#record(label, versions, { before: restoredPath ?? open, after: openPath });
      this.#apply({ versions, openPath });
    });
  }

  #record(label: string, versions: Versions, open: { before: string; after: string }, gesture?: object): void {
    const present = new Map([...versions.keys()].map((path) => [path, this.#files.peek().get(path)]));
    const before = { versions: present, openPath: open.before };
    this.history.record({ label, before, after: { versions, openPath: open.after } }, gesture);
  }

  /** Changes the files and tells the listeners. `splices` say exactly how a single text changes, where that is known. */
  #apply({ versions, openPath }: Snapshot, splices?: readonly Splice[]): void {
    const replaced: string[] = [];
    for (const [path, content] of versions) {
      const present = this.#files.peek().get(path);
      if (typeof present !== "string" || typeof content !== "string") replaced.push(path);
      // Listeners are told before the text changes, because a splice's positions refer to the old text.
      else this.#emit({ kind: "spliced", path, splices: splices ?? [difference(present, content)] });
    }

    this.#store(versions);
    const files = this.#files.peek();
    this.openPath.value = [openPath, this.openPath.peek()].find((path) => files.has(path)) ?? firstFile(files);
    if (replaced.length > 0) this.#emit({ kind: "replaced", paths: replaced });
  }

  #store(versions: Versions): void {
    const files = new Map(this.#files.peek());
    for (const [path, content] of versions) {
      if (content === undefined) files.delete(path);
      else files.set(path, content);
    }
    this.#files.value = files;
  }

  #emit(event: WorkspaceEvent): void {
    for (const listener of this.#listeners) listener(event);
  }
}

/** The file to open if no other is asked for. */
function firstFile(files: Files): string {
  if (files.has("main.tf")) return "main.tf";
  const paths = [...files.keys()].sort();
  return paths.find((path) => /^[^/]+\.tf$/.test(path)) ?? paths[0] ?? "";
}
