// The sliders under a lane's heading, for its parallelism and for its limits and rollouts.

import type { JSX } from "preact";
import type { Setting, SettingsBlock, VariantControls } from "../../engine";
import { countOf } from "../../viewer";
import { IconButton } from "../ui/icon";
import type { Runner } from "../workspace/runner";
import { RuleMenu } from "./rule-menu";
import { SettingRow } from "./setting-row";
import { labelOf } from "./wording";

/** A lane has room for this many rows of limits and rollouts. The rest are in the Variant tab. */
const MAX_ROWS = 3;
/** Terraform's default must be on the slider, however small the plan. */
export const MIN_PARALLELISM_RANGE = 20;

export function LaneControls({ runner, lane }: { runner: Runner; lane: number }): JSX.Element | null {
  const run = runner.run.value;
  const controls = run?.controls.variants[lane];
  if (!run || !controls) return null;

  if (controls.replays) {
    return (
      <div class="control-strip">
        <div class="ui-muted">This lane replays the real log, so it has no settings.</div>
      </div>
    );
  }

  const { variant } = controls;
  const parallelism = variant.settings.find(({ name }) => name === "parallelism");
  const rows = ruleRows(controls);
  const ruleCount = controls.limits.length + controls.rollouts.length;

  const showAll = (): void => {
    runner.wanted.value = { path: variant.path };
  };

  return (
    <div class="control-strip">
      <div class="control-first">
        {parallelism && (
          <SettingRow
            runner={runner}
            block={variant}
            setting={parallelism}
            of={`in ${variant.label}`}
            size={Math.max(MIN_PARALLELISM_RANGE, run.picture.cells.address.length)}
            end={null}
          />
        )}
        <div class="control-add">
          {ruleCount > 0 && (
            <button type="button" class="ui-link control-rules" onClick={showAll}>
              {countOf(ruleCount, "rule")}
            </button>
          )}
          <RuleMenu runner={runner} run={run} lane={lane} rule="limit" />
          <RuleMenu runner={runner} run={run} lane={lane} rule="rolling" />
        </div>
      </div>
      {rows.slice(0, rows.length > MAX_ROWS ? MAX_ROWS - 1 : MAX_ROWS).map(({ block, setting }) => (
        <SettingRow
          key={`${block.label} ${setting.name}`}
          runner={runner}
          block={block}
          setting={setting}
          of={`of ${block.label} in ${variant.label}`}
          label={
            <span class="control-rule" title={block.label}>
              <span>{setting.name === "parallelism" ? "limit" : labelOf(setting.name)}</span>
              <span class="ui-mono">
                <bdi>{block.label}</bdi>
              </span>
            </span>
          }
          end={<RemoveRule runner={runner} block={block} />}
        />
      ))}
      {rows.length > MAX_ROWS && (
        <button type="button" class="ui-link" onClick={showAll}>
          {rows.length - MAX_ROWS + 1} more settings
        </button>
      )}
    </div>
  );
}

/**
 * The button that removes a limit or a rollout. One that is written in the .tf files has none, because the controls
 * change only scenario.hcl.
 */
export function RemoveRule({ runner, block }: { runner: Runner; block: SettingsBlock }): JSX.Element | null {
  if (block.origin === "configuration") return null;

  const kind = block.path.at(-1)?.name;
  return (
    <IconButton
      icon="close"
      label={`Remove the ${kind === "rolling" ? "rollout" : kind} on ${block.label} from ${block.path[0].label}`}
      onClick={() => runner.change([{ kind: "removeBlock", path: block.path }])}
    />
  );
}

/** The settings of a variant's limits and rollouts that are important enough for a slider in the lane. */
function ruleRows({ limits, rollouts }: VariantControls): { block: SettingsBlock; setting: Setting }[] {
  const isShown = ({ name, origin }: Setting): boolean =>
    name === "parallelism" || name === "max_unavailable" || (name === "max_surge" && origin !== "default");
  return [...limits, ...rollouts].flatMap((block) =>
    block.settings.filter(isShown).map((setting) => ({ block, setting })),
  );
}
