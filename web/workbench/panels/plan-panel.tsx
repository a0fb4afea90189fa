// The Plan tab, which shows the active variant's plan as Terraform prints it.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { NONE } from "../../engine";
import { CopyButton } from "../ui/copy-button";
import { useAnswer } from "../ui/use-answer";
import type { Runner } from "../workspace/runner";
import { LineView } from "./line-view";
import { selectedCells } from "./selected-cells";

const SIGN_CLASSES: Record<string, string> = { "+": "ui-good", "-": "ui-bad", "~": "ui-warn", "<=": "ui-accent" };

export function PlanPanel({ runner }: { runner: Runner }): JSX.Element {
  const { viewer, session } = runner;
  const run = runner.run.value;
  const lane = viewer.activeLane.value;
  const { value: plan, current, error } = useAnswer(() => (run ? session.planText(run, lane) : undefined), [run, lane]);
  const isSelected = run ? selectedCells(viewer, run) : () => false;
  const reveal = useMemo(() => plan?.cell.findIndex(isSelected), [plan?.lines.length, viewer.selection.value]);
  if (!plan) return <p class="ui-empty">{error ?? (run ? "Preparing the plan…" : "There is no plan yet.")}</p>;

  return (
    <div class="lines-panel">
      <LineView
        label="Plan"
        count={plan.lines.length}
        reveal={reveal}
        render={(line) => coloured(plan.lines[line])}
        isSelected={(line) => isSelected(plan.cell[line])}
        onPick={(line) =>
          current && plan.cell[line] !== NONE && viewer.select({ kind: "cell", index: plan.cell[line] })
        }
      />
      <CopyButton label="Copy" text={() => `${plan.lines.join("\n")}\n`} />
    </div>
  );
}

/** Colours a line of the plan, as Terraform does in a terminal. */
function coloured(line: string): JSX.Element {
  if (/^(\s*# .* (will|must|has) |Plan:|No changes)/.test(line)) return <strong>{line}</strong>;
  if (/^\s*#/.test(line)) return <span class="ui-muted">{line}</span>;

  const [, indent, sign = "", rest, reason] =
    /^(\s*)([-+]\/[-+]|[-+~]|<=)?(.*?)( # forces replacement.*)?$/s.exec(line) ?? [];
  return (
    <>
      {indent}
      {sign.split(/(\/)/).map((part) => (
        <b key={part} class={SIGN_CLASSES[part]}>
          {part}
        </b>
      ))}
      {rest}
      <span class="ui-bad">{reason}</span>
    </>
  );
}
