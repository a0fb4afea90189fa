// The Variant tab, which has every setting of the active variant.

import type { JSX } from "preact";
import type { Run, SettingsBlock } from "../../engine";
import type { Runner } from "../workspace/runner";
import { MIN_PARALLELISM_RANGE, RemoveRule } from "./lane-controls";
import { SettingRow } from "./setting-row";

export function VariantPanel({ runner, run }: { runner: Runner; run: Run }): JSX.Element {
  const { variant, limits, rollouts, cloud } = run.controls.variants[runner.viewer.activeLane.value];

  const blockGroup = (title: string, block: SettingsBlock, settings = block.settings): JSX.Element => (
    <div key={`${title} ${block.label}`} class="control-group">
      <div class="ui-row">
        <h3 class="ui-grow ui-clip">
          {title} <span class="ui-mono">{block.label}</span>
        </h3>
        <RemoveRule runner={runner} block={block} />
      </div>
      {settings.map((setting) => (
        <SettingRow key={setting.name} runner={runner} block={block} setting={setting} of={`of ${block.label}`} />
      ))}
    </div>
  );

  return (
    <div key={variant.label} class="control-panel">
      {rollouts.map((block) => blockGroup("Rollout of", block))}
      {limits.map((block) => blockGroup("Limit on", block))}
      {cloud.map((block) =>
        blockGroup(
          "Cloud settings for",
          block,
          block.settings.filter(({ origin }) => origin === "variant"),
        ),
      )}
      <div class="control-group">
        {variant.settings.map((setting) => (
          <SettingRow
            key={setting.name}
            runner={runner}
            block={variant}
            setting={setting}
            of="of the variant"
            size={Math.max(MIN_PARALLELISM_RANGE, run.picture.cells.address.length)}
          />
        ))}
      </div>
    </div>
  );
}
