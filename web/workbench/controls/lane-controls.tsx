import type { JSX } from "preact";
import type { Setting, SettingsBlock, VariantControls } from "../../engine";
import { IconButton } from "../ui/icon";
import type { Runner } from "../workspace/runner";
import { RuleMenu } from "./rule-menu";
import { SettingRow } from "./setting-row";
import { labelOf } from "./wording";

/** Further rows are in the Variant tab. */
const MOST_ROWS = 3;
/** Terraform's default must be on the slider, however small the plan. */
const LEAST_PARALLELISM_RANGE = 20;

/** The sliders under a lane's heading. */
export function LaneControls({ runner, lane }: { runner: Runner; lane: number }): JSX.Element | null {
  const run = runner.run.value;
  const controls = run?.controls.variants[lane];
  if (!run || !controls) return null;
  if (controls.replays) {
    return (
      <div class="control-strip">
        <div class="ui-muted">Replayed from the log.</div>
      </div>
    );
  }
  const { variant } = controls;
  const parallelism = variant.settings.find(({ name }) => name === "parallelism");
  const rows = ruleRows(controls);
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
            size={Math.max(LEAST_PARALLELISM_RANGE, run.picture.cells.address.length)}
            end={null}
          />
        )}
        <div class="control-add">
          <RuleMenu runner={runner} run={run} lane={lane} rule="limit" />
          <RuleMenu runner={runner} run={run} lane={lane} rule="rolling" />
        </div>
      </div>
      {rows.slice(0, rows.length > MOST_ROWS ? MOST_ROWS - 1 : MOST_ROWS).map(([block, setting]) => (
        <SettingRow
          key={`${block.label} ${setting.name}`}
          runner={runner}
          block={block}
          setting={setting}
          of={`of ${block.label} in ${variant.label}`}
          label={setting.name === "parallelism" ? "limit" : labelOf(setting.name)}
          end={
            <>
              <span class="ui-grow ui-clip ui-mono ui-muted" title={block.label}>
                {block.label}
              </span>
              <RemoveRule runner={runner} block={block} />
            </>
          }
        />
      ))}
      {rows.length > MOST_ROWS && (
        <button type="button" class="ui-link" onClick={showAll}>
          {rows.length - MOST_ROWS + 1} more
        </button>
      )}
    </div>
  );
}

/** A rule in the configuration has no such button: it is removed where it is written, or ignored with `stock`. */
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

function ruleRows({ limits, rollouts }: VariantControls): [SettingsBlock, Setting][] {
  const isShown = ({ name, origin }: Setting): boolean =>
    name === "parallelism" || name === "max_unavailable" || (name === "max_surge" && origin !== "default");
  return [...limits, ...rollouts].flatMap((block) =>
    block.settings.filter(isShown).map((setting): [SettingsBlock, Setting] => [block, setting]),
  );
}
