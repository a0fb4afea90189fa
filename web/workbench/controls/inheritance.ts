// Where a setting's value comes from, and how a control takes it away.

import type { Edit, Setting, SettingsBlock } from "../../engine";

/** An action with no time of its own has that of `latency`. */
export function followsLatency({ settings }: SettingsBlock, { name, place }: Setting): boolean {
  const latency = settings.find((other) => other.name === "latency");
  return name !== "latency" && place !== null && latency?.place?.from === place.from;
}

/** Whether the block itself has the setting, and does not inherit it. Blocks are known by their headers' places. */
export function isWrittenIn(block: SettingsBlock, setting: Setting, shared: readonly SettingsBlock[]): boolean {
  const { place, origin } = setting;
  if (followsLatency(block, setting)) return false;
  if (block.path[0].name === "variant") return origin === "variant";
  const start = block.place?.from;
  if (origin !== "scenario" || !place || start === undefined || place.from < start) return false;
  return !shared.some((other) => other.place && start < other.place.from && other.place.from < place.from);
}

/** The first setting of a nested block is the one that the others make no sense without. */
export function leadOf(block: SettingsBlock, { name }: Setting): Setting | undefined {
  const nested = name.slice(0, name.indexOf(".") + 1);
  return nested ? block.settings.find((other) => other.name.startsWith(nested)) : undefined;
}

/** Removing would only bring back what the block inherits. */
export function switchingOff({ path }: SettingsBlock, { name }: Setting): Edit {
  return { kind: "set", path, name: name.split(".")[0], value: { hcl: "null" } };
}

/** A nested block goes with its first setting. */
export function removal(block: SettingsBlock, setting: Setting): Edit {
  const name = leadOf(block, setting) === setting ? setting.name.split(".")[0] : setting.name;
  return { kind: "unset", path: block.path, name };
}
