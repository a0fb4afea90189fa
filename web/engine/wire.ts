// Generated from crate/playground/src/wire by:
// UPDATE_WIRE=1 cargo test -p planground-playground typescript

/** Stands for "no index" in a column of indices. */
export const NONE = 0xffffffff;

/** What a cell or an operation is doing. */
export const State = {
  /** The cell is not in this variant's plan. */
  Absent: 0,
  /** The plan leaves the cell as it is. */
  Unchanged: 1,
  /** Waits for other operations, or for its step of a rollout. */
  Waiting: 2,
  /** Could start, but has no slot. */
  Ready: 3,
  /** Its progress is the share of this segment that has passed. */
  Running: 4,
  /** Holds its slot and waits to retry. Each of its first refused attempts starts a segment. */
  BackingOff: 5,
  /** Holds its slot and queues inside the provider, as on a lock. */
  Locked: 6,
  /** Has ended, but its object is not healthy yet. It holds no slot. */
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
  /** Of a data source. */
  Read: 3,
  /** The read of an existing object before anything changes. */
  Refresh: 4,
  /** Destroy, then create. */
  Replace: 5,
  /** Create, then destroy. */
  ReplaceCreateFirst: 6,
  /** Dropped from the state without being destroyed. */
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
 * Every error and warning, each once, those of single variants included.
 */
diagnostics: Array<Diagnostic>,
/**
 * Absent when the files have errors that leave nothing to show. The last good run then stays current.
 */
run: RunUpdate | null, };

/**
 * What the engine is busy with during an update.
 */
export type Phase = "planning" | "ordering" | "simulating" | "drawing";

/**
 * A run as it is sent: the picture is left out while it stays the same.
 */
export type RunUpdate = { title: string | null, picture: Picture | null,
/**
 * Left out while they stay the same.
 */
places: PicturePlaces | null,
/**
 * One a variant, in the order written.
 */
lanes: Array<Lane>,
/**
 * Where the shared time axis ends: the last ending or readiness in any lane.
 */
endMs: number, controls: Controls, };

/**
 * A stretch of a file, counted in UTF-16 units of the text exactly as it was given.
 */
export type Place = { file: string, from: number, to: number,
/**
 * Of `from`, counted from 1.
 */
line: number,
/**
 * Of `from`, counted from 1.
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
 * Transitively reduced. They form no cycle unless variants, or state and configuration, disagree.
 */
edges: Array<Edge>, };

/**
 * A module call, standing for all of its instances.
 */
export type Frame = {
/**
 * `module.app.module.db`: also its selector, and its identity from one picture to the next.
 */
address: string,
/**
 * `db`
 */
name: string, parent: number | null, };

/**
 * A `resource` or `data` block, standing for its instances in all instances of its module.
 */
export type ResourceBox = {
/**
 * `module.app.aws_instance.web`: also its selector, and its identity from one picture to the next.
 */
address: string,
/**
 * `aws_instance`
 */
resourceType: string,
/**
 * `web`
 */
name: string, isData: boolean,
/**
 * The selector of its provider: `provider.aws`.
 */
provider: string, frame: number | null,
/**
 * Its cells are `firstCell` up to `firstCell + cellCount`. It may have none (`count = 0`).
 */
firstCell: number, cellCount: number, };

/**
 * One cell a resource instance, grouped by box.
 */
export type Cells = {
/**
 * `module.app["a"].aws_instance.web[0]`
 */
address: Array<string>, box: Uint32Array, };

/**
 * Between boxes, `to` depends on `from`. Between operations, `from` ends before `to` starts.
 */
export type Edge = { from: number, to: number, kind: EdgeKind, };

/**
 * Why an edge exists. The last four occur between operations only.
 */
export type EdgeKind = "reference" | "dependsOn" | "provider" | "state" | "destroyOrder" | "replacement" | "createBeforeDestroy" | "rollout";

/**
 * Where the picture's parts are written. Kept apart from it, since typing moves these and not the picture.
 */
