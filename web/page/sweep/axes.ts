import type { Axis, Controls, SettingKind, SettingsBlock } from "../../engine";
import { labelOf } from "../../workbench/controls/wording";

export interface AxisChoice {
  axis: Axis;
  label: string;
}

export interface AxisGroup {
  label: string;
  choices: AxisChoice[];
}

const NUMERIC: readonly SettingKind[] = ["count", "number", "percent", "duration"];

export const PARALLELISM: AxisChoice = { axis: { setting: "parallelism", on: null }, label: "parallelism" };

export function keyOf({ setting, on }: Axis): string {
  return `${setting} ${on ?? ""}`;
}

/** Every numeric setting that bears on a lane, and a limit for each kind of resource. */
export function axesOf(controls: Controls, lane: number): AxisGroup[] {
  const { limits = [], rollouts = [], cloud = [] } = controls.variants[lane] ?? {};
  const simulated = [...cloud, ...controls.cloud].filter(({ matches }) => matches > 0);
  const limit = ({ label }: SettingsBlock): AxisChoice => ({
    axis: { setting: "parallelism", on: label },
    label: `limit on ${label}`,
  });
  const settings = ({ label, settings }: SettingsBlock): AxisChoice[] =>
    settings
      .filter(({ kind }) => NUMERIC.includes(kind))
      .map(({ name }) => ({ axis: { setting: name, on: label }, label: `${labelOf(name)} of ${label}` }));
  const variables = controls.variables
    .filter((variable) => Number.isFinite(Number(variable.after ?? variable.default ?? Number.NaN)))
    .map(({ name }) => ({ axis: { setting: `var.${name}`, on: null }, label: `var.${name}` }));
  const groups = [
    { label: "Variant", choices: [PARALLELISM, ...rollouts.flatMap(settings), ...limits.map(limit)] },
    { label: "Variables", choices: variables },
    { label: "A new limit", choices: simulated.filter(({ matches }) => matches > 1).map(limit) },
    ...simulated.map((block) => ({ label: `Cloud: ${block.label}`, choices: settings(block) })),
  ];
  const seen = new Set<string>();
  const isNew = ({ axis }: AxisChoice): boolean => !seen.has(keyOf(axis)) && Boolean(seen.add(keyOf(axis)));
  return groups
    .map(({ label, choices }) => ({ label, choices: choices.filter(isNew) }))
    .filter(({ choices }) => choices.length > 0);
}
