// Generated from crate/playground/src/wire by:
// UPDATE_WIRE=1 cargo test -p planground-playground typescript

import type { Advice, Script, SweepPoint } from "./tuning-json.ts";

/** Stands for "no index" in a column of indices. */
export const NONE = 0xffffffff;

/** What a cell or an operation is doing. */
export const State = {
  /** The cell is not in this variant's plan. */
  Absent: 0,
  /** The plan leaves the cell as it is. */
  Unchanged: 1,
  /** It waits for other operations, or for its turn in a rollout. */
  Waiting: 2,
  /** It could start, but waits for a parallelism slot. */
  Ready: 3,
  /** Its progress is the share of this segment that has passed. */
  Running: 4,
  /** It holds its slot and waits to retry. Each of its first few rejected attempts starts a new segment. */
  BackingOff: 5,
  /** It holds its slot and waits for a lock in the provider. */
  Locked: 6,
  /** It has ended, but its object is not healthy yet. It holds no slot. */
  WarmingUp: 7,
  Done: 8,
  Failed: 9,
  Skipped: 10,
} as const;
export type State = (typeof State)[keyof typeof State];

/** What is done to a cell, or by an operation. An operation is one of the first five. */
export const Action = {
  Create: 0,
  Update: 1,
  Delete: 2,
  /** The read of a data source. */
  Read: 3,
  /** The read of an existing object before anything changes. */
  Refresh: 4,
  /** The old object is destroyed, and then the new one is created. */
  Replace: 5,
  /** The new object is created, and then the old one is destroyed. */
  ReplaceCreateFirst: 6,
  /** The object is removed from the state without being destroyed. */
  Forget: 7,
  Nothing: 8,
} as const;
export type Action = (typeof Action)[keyof typeof Action];

/** Whether the instance of a cell can serve. */
export const Health = {
  /** No object exists. */
  Missing: 0,
  /** An object exists, but none is healthy. */
  Down: 1,
  Healthy: 2,
} as const;
export type Health = (typeof Health)[keyof typeof Health];

/**
 * The answer to a change of the files.
 */
export type Update = {
/**
 * Every error and warning, including those of single variants. Each is listed once.
 */
diagnostics: Array<Diagnostic>,
/**
 * Absent when the files have errors that leave nothing to show. The last good run then
 * stays current.
 */
run: RunUpdate | null,
/**
 * Absent when errors keep the configuration from being read.
 */
inputs: RootInputs | null, };

/**
 * What the engine is busy with during an update.
 */
export type Phase = "planning" | "ordering" | "simulating" | "drawing";

/**
 * A phase that the engine has started, and the variant that it is for.
 */
export type Progress = { phase: Phase, variant: string, };

/**
 * How much real time one phase of an update took.
 */
export type PhaseTiming = { phase: Phase, variant: string, ms: number, };

/**
 * The runs of all variants, without the large parts that the page has already.
 */
export type RunUpdate = { title: string | null,
/**
 * Absent if it is the same as in the last run.
 */
picture: Picture | null,
/**
 * Absent if they are the same as in the last run.
 */
blockPlaces: BlockPlaces | null,
/**
 * One for each variant, in the order in which they are written. A frozen apply is the same
 * in all variants, and has only one.
 */
lanes: Array<Lane>,
/**
 * Where the shared time axis ends, which is the latest `endMs` of any lane.
 */
endMs: number, controls: Controls, story: Story,
/**
 * The captions of this apply, in the order of their moments.
 */
captions: Array<Caption>, };

/**
 * A stretch of a file, counted in UTF-16 units of the text exactly as it was given.
 */
export type Place = { file: string, from: number, to: number,
/**
 * The line of `from`, counted from 1.
 */
line: number,
/**
 * The column of `from`, counted from 1.
 */
column: number, };

export type Severity = "error" | "warning";

/**
 * An error or a warning.
 */
export type Diagnostic = { severity: Severity, summary: string, detail: string, place: Place | null,
/**
 * What to do about it. A hint may span lines and hold HCL to paste.
 */
hints: Array<string>, related: Array<RelatedPlace>,
/**
 * The variants that it concerns. Empty when it concerns all.
 */
variants: Array<string>, };

/**
 * Another place that bears on a diagnostic.
 */