export type PicturePlaces = {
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
export type Lane = { name: string, status: Status, verdict: Verdict, summary: Summary,
/**
 * What it uses that stock Terraform lacks, such as `a rollout`. Empty: Terraform does this today.
 */
proposals: Array<string>,
/**
 * Why it was refused.
 */
diagnostics: Array<Diagnostic>, cycle: Array<CycleStep> | null,
/**
 * The last ending or readiness.
 */
endMs: number, cells: LaneCells, operations: Operations,
/**
 * Rows of the timeline.
 */
slotCount: number,
/**
 * Operations, first to last.
 */
criticalPath: Uint32Array,
/**
 * Every moment at which something changes, ascending from 0.
 */
eventTimes: Float64Array, series: Array<Series>,
/**
 * Between operations, transitively reduced. Absent when the plan is too big to unfold.
 */
operationEdges: Array<Edge> | null, timeSpent: Array<TimeSpent>, };

export type Status = "succeeded" | "failed" | "refused";

/**
 * The outcome in a few words, for the lane's heading: `etcd down 2m40s`.
 */
export type Verdict = { good: boolean, text: string, };

/**
 * The figures that `planground compare` prints.
 */
export type Summary = { durationMs: number, lowerBoundMs: number, completed: number, failed: number, skipped: number, throttled: number, conflicts: number, timeouts: number, peakInFlight: number, services: Array<ServiceSummary>,
/**
 * As in `Plan: 3 to add, 0 to change, 3 to destroy`.
 */
toAdd: number, toChange: number, toDestroy: number, };

export type ServiceSummary = { name: string, minHealthy: number, lowestHealthy: number, mostObjects: number, downtimeMs: number, };

/**
 * One node of a cycle. It waits for the next, and the last waits for the first.
 */
export type CycleStep = { label: string, box: number | null, kind: EdgeKind,
/**
 * Why it waits for the next.
 */
reason: string, place: Place | null, };

/**
 * States over time. Item `i` has the segments `first[i]` up to `first[i + 1]`: at least one, the first at 0.
 * Each lasts until the next starts, and the last for ever.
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
 * One entry an operation. A replacement is two operations.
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
end: Float64Array, tracks: Tracks, };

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
 * Ascending; two points at one time are a jump.
 */
at: Float64Array, value: Float64Array, };

export type SeriesKind = "inFlight" | "limit" | "tokens" | "healthy";

/**
 * Where the time went.
 */
export type TimeSpent = { cause: TimeCause,
/**
 * `waiting for a slot`
 */
label: string,
/**
 * Summed over all operations.
 */
totalMs: number,
/**
 * Along the critical path. These add up to the duration.
 */
criticalMs: number, };

export type TimeCause = "working" | "dependency" | "rollout" | "slot" | "limit" | "backingOff" | "locked" | "warmingUp";

export type Controls = { seed: number,
/**
 * Whether anything exists before the change.
 */
hasBefore: boolean,
/**
 * The state file that says what exists. Variables then have no value before the change.
 */
beforeState: string | null,
/**
 * Whether an imported log gives times, which hold in place of the profiles'.
 */
hasLoggedTimes: boolean,
/**
 * The root module's variables.
 */
variables: Array<Variable>,
/**
 * One a lane.
 */
variants: Array<VariantControls>,
/**
 * The scenario's own `simulate` blocks, then one for each type in the plan that has no block.
 */
cloud: Array<SettingsBlock>, };

export type Variable = { name: string, description: string,
/**
 * Such as `list(string)`, or `any` where none is declared.
 */
declaredType: string,
/**
 * HCL text, as are the next two.
 */
default: string | null,
/**
 * As `scenario.hcl` sets it.
 */
before: string | null,
/**
 * As `scenario.hcl` sets it.
 */
after: string | null,
/**
 * The variable file whose value holds before the change, unless `scenario.hcl` sets one.
 */
fileBefore: string | null,
/**
 * Likewise for the change.
 */
fileAfter: string | null, };

export type VariantControls = {
/**
 * It shows a real run, which no setting changes.
 */
replays: boolean,
/**
 * `parallelism`, `stock`, `dependencies`, `order`, `dialect` and `unknowns`.
 */
variant: SettingsBlock,
/**
 * `parallelism` and `per`. Those in the configuration are included.
 */
limits: Array<SettingsBlock>,
/**
 * `max_unavailable`, `max_surge`, `pause` and `batch`. Those in the configuration are included.
 */
rollouts: Array<SettingsBlock>,
/**
 * The variant's own `simulate` blocks.
 */
cloud: Array<SettingsBlock>, };

/**
 * A block of `scenario.hcl`, written there or not yet, with the values in force.
 */
export type SettingsBlock = {
/**
 * The variant's name, or the selector.
 */
label: string,
/**
 * To pass to an `Edit`.
 */
path: Array<BlockName>, origin: Origin, place: Place | null,
/**
 * How many instances it selects.
 */
matches: number, settings: Array<Setting>, };

