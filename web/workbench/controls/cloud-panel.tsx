import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Run, Setting, SettingsBlock } from "../../engine";
import { countOf } from "../../viewer";
import { useAnswer } from "../ui/use-answer";
import type { Runner } from "../workspace/runner";
import { followsLatency, leadOf } from "./inheritance";
import { SettingRow } from "./setting-row";

/** Shown even when nothing sets them. */
const USUAL = new Set([
  "latency",
  "create",
  "destroy",
  "ready_after",
  "rate_limit.per_second",
  "rate_limit.burst",
  "retry.attempts",
]);

interface CloudProps {
  runner: Runner;
  run: Run;
  /** The selector whose settings are shown. */
  chosen: Signal<string | null>;
}

function selectorOf({ run, chosen }: CloudProps): string {
  return chosen.value ?? run.controls.cloud[0]?.label ?? "*";
}

export function CloudPicker(props: CloudProps): JSX.Element {
  const { run, chosen } = props;
  const selector = selectorOf(props);
  const own = run.controls.cloud.map(({ label }) => label);
  const providers = run.picture.boxes.map(({ provider }) => provider);
  return (
    <select
      class="pg-input ui-mono control-picker"
      aria-label="Resources whose cloud settings are shown"
      value={selector}
      onChange={(event) => {
        chosen.value = event.currentTarget.value;
      }}
    >
      {[...new Set([...own, ...providers, "*", selector])].map((label) => (
        <option key={label} value={label}>
          {label === "*" ? "* (everything)" : label}
        </option>
      ))}
    </select>
  );
}

/** How the simulated cloud treats some resources, and where each figure comes from. */
export function CloudPanel(props: CloudProps): JSX.Element {
  const { runner, run } = props;
  const [showAll, setShowAll] = useState(false);
  const selector = selectorOf(props);
  const own = run.controls.cloud.find(({ label }) => label === selector);
  const asked = useAnswer(() => (own ? undefined : runner.session.cloud(run, selector)), [run, selector]);
  const block = own ?? (asked.value?.label === selector ? asked.value : undefined);
  if (!block) return <p class="ui-empty">{asked.error}</p>;
  const wanted = runner.wanted.value?.name;
  const shown = block.settings.filter(
    (setting) => setting.name === wanted || (isInForce(block, setting) && (showAll || isUsual(block, setting))),
  );
  return (
    <div key={selector} class="control-panel">
      {run.controls.hasLoggedTimes && <p class="ui-muted">The log's times hold until you set a latency.</p>}
      <div class="control-group">
        {shown.map((setting) => (
          <SettingRow key={setting.name} runner={runner} block={block} setting={setting} of={`of ${selector}`} />
        ))}
      </div>
      <div class="ui-row">
        <span class="ui-grow ui-muted">For {countOf(block.matches, "instance")}, in every variant.</span>
        <button type="button" class="ui-link" aria-expanded={showAll} onClick={() => setShowAll(!showAll)}>
          {showAll ? "Fewer settings" : "More settings"}
        </button>
      </div>
    </div>
  );
}

/** A burst means nothing without a rate limit, nor a delay without retries. */
function isInForce(block: SettingsBlock, setting: Setting): boolean {
  const lead = leadOf(block, setting);
  const isSet = (other: Setting): boolean => other.origin !== "default" && leadOf(block, other) === lead;
  return !lead || lead === setting || block.settings.some(isSet);
}

function isUsual(block: SettingsBlock, setting: Setting): boolean {
  const { name, origin, text } = setting;
  // Where creating has a time of its own, a slider for any action would seem to do nothing.
  if (name === "latency" && origin !== "scenario") {
    return block.settings.every(
      (other) => other.name !== "create" || other.origin === "default" || other.text === text,
    );
  }
  return USUAL.has(name) || (origin === "scenario" && !followsLatency(block, setting));
}
