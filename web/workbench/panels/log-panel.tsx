// The Log tab, which shows the active variant's apply log up to the clock's time.

import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { NONE } from "../../engine";
import { formatDuration } from "../../viewer";
import { countUpTo } from "../../viewer/collections";
import { CopyButton } from "../ui/copy-button";
import { useAnswer } from "../ui/use-answer";
import type { Runner } from "../workspace/runner";
import { LineView } from "./line-view";
import { selectedCells } from "./selected-cells";

export function LogPanel({ runner }: { runner: Runner }): JSX.Element {
  const { viewer, session } = runner;
  const run = runner.run.value;
  const lane = viewer.activeLane.value;
  const { value: log, current, error } = useAnswer(() => (run ? session.log(run, lane) : undefined), [run, lane]);

  // The count is a computed signal, so that the panel renders only when a line appears and not on every frame.
  const count = useMemo(() => computed(() => (log ? countUpTo(log.at, viewer.clock.time.value) : 0)), [log]).value;
  if (!run || !log) return <p class="ui-empty">{error ?? (run ? "Preparing the log…" : "There is no log yet.")}</p>;

  const isSelected = selectedCells(viewer, run);

  const pick = (line: number): void => {
    if (current && log.operation[line] !== NONE) viewer.select({ kind: "operation", index: log.operation[line] });
  };

  return (
    <div class="lines-panel">
      <LineView
        label="Log"
        follow
        count={count}
        render={(line) => (
          <>
            <span class="line-time">{log.at[line] !== log.at[line - 1] && formatDuration(log.at[line])}</span>
            <span class={toneOf(log.lines[line])}>{log.lines[line]}</span>
          </>
        )}
        isSelected={(line) => isSelected(run.lanes[lane].operations.cell[log.operation[line]])}
        onPick={pick}
      />
      <CopyButton label="Copy" text={() => `${log.lines.join("\n")}\n`} />
    </div>
  );
}

/** Gives the class that colours a line, as Terraform colours its own output. */
function toneOf(line: string): string | undefined {
  if (/^\W*Error\b|: \w+ errored/.test(line)) return "ui-bad";
  if (/^\w+ complete!/.test(line)) return "ui-good";
  return line.startsWith("#") || line.includes(": Still ") ? "ui-muted" : undefined;
}
