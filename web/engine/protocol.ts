// The messages between the page and the worker. Only one call is under way at a time, so a message needs no id.

import type { EngineErrorKind } from "./error.ts";
import type {
  Advised,
  AftermathPart,
  Axis,
  ChangeReview,
  ChangeReviewRequest,
  ChapterName,
  Completions,
  DraftReview,
  Edit,
  Edited,
  EditMark,
  Explanation,
  ExportFormat,
  FileChanges,
  FileDiff,
  Fix,
  Focus,
  FolderReading,
  GoalVerdict,
  ImportNote,
  ImportRequest,
  ImportSelection,
  Lesson,
  LessonReport,
  Log,
  Moment,
  Packed,
  PastEdit,
  PhaseTiming,
  PlanText,
  Progress,
  ReplacementMark,
  Report,
  Scripted,
  SettingsBlock,
  ShareChoices,
  Subject,
  Swept,
  Update,
} from "./wire.ts";

/** The files of a scenario by their paths, with forward slashes and no leading `./`. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

export type FileEntries = [name: string, content: string | Uint8Array][];

/** What a link holds. A file that is valid UTF-8 comes back as a string, any other as bytes. */
export type Shared = { files: Files; focus: Focus };

/** The scenario that an import made, and its notes on what it found. */
export type Imported = { files: Files; notes: ImportNote[] };

/** The files that a scenario tried to read in vain, and the folders that it looked into. */
export type WantedPaths = { files: string[]; folders: string[] };

export type UpdateAnswer = { update: Update; timings: PhaseTiming[] };
/** The command line's flags that override `scenario.hcl`. crate/playground/src/flags.rs reads them. */
export interface Flags {
  /** Each is a `--var`, or without a name a `--var-file`, whose text is the path. */
  inputs?: { name: string | null; text: string }[];
  targets?: string[];
  excludes?: string[];
  replace?: string[];
  destroy?: boolean;
  refresh?: boolean;
  apply?: string;
  parallelism?: number;
  dialect?: "terraform" | "opentofu";
  state?: string;
  seed?: number;
  makesUpValues?: boolean;
}

/** The functions that crate/wasm exports. */
export interface Calls {
  update(session: number, changed: FileEntries, removed: string[], chapter: ChapterName | null): UpdateAnswer;
  close(session: number): void;
  explain(session: number, lane: number, subject: Subject, atMs: number): Explanation;
  judge(session: number, start: FileEntries): GoalVerdict;
  locate(session: number, pointer: string): Moment;
  readLesson(start: FileEntries): Lesson | null;
  checkLesson(start: FileEntries): LessonReport | null;
  planText(session: number, lane: number): PlanText;
  log(session: number, lane: number): Log;
  aftermath(session: number, lane: number): AftermathPart[];
  fixes(session: number, lane: number): Fix[];
  diff(session: number, lane: number): FileDiff[];
  editMarks(session: number, lane: number, file: string, text: string): EditMark[];
  editPast(files: FileEntries, edit: PastEdit): FileChanges;
  exportText(session: number, format: ExportFormat, lane: number, link: string): string;
  cloud(session: number, selector: string): SettingsBlock;
  review(files: FileEntries, alsoKept: readonly string[]): DraftReview;
  edit(session: number, text: string, edits: Edit[]): Edited;
  complete(session: number, file: string, text: string, offset: number): Completions;
  replacementMarks(file: string, text: string): ReplacementMark[];
  supplyProvider(name: string, compressed: Uint8Array): void;
  packLink(files: FileEntries, focus: Focus, choices: ShareChoices): Packed;
  encodeLink(files: FileEntries, focus: Focus, choices: ShareChoices): string;
  decodeLink(link: string): { files: FileEntries; focus: Focus };
  wantedPaths(files: FileEntries): WantedPaths;
  decodeSource(path: string, bytes: Uint8Array): string | undefined;
  planReport(files: FileEntries, variant: string | undefined): Report;
  compareReport(files: FileEntries, seed: number | undefined): Report;
  withFlags(files: FileEntries, flags: Flags): Report;
  openStudy(files: FileEntries, variant: string): void;
  sweepValues(axis: Axis, given: string[]): string[];
  sweepPoint(axis: Axis, value: string, runs: number): Swept;
  advise(runs: number): Advised;
  writeScript(): Scripted;
  readFolder(files: FileEntries): FolderReading;
  selectImport(files: FileEntries): ImportSelection;
  importPlan(files: FileEntries, request: ImportRequest): { files: FileEntries; notes: ImportNote[] };
  reviewChange(files: FileEntries, request: ChangeReviewRequest): { review: ChangeReview; files: FileEntries };
}

export type Request =
  { type: "start"; module: WebAssembly.Module } | { type: "call"; method: keyof Calls; args: unknown[] };

export type Reply =
  | { type: "result"; value: unknown }
  | { type: "error"; kind: EngineErrorKind; message: string }
  /** The call has not been carried out, and can be sent again once these providers' data is supplied. */
  | { type: "needs"; providers: string[] }
  | { type: "progress"; progress: Progress };

/** A started worker, in a browser or in Node. */
export interface Port {
  send(request: Request): void;
  terminate(): void;
}

/** Starts a worker. `onFailure` is called if it does not load, or if it ends without a reply. */
export type Spawn = (onReply: (reply: Reply) => void, onFailure: (message: string) => void) => Port;

/** Where the wasm, the providers' data and the worker come from. */
export interface Platform {
  load(): Promise<WebAssembly.Module>;
  loadProvider(name: string): Promise<Uint8Array>;
  spawn: Spawn;
}

export interface ReviewedChange extends ChangeReview {
  /** The scenario that plays the change. It has no files if none could be written. */
  files: Files;
}
