/** The messages between the client and the worker. One call is in flight at a time, so none needs an id. */

import type { EngineErrorKind } from "./error.ts";
import type {
  Advice,
  Axis,
  Completions,
  DraftReview,
  Edit,
  Edited,
  Explanation,
  ExportFormat,
  Focus,
  Log,
  Packed,
  Phase,
  PlanText,
  Script,
  SettingsBlock,
  ShareChoices,
  Subject,
  SweepPoint,
  Timeline,
  Update,
} from "./wire.ts";

/** A scenario: its files by path, with forward slashes and no leading `./`. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

export type FileEntries = [name: string, content: string | Uint8Array][];

/** What a link holds. A file that is valid UTF-8 comes back as a string, any other as bytes. */
export type Shared = { files: Files; focus: Focus };

/** What the engine has started on. */
export type Progress = { phase: Phase; variant: string };

export type PhaseTiming = Progress & { ms: number };

/** What Terraform would pick up in a folder: a new text for `scenario.hcl` that names it, and what to tell the user. */
export type FolderReading = { scenario: string | null; note: string | null; warning: string | null };

/** The paths of what an import can use among some files. `folder` holds a configuration. */
export type ImportSelection = { plan: string | null; log: string | null; folder: string | null };

/** The paths name entries of the files that go with it. */
export type ImportRequest = ImportSelection & { plan: string; anonymize: boolean; keep: string[] };

/** One line of what an import made of its files. `caution` marks what is missing or guessed. */
export type ImportNote = { topic: string; text: string; caution: boolean; examples: string[] };

export type Imported = { files: Files; notes: ImportNote[] };

/** The JSON that the command line prints: its result, or the list of diagnostics that stopped it. */
export type Report = { result: string } | { diagnostics: string };

/** A whole text of `scenario.hcl`, and the variant that is new in it. */
export type Addition = { scenario: string; variant: string };

export type Swept = { point: SweepPoint; addition: Addition };

/** There is an addition for each pick. */
export type Advised = { advice: Advice; additions: Addition[] };

export type Scripted = { script: Script; timelines: [variant: Timeline, script: Timeline] };

export interface Calls {
  update(session: number, changed: FileEntries, removed: string[]): { update: Update; timings: PhaseTiming[] };
  close(session: number): void;
  explain(session: number, lane: number, subject: Subject, atMs: number): Explanation;
  planText(session: number, lane: number): PlanText;
  log(session: number, lane: number): Log;
  exportText(session: number, format: ExportFormat, lane: number, link: string): string;
  cloud(session: number, selector: string): SettingsBlock;
  review(files: FileEntries, alsoKept: readonly string[]): DraftReview;
  edit(session: number, text: string, edits: Edit[]): Edited;
  complete(session: number, file: string, text: string, offset: number): Completions;
  packLink(files: FileEntries, focus: Focus, choices: ShareChoices): Packed;
  encodeLink(files: FileEntries, focus: Focus, choices: ShareChoices): string;
  decodeLink(link: string): { files: FileEntries; focus: Focus };
  decodeSource(path: string, bytes: Uint8Array): string | undefined;
  planReport(files: FileEntries, variant: string | undefined): Report;
  compareReport(files: FileEntries, seed: number | undefined): Report;
  openStudy(files: FileEntries, variant: string): void;
  sweepValues(axis: Axis, given: string[]): string[];
  sweepPoint(axis: Axis, value: string, runs: number): Swept;
  advise(runs: number): Advised;
  writeScript(): Scripted;
  readFolder(files: FileEntries): FolderReading;
  selectImport(files: FileEntries): ImportSelection;
  importPlan(files: FileEntries, request: ImportRequest): { files: FileEntries; notes: ImportNote[] };
}

export type Request =
  { type: "start"; module: WebAssembly.Module } | { type: "call"; method: keyof Calls; args: unknown[] };

export type Reply =
  | { type: "result"; value: unknown }
  | { type: "error"; kind: EngineErrorKind; message: string }
  | ({ type: "progress" } & Progress);

/** A started worker, in a browser or in Node. */
export interface Port {
  send(request: Request): void;
  terminate(): void;
}

/** Starts a worker. `onFailure` reports one that did not load, or died without a word. */
export type Spawn = (onReply: (reply: Reply) => void, onFailure: (message: string) => void) => Port;

/** Where the wasm and the worker come from. */
export interface Platform {
  load(): Promise<WebAssembly.Module>;
  spawn: Spawn;
}