export type RelatedPlace = { message: string, place: Place, };

/**
 * What is drawn, without positions. It stays the same while only settings change.
 */
export type Picture = {
/**
 * A parent comes before its children.
 */
frames: Array<Frame>,
/**
 * In address order.
 */
boxes: Array<ResourceBox>, cells: Cells,
/**
 * The dependencies between boxes in any of the plans, without those that others in the same
 * plan imply. Each lane lists the ones that it has.
 */
edges: Array<Edge>, };

/**
 * A module call, standing for all of its instances.
 */
export type Frame = {
/**
 * An address such as `module.app.module.db`. It is also the frame's selector, and its
 * identity from one picture to the next.
 */
address: string,
/**
 * The last name in the address, such as `db`.
 */
name: string, parent: number | null, };

/**
 * A `resource` or `data` block, standing for its instances in all instances of its module.
 */
export type ResourceBox = {
/**
 * An address such as `module.app.aws_instance.web`. It is also the box's selector, and its
 * identity from one picture to the next.
 */
address: string, resourceType: string, name: string, isData: boolean,
/**
 * Whether a `rolling` block with its address would have members.
 */
canRoll: boolean,
/**
 * The selector of its type, such as `aws_instance` or `data.aws_ami`.
 */
typeSelector: string,
/**
 * The selector of its provider, such as `provider.aws`.
 */
provider: string, frame: number | null,
/**
 * Its cells are `firstCell` up to `firstCell + cellCount`. It may have none (`count = 0`).
 */
firstCell: number, cellCount: number, };

/**
 * There is one cell for each resource instance. The cells of a box are next to each other.
 */
export type Cells = {
/**
 * An address such as `module.app["a"].aws_instance.web[0]`.
 */
address: Array<string>, box: Uint32Array, };

/**
 * Between boxes, `to` depends on `from`. Between operations, `from` ends before `to` starts.
 */
export type Edge = { from: number, to: number, kind: EdgeKind, };

/**
 * Why an edge exists. The last four occur between operations only.
 */
export type EdgeKind = "reference" | "dependsOn" | "provider" | "state" | "inferred" | "destroyOrder" | "replacement" | "createBeforeDestroy" | "rollout";

/**
 * Where the blocks behind the picture are written. These are kept apart from the picture,
 * because typing moves them while the picture stays the same.
 */
export type BlockPlaces = {
/**
 * The whole block of each frame. Absent when only the state knows it.
 */
frames: Array<Place | null>,
/**
 * The whole block of each box. Absent when only the state knows it.
 */
boxes: Array<Place | null>, };

/**
 * One variant's run. A refused lane has no operations, and its cells are all `Absent`.
 */
export type Lane = { name: string, status: Status, verdict: Verdict, summary: LaneSummary,
/**
 * The reasons to be unsure of its duration. The most important comes first.
 */
doubts: Array<Doubt>,
/**
 * What the variant uses that today's Terraform lacks, such as `a rollout`.
 */
proposals: Array<string>, availability: Availability,
/**
 * Why the variant cannot run, if it is refused.
 */
diagnostics: Array<Diagnostic>, cycle: Array<CycleStep> | null,
/**
 * When the last operation has ended and the last object is healthy.
 */
endMs: number, cells: LaneCells,
/**
 * The edges of the picture that this variant's plan has.
 */
edges: Uint32Array, operations: Operations,
/**
 * The number of rows in the timeline.
 */
slotCount: number,
/**
 * The operations on the critical path, from the first to the last.
 */
criticalPath: Uint32Array,
/**
 * Every moment at which something changes, ascending from 0.
 */
eventTimes: Float64Array, series: Array<Series>,
/**
 * The dependencies between operations, without those that others imply. Absent if there
 * are too many operations to draw.
 */
operationEdges: Array<Edge> | null, timeSpent: Array<TimeSpent>, };

export type Status = "succeeded" | "failed" | "refused";

/**
 * Which real tool can do what a lane shows.
 */
export type Availability = "terraform" | "openTofu" | "proposal" | "unavailable";

/**
 * How the run ends, in a few words for the lane's heading, such as `etcd down 2m40s`.
 */
export type Verdict = { good: boolean, text: string, };

/**
 * The figures that `planground compare` prints.
 */
