import type { JSX } from "preact";
import type { Run } from "../../engine";
import { Choice } from "../../viewer/parts/choice";
import { CopyButton } from "../../workbench/ui/copy-button";
import { Icon } from "../../workbench/ui/icon";
import { Note } from "../../workbench/ui/note";
import type { PanelProps } from "../extension";
import { download } from "../share/download";
import { AdviceView } from "./advice-view";
import { axesOf, keyOf, PARALLELISM } from "./axes";
import { Chart } from "./chart";
import { Outcome, Starter } from "./parts";
import { ScriptView } from "./script-view";
import { Tuning } from "./tuning";

const TOOLS = [
  { value: "chart", label: "Chart" },
  { value: "advice", label: "Advice" },
  { value: "script", label: "Script" },
] as const;
const RUNS = [10, 100, 1000, 10_000];

type ToolProps = PanelProps & { tuning: Tuning; run: Run };

/** Many runs of the active variant: a chart of one setting, advice on all, and a script for today's Terraform. */
export function SweepPanel({ page, runner }: PanelProps): JSX.Element {
  const [tuning, run] = [Tuning.of(page, runner), runner.run.value];
  if (!run) return <p class="ui-empty">There is no run yet.</p>;
  const Tool = { chart: ChartTool, advice: AdviceTool, script: ScriptTool }[tuning.tool.value];
  return (
    <div class="sweep-panel">
      <div class="sweep-tools">
        <Choice
          label="Tool"
          value={tuning.tool.value}
          options={TOOLS}
          onChange={(tool) => (tuning.tool.value = tool)}
        />
      </div>
      <Tool page={page} runner={runner} tuning={tuning} run={run} />
    </div>
  );
}

function Runs({ tuning }: { tuning: Tuning }): JSX.Element {
  return (
    <select
      class="pg-select"
      aria-label="Runs"
      value={tuning.runs.value}
      onChange={({ currentTarget }) => (tuning.runs.value = Number(currentTarget.value))}
    >
      {RUNS.map((runs) => (
        <option key={runs} value={runs}>
          {runs.toLocaleString("en-US")} seeds
        </option>
      ))}
    </select>
  );
}

function ChartTool({ runner, tuning, run }: ToolProps): JSX.Element {
  const groups = axesOf(run.controls, runner.viewer.activeLane.value);
  const find = (key: string) => groups.flatMap(({ choices }) => choices).find(({ axis }) => keyOf(axis) === key);
  const chosen = find(keyOf(tuning.axis.value)) ?? PARALLELISM;
  const [job, sweep, basis] = [tuning.sweep, tuning.sweep.result.value, tuning.sweep.basis.value];
  return (
    <>
      <div class="sweep-bar">
        <select
          class="pg-select"
          aria-label="Axis"
          value={keyOf(chosen.axis)}
          onChange={({ currentTarget }) => tuning.chooseAxis((find(currentTarget.value) ?? PARALLELISM).axis)}
        >
          {groups.map(({ label, choices }) => (
            <optgroup key={label} label={label}>
              {choices.map(({ axis, label }) => (
                <option key={keyOf(axis)} value={keyOf(axis)}>
                  {label}
                </option>
              ))}
            </optgroup>
          ))}
        </select>
        <input
          type="text"
          class="pg-input"
          aria-label="Values"
          placeholder="values: automatic"
          title="With commas between: 2, 10, 30 or 10s, 1m"
          value={tuning.values.value}
          onInput={({ currentTarget }) => (tuning.values.value = currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && tuning.startSweep(chosen)}
        />
        <Runs tuning={tuning} />
        <Starter job={job} label="Run sweep" onStart={() => tuning.startSweep(chosen)} />
      </div>
      <Outcome
        tuning={tuning}
        job={job}
        purpose="Runs this variant with many seeds at each value of one setting, and charts how long it takes and how often it goes wrong."
      >
        {sweep && (
          <Chart
            sweep={sweep}
            variant={basis?.variant ?? ""}
            opened={tuning.addedFrom(basis)}
            onOpen={tuning.isCurrent(basis) ? ({ addition }, seed) => tuning.add(basis, addition, seed) : undefined}
          />
        )}
      </Outcome>
    </>
  );
}

function AdviceTool({ runner, tuning }: ToolProps): JSX.Element {
  const [job, advised] = [tuning.advice, tuning.advice.result.value];
  return (
    <>
      <div class="sweep-bar">
        <Runs tuning={tuning} />
        <Starter job={job} label="Find the best settings" onStart={() => tuning.startAdvice()} />
        {advised && <span class="ui-muted ui-clip">From the variant “{job.basis.value?.variant}”</span>}
      </div>
      <Outcome
        tuning={tuning}
        job={job}
        purpose="Searches parallelism, limits and rollouts for the fastest run of this variant with no failure and no downtime, and confirms it on other seeds."
      >
        {advised && <AdviceView runner={runner} tuning={tuning} advised={advised} />}
      </Outcome>
    </>
  );
}

const SCRIPT_PURPOSE =
  "Terraform has no limits or rollouts. This writes the variant as a shell script of targeted applies, and simulates that script. Nothing is run.";

/** A script acts on real infrastructure, so it is shown only for the variant and the files that it was written from. */
function ScriptTool({ page, tuning }: ToolProps): JSX.Element {
  const [job, basis] = [tuning.script, tuning.script.basis.value];
  const isCurrent = tuning.isCurrent(basis) && basis?.variant === tuning.present().variant;
  const scripted = isCurrent ? job.result.value : null;
  const isAccepted = scripted !== null && tuning.acceptedScript.value === scripted;
  const text = scripted && (scripted.script.warnings.length === 0 || isAccepted) ? scripted.script.text : null;

  return (
    <>
      <div class="sweep-bar">
        <Starter job={job} label="Write the script" onStart={() => tuning.startScript()} />
        {text !== null && (
          <>
            <CopyButton label="Copy" text={() => text} />
            <button type="button" class="pg-button" onClick={() => download(page, ".sh", text)}>
              <Icon name="download" />
              Download
            </button>
          </>
        )}
      </div>
      {isCurrent || !basis ? (
        <Outcome tuning={tuning} job={job} purpose={SCRIPT_PURPOSE}>
          {scripted && (
            <ScriptView
              name={basis?.variant ?? ""}
              scripted={scripted}
              text={text}
              onAccept={(accepts) => (tuning.acceptedScript.value = accepts ? scripted : null)}
            />
          )}
        </Outcome>
      ) : (
        <div class="sweep-outcome" aria-busy={false}>
          <div role="status">
            <Note tone="info">The variant or the scenario has changed. Write the script again.</Note>
          </div>
          <p class="ui-muted">{SCRIPT_PURPOSE}</p>
        </div>
      )}
    </>
  );
}
