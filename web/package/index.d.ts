// The interface of the npm package. Later releases may add to it, but never rename or remove anything.

/**
 * The files of a scenario, by their paths with forward slashes. The root module is at the top, beside `scenario.hcl`.
 */
export type Files = Readonly<Record<string, string | Uint8Array>>;

/** Plans a scenario, and gives what `planground plan --json` prints. */
export function plan(files: Files, options?: PlanOptions): Promise<Plan>;

/**
 * Runs every variant, as `planground compare --json` does. A variant that fails or cannot run is still a result, and
 * does not reject the call.
 */
export function compare(files: Files, options?: CompareOptions): Promise<Comparison>;

/** Draws a run as an animated SVG, and gives its text. It has no script, so it plays in a plain `<img>`. */
export function figure(files: Files, options?: FigureOptions): Promise<string>;

/**
 * Gives the text that goes after a link's `#`. It contains all the given files, compressed but not encrypted, with a
 * stand-in instead of each secret that is found. If a stand-in would change the run, the call is rejected unless
 * the options say what to do.
 */
export function encodeLink(files: Files, options?: LinkOptions): Promise<string>;

/** Takes a whole address or its fragment. A file comes back as a string if it is UTF-8 text, and else as bytes. */
export function decodeLink(link: string): Promise<{ files: Files; focus: Focus }>;

/** Why a call failed. An argument of the wrong type gives a `TypeError` instead. */
export class PlangroundError extends Error {
  private constructor();
  /** `input`: the files or the link have errors. `engine`: it could not load, ran out of memory or crashed. */
  readonly kind: "input" | "engine";
  /** The errors and warnings in the files. Empty for a link, and for the engine. */
  readonly diagnostics: Diagnostic[];
}

export interface PlanOptions {
  /** The variant to plan. By default it is the first. */
  variant?: string;
}

export interface CompareOptions {
  /** Decides everything that is random in the runs. By default it is the scenario's seed. */
  seed?: number;
}

export interface FigureOptions {
  /** The variants to show, in this order. By default it shows all. */
  variants?: readonly string[];
  /** The one apply of a story to show. By default the figure plays them all in a row. */
  apply?: string;
  /** By default it has all but `operations`. `graph` is the graph of resources. */
  views?: readonly ("graph" | "operations" | "timeline" | "charts" | "legend")[];
  /** In pixels. By default it is 840. */
  width?: number;
  /** In pixels. By default it is as much as the views need. */
  height?: number;
  /** Simulated time over real time. By default the span plays in about 12 seconds, and a long story in more. */
  speed?: number;
  /** The span that plays, in simulated milliseconds from the start of the apply. In a story, it needs `apply`. */
  fromMs?: number;
  toMs?: number;
  /** By default it is `auto`, which follows the reader's light or dark theme. */
  theme?: "auto" | "light" | "dark";
  /** By default it is the scenario's title. With an empty one, the figure has no title bar. */
  title?: string;
  /** Whether the figure pauses at the scenario's captions and shows them. By default it does. */
  captions?: boolean;
  /** Decides everything that is random in the runs. By default it is the scenario's seed. */
  seed?: number;
}

export interface LinkOptions extends Partial<Focus> {
  /** Leaves secrets in the link: either all of them, or those at the given locations, each `FILE` or `FILE:LINE`. */
  includeSecrets?: boolean | readonly string[];
  /** Replaces a secret even if that changes the run. */
  allowDifferentRun?: boolean;
}

/** What a link points at. */
export interface Focus {
  /** The moment at which the link opens, in simulated milliseconds. */
  atMs: number | null;
  variant: string | null;
  /** The address of a module, a resource or an instance. */
  selection: string | null;
  /** The name of the apply at which a story opens, if the link has one. `atMs` then counts from its start. */
  apply?: string;
}

/** Part of Terraform's JSON plan format. */
export interface Plan {
  resource_changes: ResourceChange[];
  output_changes: Record<string, Change>;
  planned_values: { outputs: Record<string, OutputValue>; root_module: ModuleValues };
  variables: Record<string, { value: unknown }>;
  /** Absent if nothing exists before the change. */
  prior_state?: {
    format_version: string;
    terraform_version: string;
    values: { outputs?: Record<string, OutputValue>; root_module: ModuleValues };
  };
  /** The blocks as they are written, in Terraform's configuration representation. */
  configuration: { provider_config?: Record<string, unknown>; root_module: Record<string, unknown> };
  /** Whether an apply would do anything. */
  applyable: boolean;
}

export interface OutputValue {
  sensitive: boolean;
  type?: unknown;
  value?: unknown;
}

/** The objects of one module instance. Each sensitive part of `values` is the text `(sensitive value)`. */
export interface ModuleValues {
  address?: string;
  resources?: (Pick<ResourceChange, "address" | "mode" | "type" | "name" | "index" | "provider_name"> & {
    schema_version: number;
    values: Record<string, unknown>;
    sensitive_values: Record<string, unknown>;
    /** These three appear only in `prior_state`. */
    depends_on?: string[];
    tainted?: boolean;
    deposed_key?: string;
  })[];
  child_modules?: ModuleValues[];
}

export interface ResourceChange {
  address: string;
  previous_address?: string;
  module_address?: string;
  mode: "managed" | "data";
  type: string;
  name: string;
  index?: string | number;
  provider_name: string;
  deposed?: string;
  change: Change;
  action_reason?: string;
}

export interface Change {
  /** A replacement is `delete` and `create`, in the order in which they happen. */
  actions: ("no-op" | "create" | "read" | "update" | "delete" | "forget")[];
  before: unknown;
  after?: unknown;
  after_unknown: unknown;
  before_sensitive: unknown;
  after_sensitive: unknown;
  replace_paths?: (string | number)[][];
  /** The arguments for which planground had to guess whether a change forces a replacement. */
  guessed_arguments?: string[];
  importing?: { id: string };
}

export interface Comparison {
  variants: VariantResult[];
  /** Warnings about the whole scenario. */
  diagnostics: Diagnostic[];
}

/** For a story of several applies, the times and counts are the sums, and the status is that of the last apply. */
export interface VariantResult extends ApplyResult {
  /** A variant without `apply` blocks has one, which is named `change`. */
  applies: ApplyResult[];
}

export interface ApplyResult {
  name: string;
  /** `refused` means that the variant could not be planned or could never finish. Its figures are then 0. */
  status: "succeeded" | "failed" | "refused";
  /** The time at which the last operation ends. */
  duration_ms: number;
  /** The time on the critical path that comes from a default or an assumed figure. */
  assumed_ms: number;
  /** A duration that no order of the operations could beat. */
  lower_bound_ms: number;
  completed: number;
  /** Operations that failed or timed out. */
  failed: number;
  /** Operations that never started. */
  skipped: number;
  throttled: number;
  conflicts: number;
  timeouts: number;
  /** The most operations that held a parallelism slot at the same time. */
  peak_in_flight: number;
  services: Record<string, ServiceResult>;
  /** The reasons why the variant could not run or failed, and its warnings. */
  diagnostics: Diagnostic[];
}

export interface ServiceResult {
  min_healthy: number;
  lowest_healthy: number;
  most_objects: number;
  downtime_ms: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  summary: string;
  detail: string;
  range?: Range;
  /** What to do about it. */
  hints: string[];
  related: { message: string; range: Range }[];
}

/** Lines and columns count from 1. */
export interface Range {
  filename: string;
  start: { line: number; column: number };
  end: { line: number; column: number };
}