export type LaneSummary = { durationMs: number, lowerBoundMs: number, completed: number, failed: number, skipped: number, throttled: number, conflicts: number, timeouts: number, peakInFlight: number, services: Array<LaneService>,
/**
 * This and the next two are the totals in `Plan: 3 to add, 0 to change, 3 to destroy`.
 */
toAdd: number, toChange: number, toDestroy: number, };

export type LaneService = { name: string, minHealthy: number, lowestHealthy: number, mostObjects: number, downtimeMs: number, };

/**
 * One node of a cycle. It waits for the next, and the last waits for the first.
 */
export type CycleStep = { label: string, box: number | null, kind: EdgeKind,
/**
 * Why it waits for the next.
 */
reason: string, place: Place | null, };

/**
 * The states of many cells or operations over time.
 *
 * Item `i` has the segments from `first[i]` up to `first[i + 1]`. It has at least one, which
 * starts at 0. Each segment lasts until the next one starts, and the last one for ever.
 */
export type Tracks = { first: Uint32Array,
/**
 * When each segment starts, strictly ascending within an item.
 */
at: Float64Array,
/**
 * The `State` of each segment.
 */
state: Uint8Array, };

/**
 * The picture's cells in this lane.
 */
export type LaneCells = {
/**
 * The `Action` of each cell.
 */
action: Uint8Array, tracks: Tracks,
/**
 * The operation that each segment shows, or `NONE`.
 */
segmentOperation: Uint32Array,
/**
 * The `Health` during each segment.
 */
segmentHealth: Uint8Array, };

/**
 * Each column has one entry for each operation. A replacement is two operations.
 */
export type Operations = { cell: Uint32Array, action: Uint8Array,
/**
 * Its row of the timeline, or `NONE` if it never started.
 */
slot: Uint32Array,
/**
 * When it took its slot, or -1.
 */
start: Float64Array,
/**
 * When it gave its slot back, or -1.
 */
end: Float64Array,
/**
 * The last operation that it waits for before it is ready. It is `NONE` if there is none,
 * or if the last wait is for a turn in a rollout.
 */
waitsFor: Uint32Array, tracks: Tracks, };

/**
 * A quantity over time. The first point is at 0, and the last value holds to the end.
 */
export type Series = { kind: SeriesKind,
/**
 * The service's name, or the selector of the limit or bucket. Empty for the global limit.
 */
label: string,
/**
 * The limit, the burst, or the fewest healthy members allowed.
 */
bound: number,
/**
 * For a service, the cells of its members.
 */
members: Uint32Array,
/**
 * Whether a value holds until the next point. Otherwise straight lines join the points.
 */
stepped: boolean,
/**
 * The times of the points, in ascending order. Two points at one time are a jump.
 */
at: Float64Array, value: Float64Array, };

export type SeriesKind = "inFlight" | "limit" | "tokens" | "healthy";

/**
 * Where the time went.
 */
export type TimeSpent = { cause: TimeCause,
/**
 * The cause in words, such as `waiting for a dependency`.
 */
label: string,
/**
 * The time of all operations together.
 */
totalMs: number,
/**
 * The time along the critical path. Over all causes, it adds up to the duration.
 */
criticalMs: number, };

export type TimeCause = "working" | "dependency" | "rollout" | "slot" | "limit" | "backingOff" | "locked" | "warmingUp";

export type RootInputs = {
/**
 * The root module's variables.
 */
variables: Array<Variable>,
/**
 * The variable files that are in use, in their order, and then those that could be.
 */
variableFiles: Array<VariableFile>,
/**
 * The required variables that have no value, in any variant or apply.
 */
missingValues: Array<string>, missingModules: Array<MissingModule>,
/**
 * The folder of the root module that lacks those modules, or `.`.
 */
rootFolder: string, };

export type Variable = { name: string, description: string,
/**
 * A type such as `list(string)`, or `any` if none is declared.
 */
declaredType: string,
/**
 * Whether it has no default.
 */
isRequired: boolean,
/**
 * Absent unless a `before` block evaluates a configuration that has this variable.
 */
before: VariableValue | null, after: VariableValue, };

/**
 * The value that wins, and where it comes from.
 */