export type Setting = {
/**
 * To pass to an `Edit`. A dot leads into a nested block: `rate_limit.per_second`.
 */
name: string, kind: SettingKind,
/**
 * For a slider: durations in milliseconds (the median, of a distribution), flags as 0 or 1.
 * Absent when nothing is set and there is no default, as with no rate limit.
 */
number: number | null,
/**
 * For display: `90s`, `25%`, `critical_path`. Empty when nothing is set and there is no default.
 */
text: string,
/**
 * The allowed values of a `choice`.
 */
choices: Array<string>, origin: Origin, place: Place | null, };

export type SettingKind = "count" | "number" | "percent" | "duration" | "flag" | "choice" | "text" | "hcl";

/**
 * Where a value comes from.
 */
export type Origin = "default" | "profile" | "assumed" | "configuration" | "scenario" | "variant";

/**
 * One step of the way to a block: `variant "rolling"`, or `before` with no label.
 */
export type BlockName = { name: string, label: string | null, };

/**
 * A change to `scenario.hcl`. Missing blocks are created on the way.
 */
export type Edit = { "kind": "set", path: Array<BlockName>, name: string, value: SettingValue, } | { "kind": "unset", path: Array<BlockName>, name: string, } | { "kind": "removeBlock", path: Array<BlockName>, } | { "kind": "addVariant", name: string, copy: string | null, } | { "kind": "renameVariant", name: string, to: string, } | { "kind": "removeVariant", name: string, } | { "kind": "setVariable", stage: Stage, name: string, typed: string | null, } | { "kind": "setExists", exists: boolean, };

export type Stage = "before" | "change";

export type SettingValue = { "number": number } | { "durationMs": number } | { "flag": boolean } | { "text": string } | { "hcl": string };

/**
 * The outcome of edits.
 */
