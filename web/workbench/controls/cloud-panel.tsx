// The Cloud tab, which shows the simulate settings that hold for one selector.

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Run } from "../../engine";
import { countOf } from "../../viewer";
import { useAnswer } from "../ui/use-answer";
import type { Runner } from "../workspace/runner";
import { SettingRow } from "./setting-row";

interface CloudProps {
  runner: Runner;
  run: Run;
  /** The selector whose settings are shown. */
  chosen: Signal<string | null>;
}

function selectorOf({ run, chosen }: CloudProps): string {
  return chosen.value ?? run.controls.cloud[0]?.label ?? "*";
}

/** Chooses the selector whose settings are shown. */
export function CloudPicker(props: CloudProps): JSX.Element {
  const { run, chosen } = props;
  const selector = selectorOf(props);
  const labels = run.controls.cloud.map(({ label }) => label);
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
      {[...new Set([...labels, ...providers, "*", selector])].map((label) => (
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

  // The run comes with the blocks for the usual selectors. Any other has to be asked for.
  const listed = run.controls.cloud.find(({ label }) => label === selector);
  const asked = useAnswer(() => (listed ? undefined : runner.session.cloud(run, selector)), [run, selector]);
  const block = listed ?? (asked.value?.label === selector ? asked.value : undefined);
  if (!block) return <p class="ui-empty">{asked.error}</p>;

  const wanted = runner.wanted.value?.name;
  const shown = block.settings.filter(
    ({ name, prominence }) => name === wanted || prominence === "always" || (showAll && prominence === "onRequest"),
  );

  return (
    <div key={selector} class="control-panel">
      {run.controls.hasLoggedTimes && (
        <p class="ui-muted">The times from the imported log apply until you set a latency.</p>
      )}
      <div class="control-group">
        {shown.map((setting) => (
          <SettingRow key={setting.name} runner={runner} block={block} setting={setting} of={`of ${selector}`} />
        ))}
      </div>
      <div class="ui-row">
        <span class="ui-grow ui-muted">These apply to {countOf(block.matches, "instance")}, in every variant.</span>
        <button type="button" class="ui-link" aria-expanded={showAll} onClick={() => setShowAll(!showAll)}>
          {showAll ? "Fewer settings" : "More settings"}
        </button>
      </div>
    </div>
  );
}
