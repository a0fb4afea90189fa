import type { BundledFile, Focus } from "../../engine";
import type { Page } from "../session/page";
import { isConfiguration } from "../workspace/paths";
import type { Runner } from "../workspace/runner";
import { SCENARIO_FILE } from "../workspace/workspace";

/** Safari takes addresses of 80,000 characters; the other browsers, more. */
export const LONGEST_LINK = 64_000;

export interface Packed {
  /** What goes after the `#`. */
  fragment: string;
  files: BundledFile[];
  /** Files of the workspace that the scenario does not use. */
  unused: string[];
  /** The files have errors, so only the configuration and what the last good run read are known to be needed. */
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
  const isNeeded = (name: string): boolean =>
    warnings.has(name) || (broken && (isConfiguration(name) || name === SCENARIO_FILE));
  const included = [...all].filter(([name]) => isNeeded(name));
  return {
    fragment: await engine.encodeLink(Object.fromEntries(included), focus),
    files: included.map(([name, content]) => ({
      name,
      bytes: new Blob([content as BlobPart]).size,
      warnings: warnings.get(name) ?? [],
    })),
    unused: [...all.keys()].filter((name) => !isNeeded(name)),
    broken,
  };
}
