// The buttons that choose which variant an embed's Why?, Plan and Log panels describe.

import type { JSX } from "preact";
import type { Viewer } from "../viewer/index.ts";
import { SegmentedControl } from "../viewer/parts/segmented-control.tsx";

export function VariantChoice({ viewer }: { viewer: Viewer }): JSX.Element | null {
  const lanes = viewer.run.value?.lanes ?? [];
  if (lanes.length < 2) return null;

  return (
    <SegmentedControl
      label="Variant to explain"
      value={lanes[viewer.activeLane.value].name}
      options={lanes.map(({ name }) => ({ value: name, label: name }))}
      onChange={(name) => {
        viewer.activeVariant.value = name;
      }}
    />
  );
}