export type VariableValue = { source: ValueSource,
/**
 * The value as HCL. It is empty if there is none, or if it is a secret in a variable file.
 */
text: string,
/**
 * The path of the file or the name of the variant, if the value comes from one.
 */
setBy: string | null, };

export type ValueSource = "missing" | "standIn" | "default" | "file" | "scenario" | "variant";

/**
 * A variable file that is read only if `var_files` names it.
 */
export type VariableFile = { path: string, isUsed: boolean, };

/**
 * A `module` block whose files are absent.
 */
export type MissingModule = { address: string,
/**
 * The key of its entry in the manifest that `terraform get` writes.
 */
key: string, source: string, version: string | null,
/**
 * Where its files belong, if the source is a local path.
 */
localFolder: string | null, };

export type Controls = { seed: number,
/**
 * Whether the change starts from a `before` block, and not from nothing or another apply.
 */
hasBefore: boolean,
/**
 * The state file that says what exists. Variables then have no value before the change.
 */
beforeState: string | null,
/**
 * Whether an imported log gives times, which take the place of those in the profiles.
 */
hasLoggedTimes: boolean,
/**
 * The names of the variables whose value is a number, which a sweep can vary.
 */
numericVariables: Array<string>,
/**
 * One for each lane.
 */
variants: Array<VariantControls>,
/**
 * The scenario's own `simulate` blocks, followed by one for each resource type in the plan
 * that has no block yet.
 */
cloud: Array<SettingsBlock>, };

export type VariantControls = {
/**
 * Whether the variant replays a real run, which no setting can change.
 */
replays: boolean,
/**
 * The settings of the `variant` block itself, such as `parallelism`.
 */
variant: SettingsBlock,
/**
 * The variant's limits, including those in the configuration.
 */
limits: Array<SettingsBlock>,
/**
 * The variant's rollouts, including those in the configuration.
 */
rollouts: Array<SettingsBlock>,
/**
 * The variant's own `simulate` blocks.
 */
cloud: Array<SettingsBlock>, };

/**
 * A block of `scenario.hcl`, which need not be written yet, with the values that are in force.
 */
export type SettingsBlock = {
/**
 * The variant's name, or the selector.
 */
label: string,
/**
 * The path by which an `Edit` names the block.
 */
path: Array<BlockName>, origin: Origin, place: Place | null,
/**
 * How many instances it selects.
 */
matches: number, settings: Array<Setting>, };

export type Setting = {
/**
 * The name by which an `Edit` names the setting. A dot leads into a nested block, as in
 * `rate_limit.per_second`.
 */
name: string, kind: SettingKind,
/**
 * The value for a slider. A duration is in milliseconds, a distribution gives its median,
 * and a flag is 0 or 1. Absent if nothing is set and there is no default.
 */
number: number | null,
/**
 * The value to display, such as `90s`, `25%` or `critical_path`. Empty if nothing is set
 * and there is no default.
 */
text: string,
/**
 * The allowed values of a `choice`.
 */
choices: Array<string>,
/**
 * Whether it is a duration that cannot be zero, such as a timeout.
 */
mustBePositive: boolean, origin: Origin, place: Place | null,
/**
 * Whether this very block has the setting, so that unsetting it would change something.
 */
isWritten: boolean,
/**
 * The name of a nested block that makes no sense without this setting, as `rate_limit` is
 * for `rate_limit.per_second`. To take the setting away, take that block away.
 */
leads: string | null, prominence: Prominence, };

/**
 * When a setting deserves a row among the controls.
 */
export type Prominence = "always" | "onRequest" | "never";

export type SettingKind = "count" | "number" | "percent" | "duration" | "flag" | "choice" | "text" | "hcl";

/**
 * Where a value comes from.
 */
export type Origin = "default" | "profile" | "assumed" | "configuration" | "scenario" | "variant";

/**
 * One step of the path to a block, such as `variant "rolling"`, or `before` with no label.
 */
export type BlockName = { name: string, label: string | null, };

/**
 * A change to `scenario.hcl`. Each kind is a method of the scenario crate's `Editor`, which
 * says what it does.
 */
