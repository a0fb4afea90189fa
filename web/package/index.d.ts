// The interface of the npm package. Later releases may add to it, and never rename or remove.

/** A scenario: its files by path, with forward slashes. The configuration's root is `.`, beside `scenario.hcl`. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

/** What would be created, changed and destroyed, as `planground plan --json` prints it. */
export function plan(files: Files, options?: PlanOptions): Promise<Plan>;

/** Runs every variant, as `planground compare --json` does. One that fails or is refused is a result, not an error. */
export function compare(files: Files, options?: CompareOptions): Promise<Comparison>;

/**
 * The text that goes after a link's `#`. It holds every file given, compressed and not encrypted, with a stand-in in
 * place of each secret that is found. Rejects if no stand-in gives the same run and the options do not say what to do.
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
  /** Default: the first. */
  variant?: string;
}

export interface CompareOptions {
  /** Decides every random draw. Default: the scenario's. */
  seed?: number;
}

export interface LinkOptions extends Partial<Focus> {
  /** Leaves secrets in the link: all of them, or those at these places, each as `FILE` or `FILE:LINE`. */
  includeSecrets?: boolean | readonly string[];
  /** Replaces a secret even if its value decides the run. */
  allowDifferentRun?: boolean;
}

/** What a link points at. */
export interface Focus {
  /** Simulated milliseconds. */
  atMs: number | null;
  variant: string | null;
  /** The address of a module, a resource or an instance. */
  selection: string | null;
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
  /** Arguments of which it is a guess whether they force a replacement. */
  guessed_arguments?: string[];
  importing?: { id: string };
}

export interface Comparison {
  variants: VariantResult[];
  /** Warnings about the whole scenario. */
  diagnostics: Diagnostic[];
}

export interface VariantResult {
  name: string;
  /** `refused`: it could not be planned or could never finish, and its figures are 0. */
  status: "succeeded" | "failed" | "refused";
  /** When the last operation ends. */
  duration_ms: number;
  /** No order could complete every operation sooner. */
  lower_bound_ms: number;
  completed: number;
  /** Operations that failed or timed out. */
  failed: number;
  /** Operations that never started. */
  skipped: number;
  throttled: number;
  conflicts: number;
  timeouts: number;
  /** The most global slots held at once. */
  peak_in_flight: number;
  services: Record<string, ServiceResult>;
  /** Why it was refused or failed, and its warnings. */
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
