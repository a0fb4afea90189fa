import type { BundledFile, Focus } from "../../engine";
import type { Page } from "../session/page";
import type { Runner } from "../workspace/runner";

/** Safari takes addresses of 80,000 characters; the other browsers, more. */
export const LONGEST_LINK = 64_000;

export interface Packed {
  /** What goes after the `#`. */
  fragment: string;
  files: BundledFile[];
  /** Files of the workspace that the scenario does not use. */
  unused: string[];
  /** The files have errors, so which of them are used is not known, and all are included. */
  broken: boolean;
}

/** Packs the scenario as it stands, once the engine has caught up with it. */
export async function pack({ engine }: Page, runner: Runner, focus: Partial<Focus> = {}): Promise<Packed> {
  await runner.whenSettled();
  const all = runner.workspace.files.peek();
  const run = runner.run.peek();
  const broken = runner.viewer.stale.peek() || !run;
  const bundled = (run && (await runner.session.bundle(run)))?.files ?? [];
  const warnings = new Map(bundled.map(({ name, warnings }) => [name, warnings]));
  const included = [...all].filter(([name]) => broken || warnings.has(name));
  return {
    fragment: await engine.encodeLink(Object.fromEntries(included), focus),
    files: included.map(([name, content]) => ({
      name,
      bytes: new Blob([content as BlobPart]).size,
      warnings: warnings.get(name) ?? [],
    })),
    unused: broken ? [] : [...all.keys()].filter((name) => !warnings.has(name)),
    broken,
  };
}