export type Edit = { "kind": "set", path: Array<BlockName>, name: string, value: SettingValue, } | { "kind": "unset", path: Array<BlockName>, name: string, } | { "kind": "removeBlock", path: Array<BlockName>, } | { "kind": "addVariant", name: string, copy: string | null, } | { "kind": "renameVariant", name: string, to: string, } | { "kind": "removeVariant", name: string, } | { "kind": "setVariable", side: VariableSide, name: string, typed: string | null, } | { "kind": "setVariableFiles", paths: Array<string>, } | { "kind": "makeUpValues" };

/**
 * The block in which a variable is set.
 */
export type VariableSide = "before" | "change";

export type SettingValue = { "number": number } | { "durationMs": number } | { "flag": boolean } | { "text": string } | { "hcl": string } | { "typed": { text: string, kind: SettingKind, } };

/**
 * The result of some edits.
 */
export type Edited = {
/**
 * The changes to the text that was given. They are in ascending order, do not overlap, and
 * count UTF-16 units.
 */
changes: Array<TextChange>,
/**
 * The whole new text.
 */
text: string, };

export type TextChange = { from: number, to: number, insert: string, };

/**
 * What could be typed at the cursor. The editor filters by what is there already.
 */
export type Completions = {
/**
 * Where the text to be replaced starts, in UTF-16 units.
 */
from: number, options: Array<Completion>, };

export type Completion = { label: string, kind: CompletionKind, detail: string,
/**
 * What to insert, where it differs from the label. `${}` marks where the cursor goes.
 */
snippet: string | null, };

export type CompletionKind = "block" | "setting" | "value" | "selector" | "reference" | "function";

/**
 * The name of an argument whose change may replace its resource, in UTF-16 units.
 */
export type ReplacementMark = { from: number, to: number,
/**
 * Whether every change does, and not only some.
 */
isAlways: boolean, note: string, };

/**
 * Something that can be selected and explained.
 */
export type Subject = { kind: SubjectKind,
/**
 * An index into the picture's list of that kind, or into the lane's for operations and
 * their edges. It is 0 for the lane itself.
 */
index: number, };

export type SubjectKind = "lane" | "frame" | "box" | "cell" | "edge" | "operation" | "operationEdge";

export type Explanation = { title: string, place: Place | null,
/**
 * The most important section comes first, and none is empty.
 */
sections: Array<Section>,
/**
 * What its operations did, in order of time.
 */
history: Array<Episode>,
/**
 * The answer is the same from this moment until just before `validUntilMs`.
 */
validFromMs: number,
/**
 * Absent if the answer does not change any more.
 */
validUntilMs: number | null, };

export type Section = { topic: Topic, heading: string, sentences: Array<Sentence>, };

export type Topic = "now" | "outcome" | "change" | "unknown" | "order" | "criticalPath" | "time" | "cloud";

/**
 * A stretch of time in which an operation did one thing.
 */
export type Episode = { fromMs: number, toMs: number, operation: number, state: State, sentence: Sentence, };

/**
 * The parts are joined with nothing between them. They must be shown as text, never as markup.
 */
export type Sentence = { parts: Array<Part>,
/**
 * Whether the sentence rests on a guess or an assumed figure. If so, its words say that
 * too.
 */
guess: boolean, };

export type Part = { text: string,
/**
 * Whether the text is an address, a name or HCL.
 */
code: boolean, link: Link | null, };

export type Link = { "kind": "source", place: Place, } | { "kind": "subject", subject: Subject, } | { "kind": "moment", ms: number, } | { "kind": "setting", path: Array<BlockName>, name: string, place: Place | null, };

export type Doubt = {
/**
 * A few words, such as `40% assumed`.
 */
brief: string,
/**
 * A sentence or two, which name the setting that would settle it.
 */
detail: string,
/**
 * The control of that setting.
 */
link: Link, };

/**
 * An edit that ends a failure with today's Terraform.
 */
export type Fix = { steps: Array<Sentence>,
/**
 * A sentence about the run with the fix.
 */
outcome: string, changes: FileChanges, };

/**
 * Where the lanes stand in the story. A scenario without `apply` blocks has one chapter.
 */
