import type { JSX } from "preact";
import type { Viewer } from "../viewer/index.ts";
import { Choice } from "../viewer/parts/choice.tsx";

/** Chooses the variant that the selection is explained in, where there are several. */
export function VariantChoice({ viewer }: { viewer: Viewer }): JSX.Element | null {
  const lanes = viewer.run.value?.lanes ?? [];
  if (lanes.length < 2) return null;
  return (
    <Choice
      label="Variant to explain"
      value={lanes[viewer.activeLane.value].name}
      options={lanes.map(({ name }) => ({ value: name, label: name }))}
      onChange={(name) => {
        viewer.activeVariant.value = name;
      }}
    />
  );
}