export type Edited = {
/**
 * Against the text that was given: ascending, not overlapping, in UTF-16 units.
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
 * Something that can be selected and explained.
 */
export type Subject = { kind: SubjectKind,
/**
 * Into the picture's list of that kind, or the lane's for operations and their edges. 0 for the lane.
 */
index: number, };

export type SubjectKind = "lane" | "frame" | "box" | "cell" | "edge" | "operation" | "operationEdge";

export type Explanation = { title: string, place: Place | null,
/**
 * The most telling first. None is empty.
 */
sections: Array<Section>,
/**
 * What its operations did, in order of time.
 */
history: Array<Episode>,
/**
 * The answer is the same from this moment on…
 */
validFromMs: number,
/**
 * …until just before this one, or for ever.
 */
validUntilMs: number | null, };

export type Section = { topic: Topic, heading: string, sentences: Array<Sentence>, };

export type Topic = "now" | "outcome" | "change" | "unknown" | "order" | "criticalPath" | "time" | "cloud";

export type Episode = { fromMs: number, toMs: number, operation: number, state: State, sentence: Sentence, };

/**
 * Text to be shown as text, never as markup. The parts join with nothing between them.
 */
export type Sentence = { parts: Array<Part>,
/**
 * It rests on a guess or an assumed figure, and says so.
 */
guess: boolean, };

export type Part = { text: string,
/**
 * An address, a name or HCL.
 */
code: boolean, link: Link | null, };

export type Link = { "kind": "source", place: Place, } | { "kind": "subject", subject: Subject, } | { "kind": "moment", ms: number, } | { "kind": "setting", path: Array<BlockName>, name: string, place: Place | null, };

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

export type ExportFormat = "dot" | "mermaid" | "markdown";

/**
 * The files that a scenario uses, and the secrets in them.
 */
export type Bundle = { files: Array<BundledFile>, secrets: Array<Secret>,
/**
 * With errors, the files are those that the root module refers to.
 */
hasErrors: boolean, };

export type BundledFile = { name: string, bytes: number, };

/**
 * One secret value. Nothing here gives the value away.
 */
export type Secret = {
/**
 * Names it in `ShareChoices.included`.
 */
id: string,
/**
 * Its first place, such as `terraform.tfvars:3`.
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
 * What goes after the `#`. Absent while a secret decides the run and the sender has not chosen.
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
selection: string | null, };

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
 * With errors, the paths are those that the root module refers to.
 */
hasErrors: boolean, };

export type DraftSecret = {
/**
 * Its first place, such as `terraform.tfvars:3`.
 */
location: string,
/**
 * Why it counts as a secret, as a phrase.
 */
reason: string,
/**
 * The value, by which the page tells whether the browser holds it already. It is never shown.
 */
text: string, certainty: Certainty, };

export type Certainty = "likely" | "undeclared" | "unparsed";

/**
 * A numeric setting.
 */
export type Axis = {
/**
 * Its name in `scenario.hcl`, such as `max_surge` or `rate_limit.per_second`, or `var.NAME`.
 */
setting: string,
/**
 * The label of its block. With one, `parallelism` is that of a `limit`.
 */
on: string | null, };

/**
 * The runs at one value of the axis.
 */
export type SweepPoint = {
/**
 * As it was given: `4`, `30s` or `25%`.
 */
value: string,
/**
 * Absent if the variant is refused with this value.
 */
spread: Spread | null,
/**
 * Why it is refused.
 */
refusal: string | null, };

/**
 * A run that fails may end early, so the times are of the runs that succeed, unless none does.
 */
export type Spread = { runs: number,
/**
 * Runs in which the apply fails.
 */
failed: number,
/**
 * Runs in which a service has downtime.
 */
down: number, median_ms: number, p5_ms: number, p95_ms: number,
/**
 * The median of the runs' lower bounds.
 */
lower_bound_ms: number,
/**
 * The first seed whose run takes the median time.
 */
median_seed: number,
/**
 * The first seed whose run fails or has downtime.
 */
trouble_seed: number | null, };

export type Advice = {
/**
 * The verdict, in a sentence or two.
 */
summary: string,
/**
 * The variant as it is. Absent if it is refused.
 */
current: Spread | null,
/**
 * The fastest first, then slower ones that ask for less. Empty if nothing helps.
 */
picks: Array<Recommendation>,
/**
 * What bounds the first pick, or else the variant as it is.
 */
bound: string | null, depends_on: Array<SlowDependency>,
/**
 * How the search went, and what it left alone.
 */
notes: Array<string>, };

/**
 * Settings that had no failure and no downtime, also on seeds that the search did not use.
 */
export type Recommendation = { kind: RecommendationKind,
/**
 * What differs from the variant, for reading.
 */
changes: Array<string>,
/**
 * A `variant` block to add to `scenario.hcl`.
 */
hcl: string,
/**
 * On those other seeds.
 */
spread: Spread, };

export type RecommendationKind = "fastest" | "no_surge" | "parallelism_only";

/**
 * An entry of a `depends_on` list without which the run is shorter.
 */
export type SlowDependency = {
/**
 * As written.
 */
on: string, file: string, line: number,
/**
 * On average over the seeds of the search.
 */
adds_ms: number, };

export type Script = {
/**
 * POSIX shell. If there are warnings that were not accepted, it only prints them and fails.
 */
text: string, applies: Array<ScriptApply>,
/**
 * The run of the variant itself.
 */
variant: ScriptLane,
/**
 * The run of the script, with the same seed.
 */
script: ScriptLane,
/**
 * What the variant guarantees and the script does not. Empty if it keeps every guarantee.
 */
warnings: Array<string>,
/**
 * Other differences.
 */
notes: Array<string>, };

/**
 * One call of `terraform apply`.
 */
export type ScriptApply = {
/**
 * Empty for an apply of everything.
 */
targets: Array<string>, replace: Array<string>, parallelism: number,
/**
 * It only records moves, which Terraform wants done before it targets anything.
 */
refresh_only: boolean,
/**
 * What must be healthy before the next apply.
 */
wait_for: Array<string>,
/**
 * After that.
 */
pause_ms: number,
/**
 * With those that targeting pulls in.
 */
operations: number,
/**
 * When it starts and ends in the simulation. Absent if an earlier apply fails.
 */
span_ms: [number, number] | null, };

export type ScriptLane = { succeeded: boolean,
/**
 * When the last operation ends.
 */
duration_ms: number, services: Array<ScriptService>, };

export type ScriptService = { name: string, min_healthy: number, lowest_healthy: number, downtime_ms: number, };

/**
 * Each figure holds from its moment until the next.
 */
export type Timeline = {
/**
 * When the last operation has ended and the last object is healthy.
 */
end_ms: number,
/**
 * Operations in flight.
 */
load: Array<[number, number]>,
/**
 * For each service, its healthy members.
 */
health: Array<Array<[number, number]>>, };