export type Story = {
/**
 * The position of the chapter that the lanes show. A variant with fewer applies shows its
 * last.
 */
position: number,
/**
 * One for each variant.
 */
variants: Array<VariantStory>,
/**
 * Whether anything is said to come before the last apply.
 */
hasPast: boolean,
/**
 * Whether the apply before the last one is frozen.
 */
canTakeBack: boolean,
/**
 * Whether the last apply is a destroy.
 */
destroys: boolean,
/**
 * Whether `before` applies the files that are being edited.
 */
hasUnfrozenBefore: boolean, isImported: boolean, };

export type VariantStory = { variant: string, chapters: Array<Chapter>, };

export type Chapter = {
/**
 * The name of the `apply` block, or nothing for a `change`.
 */
name: string | null, status: Status, verdict: Verdict,
/**
 * When it starts on the clock of the story.
 */
startsAtMs: number, durationMs: number, isFrozen: boolean, };

/**
 * Names a chapter by an apply. The variant matters only if several have an apply of that name.
 */
export type ChapterName = { variant: string | null, apply: string, };

/**
 * A step of the loop. Each is a function of the scenario crate's `edit::past`.
 */
export type PastEdit = { "kind": "keepResult", variant: string, } | { "kind": "takeBack" } | { "kind": "startFromNothing" } | { "kind": "setDestroy", on: boolean, } | { "kind": "freezeBefore" };

/**
 * Changes to several files, which belong together.
 */
export type FileChanges = {
/**
 * The path and the new text of each file.
 */
written: Array<[string, string]>,
/**
 * The path of each file to copy, and that of its copy.
 */
copied: Array<[string, string]>, removedFolders: Array<string>, };

/**
 * What an apply changes in one file, or in the settings, compared with the apply before it.
 */
export type FileDiff = { name: string,
/**
 * The file as this apply has it, unless it is gone or is no file.
 */
path: string | null, lines: Array<DiffLine>, };

export type DiffLine = { kind: DiffLineKind, text: string, };

export type DiffLineKind = "same" | "added" | "removed" | "gap";

/**
 * Some lines of a file that differ from what was applied.
 */
export type EditMark = {
/**
 * The first line, counted from 0.
 */
line: number,
/**
 * It is 0 where lines have only been removed.
 */
lineCount: number,
/**
 * The lines that were in their place.
 */
applied: Array<string>, };

/**
 * One part of what a failed apply has left, such as the operations that it skipped.
 */
export type AftermathPart = { heading: string, items: Array<AftermathItem>, };

/**
 * It reads as `action address: remark`, and may lack either half.
 */
export type AftermathItem = { action: string, address: string | null, remark: string, };

/**
 * The plan as Terraform prints it.
 */
export type PlanText = { lines: Array<string>,
/**
 * The cell that each line is about, or `NONE`.
 */
cell: Uint32Array, };

/**
 * The apply log as Terraform prints it.
 */
export type Log = { lines: Array<string>,
/**
 * When each line appears, ascending.
 */
at: Float64Array,
/**
 * The operation that each line is about, or `NONE`.
 */
operation: Uint32Array, };

/**
 * The JSON that the command line would print. It holds the result, or else the diagnostics.
 */
export type Report = { "result": string } | { "diagnostics": string };

export type ExportFormat = "dot" | "mermaid" | "markdown" | "trace";

/**
 * What a `lesson.md` says. A section that is not written is empty.
 */
export type Lesson = {
/**
 * The same for the same exercise, wherever it is opened.
 */
id: string, title: string | null,
/**
 * Whether today's Terraform can do what the lesson teaches.
 */
stock: Stock | null,
/**
 * The variant that has to meet the goal. Without one, any variant may.
 */
variant: string | null, view: string | null, introduction: Array<Markdown>, predict: Array<Markdown>, question: Question | null, explain: Array<Markdown>, experiments: Array<LessonChange>, terraform: Array<Markdown>, goal: Array<Markdown>,
/**
 * What the learner reads of each condition.
 */
conditions: Array<string>, hint: Array<Markdown>, solution: LessonChange | null,
/**
 * Each caption, as a link to its moment.
 */
captions: Array<Markdown>, };

export type Stock = "yes" | "partly" | "no";

export type Question = { text: Array<Markdown>, choices: Array<Array<Markdown>>,
/**
 * The index of the right choice.
 */
answer: number, };

/**
 * An experiment or the solution.
 */
