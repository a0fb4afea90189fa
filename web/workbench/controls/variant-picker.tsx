// The menu that chooses the active variant, which is the one that the tabs describe.

import type { JSX } from "preact";
import type { Viewer } from "../../viewer";

export function VariantPicker({ viewer, label }: { viewer: Viewer; label: string }): JSX.Element | null {
  const lanes = viewer.run.value?.lanes ?? [];
  if (lanes.length < 2) return null;

  return (
    <select
      class="pg-input control-picker"
      aria-label={label}
      value={lanes[viewer.activeLane.value].name}
      onChange={(event) => {
        viewer.activeVariant.value = event.currentTarget.value;
      }}
    >
      {lanes.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}