export type LessonChange = { title: string, text: Array<Markdown>, diffs: Array<LessonDiff>,
/**
 * The path and the new text of each file that it changes. Absent if a diff does not fit.
 */
written: Array<[string, string]> | null, };

export type LessonDiff = { file: string,
/**
 * Each line starts with a space, a plus or a minus.
 */
lines: Array<string>, };

/**
 * A piece of a lesson's text. It has no way to hold HTML, an image or an attribute.
 */
export type Markdown = { "kind": "text", text: string, } | { "kind": "element", tag: MarkdownTag, children: Array<Markdown>, } | { "kind": "numbered", start: number, children: Array<Markdown>, } | { "kind": "web", address: string, children: Array<Markdown>, } | { "kind": "case", name: string, children: Array<Markdown>, } | { "kind": "show", pointer: string, children: Array<Markdown>, };

export type MarkdownTag = "p" | "h4" | "em" | "strong" | "code" | "pre" | "blockquote" | "ul" | "li" | "table" | "tr" | "th" | "td" | "br" | "hr";

/**
 * How close a run is to a lesson's goal.
 */
export type GoalVerdict = {
/**
 * The variant that comes closest. Absent if the one that the lesson names is gone.
 */
variant: string | null, checks: Array<GoalCheck>, met: boolean, };

export type GoalCheck = { text: string, met: boolean,
/**
 * The figure that the run has instead, if the condition asks for a fixed one.
 */
actual: string | null,
/**
 * What has been changed that must not be, with one phrase for each setting.
 */
changes: Array<string>, };

/**
 * What a check of a lesson against its own files found.
 */
export type LessonReport = {
/**
 * One sentence for each thing that holds.
 */
confirmed: Array<string>, diagnostics: Array<Diagnostic>, };

/**
 * A moment of one apply, and what to look at then.
 */
export type Moment = { variant: string, apply: string | null,
/**
 * The address of a module, a resource or an instance.
 */
address: string | null,
/**
 * The time since the start of the apply.
 */
atMs: number, };

/**
 * A sentence that is pinned to a moment of the apply on screen.
 */
export type Caption = { text: string, atMs: number,
/**
 * Absent if it is about all the variants.
 */
variant: string | null,
/**
 * The address of a module, a resource or an instance.
 */
address: string | null, };

/**
 * The files that a scenario uses, and the secrets in them.
 */
export type Bundle = { files: Array<BundledFile>, secrets: Array<Secret>,
/**
 * If the scenario has errors, the files are those that the root module refers to.
 */
hasErrors: boolean, };

export type BundledFile = { name: string, bytes: number, };

/**
 * One secret value. Nothing here gives the value away.
 */
export type Secret = {
/**
 * The id by which `ShareChoices.included` names it.
 */
id: string,
/**
 * Where it first occurs, such as `terraform.tfvars:3`.
 */
location: string,
/**
 * Every file that holds it.
 */
files: Array<string>,
/**
 * Why it counts as a secret, as a phrase.
 */
reason: string, };

/**
 * A link, and what became of the secrets.
 */
export type Packed = { bundle: Bundle,
/**
 * What goes after the `#`. Absent while a secret decides the run and the sender has not
 * chosen.
 */
fragment: string | null,
/**
 * One for each of the bundle's secrets.
 */
treatments: Array<Treatment>, isSameRun: boolean, };

export type Treatment = "replaced" | "replacedInForm" | "decidesRun" | "included" | "leftOut";

/**
 * What a link points at, besides the scenario.
 */
export type Focus = { atMs: number | null, variant: string | null,
/**
 * The address of a frame, a box or a cell.
 */
selection: string | null,
/**
 * What the page shows of the run, such as `table`.
 */
view: string | null,
/**
 * Which operation of the selected instance is selected, such as `destroy`.
 */
operation: string | null,
/**
 * The name of an apply of the story. The moment counts from its start.
 */
apply: string | null, };

export type ShareChoices = { includeAll: boolean,
/**
 * The secrets to leave in, each as `FILE`, `FILE:LINE` or an id.
 */
included: Array<string>,
/**
 * The paths of files to leave out.
 */
leftOut: Array<string>,
/**
 * Whether to replace a secret even though its value decides the run.
 */
allowDifferentRun: boolean, };

/**
 * The files that a draft would hold, and the secrets in them.
 */
export type DraftReview = { paths: Array<string>, secrets: Array<DraftSecret>,
/**
 * If the files have errors, the paths are those that the root module refers to.
 */
hasErrors: boolean, };

export type DraftSecret = {
/**
 * Where it first occurs, such as `terraform.tfvars:3`.
 */
location: string,
/**
 * Why it counts as a secret, as a phrase.
 */
reason: string,
/**
 * The value, by which the page tells whether the browser holds it already. It is never
 * shown.
 */
text: string, certainty: Certainty, };

export type Certainty = "likely" | "undeclared" | "unparsed";

/**
 * What Terraform would pick up in a folder.
 */
export type FolderReading = {
/**
 * A new text for `scenario.hcl`, if it has to name a workspace or a state. The page then
 * needs no hidden state of its own, and the user can see and undo what was found.
 */
scenario: string | null,
/**
 * Says what was read.
 */
note: string | null,
/**
 * Says why the run may not start from what really exists.
 */
warning: string | null, };

/**
 * The paths of what an import can use among some files.
 */
export type ImportSelection = { plan: string | null, log: string | null,
/**
 * The folder that holds the configuration.
 */
folder: string | null,
/**
 * The Terragrunt units in the log, if it has several.
 */
units: Array<string>, };

/**
 * What to import. The paths are those of files that are sent along with the request.
 */
export type ImportRequest = { plan: string | null, log: string | null,
/**
 * The Terragrunt unit to take from a log that has several.
 */
unit: string | null,
/**
 * The folder that holds the configuration.
 */
folder: string | null, anonymize: boolean,
/**
 * The attributes whose values the scenario keeps.
 */
keep: Array<string>, };

/**
 * One line of what an import made of its files.
 */
export type ImportNote = { topic: string, text: string,
/**
 * Whether something is missing or guessed.
 */
caution: boolean, examples: Array<string>, };

/**
 * The paths are those of folders among the files that are sent along with the request.
 */
export type ChangeReviewRequest = { base: string, head: string,
/**
 * What the comment calls the root module.
 */
name: string,
/**
 * The playground that the comment links to, if there is one that others can reach.
 */
site: string | null, };

export type ChangeReview = { headline: Array<StyledText>,
/**
 * There are none if nothing changes.
 */
sections: Array<ChangeReviewSection>,
/**
 * The same, as `planground review` prints it.
 */
markdown: string, };

export type ChangeReviewSection = { heading: string, blocks: Array<ChangeReviewBlock>, };

export type ChangeReviewBlock = { "kind": "paragraph", text: Array<StyledText>, } | { "kind": "list", items: Array<Array<StyledText>>, } | { "kind": "table", headings: Array<string>, rows: Array<Array<Array<StyledText>>>, } | { "kind": "verbatim", text: string, };

export type StyledText = { text: string, code: boolean, strong: boolean, };

/**
 * The setting that a sweep varies.
 */
export type Axis = {
/**
 * Its name in `scenario.hcl`, such as `rate_limit.per_second`, or `var.NAME`.
 */
setting: string,
/**
 * The label of its block. With a label, `parallelism` is the setting of a `limit`.
 */
on: string | null, };

/**
 * What the page needs in order to show a result as a new lane.
 */
export type Addition = {
/**
 * The whole text of `scenario.hcl`, with one more variant.
 */
scenario: string,
/**
 * The name of that variant.
 */
variant: string, };

export type Swept = { point: SweepPoint, addition: Addition, };

export type Advised = { advice: Advice,
/**
 * One for each of the advice's picks.
 */
details: Array<PickDetails>, };

export type PickDetails = { title: string,
/**
 * Whether the pick changes a limit or a rollout, which Terraform does not have.
 */
needsProposal: boolean, addition: Addition, };

export type Scripted = { script: Script,
/**
 * The timeline of the variant, and then that of the script.
 */
timelines: [Timeline, Timeline], };

/**
 * Counts over time, as pairs of a moment and a count. Each holds until the next moment.
 */
export type Timeline = {
/**
 * When the last operation has ended and the last object is healthy.
 */
endMs: number,
/**
 * The number of running operations.
 */
load: Array<[number, number]>,
/**
 * For each service, the number of its healthy members.
 */
health: Array<Array<[number, number]>>, };
