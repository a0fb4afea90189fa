// Shows an exported script: its text, and its simulated run beside that of the variant that it imitates.

import type { JSX } from "preact";
import type { ScriptApply, Scripted, ScriptLane, Timeline } from "../../engine";
import { formatDuration } from "../../viewer";
import { Icon } from "../../workbench/ui/icon";
import { Note } from "../../workbench/ui/note";

interface ScriptViewProps {
  name: string;
  scripted: Scripted;
  /** Null while the script has warnings that the user has not accepted. */
  text: string | null;
  onAccept(accepts: boolean): void;
}

export function ScriptView({ name, scripted: { script, timelines }, text, onAccept }: ScriptViewProps): JSX.Element {
  const end = Math.max(1, ...timelines.map(({ endMs }) => endMs));
  const peak = timelines.flatMap(({ load }) => load).reduce((most, [, count]) => Math.max(most, count), 1);
  const count = script.applies.length;
  return (
    <div class="sweep-script">
      <div class="sweep-outcome">
        <RunSummary title={name} lane={script.variant} timeline={timelines[0]} end={end} peak={peak} applies={[]} />
        <RunSummary
          title={`script, ${count} ${count === 1 ? "apply" : "applies"}`}
          lane={script.script}
          timeline={timelines[1]}
          end={end}
          peak={peak}
          applies={script.applies}
        />
        {script.warnings.length === 0 && (
          <p class="ui-row ui-good">
            <Icon name="check" />
            In this simulation, the script keeps the variant's guarantees.
          </p>
        )}
        {script.warnings.map((warning) => (
          <Note key={warning} tone="warning">
            {warning}
          </Note>
        ))}
        {script.warnings.length > 0 && (
          <label class="ui-row control-check">
            <input type="checkbox" checked={text !== null} onChange={() => onAccept(text === null)} />
            No safe script exists for this variant. Show this one anyway.
          </label>
        )}
        <p class="sweep-small ui-muted">
          The height of the shaded area is the number of running operations. Each wait lasts until the changed instances
          are healthy. {script.notes.join(" ")}
        </p>
      </div>
      {text !== null && (
        <textarea class="ui-mono" aria-label="Script" readOnly spellcheck={false} wrap="off" value={text} />
      )}
    </div>
  );
}

interface RunSummaryProps {
  title: string;
  lane: ScriptLane;
  timeline: Timeline;
  applies: readonly ScriptApply[];
  end: number;
  peak: number;
}

/** A bar has little room, and it is the end of an address that tells instances apart. */
function withoutType(address: string): string {
  return address.replace(/^[^.]+\./, "");
}

function RunSummary({ title, lane, timeline, applies, end, peak }: RunSummaryProps): JSX.Element {
  const spanStyle = (from: number, to: number): { left: string; width: string } => ({
    left: `${(100 * from) / end}%`,
    width: `${(100 * (Math.min(to, timeline.endMs) - from)) / end}%`,
  });

  const loadPath = timeline.load.map(([at, count]) => `H${(1000 * at) / end}V${100 - (100 * count) / peak}`).join("");
  // Each apply has a bar, and so has the wait between it and the next one.
  const bars = applies.flatMap(({ span_ms, targets, wait_for }, index) => {
    if (!span_ms) return [];
    const next = applies[index + 1]?.span_ms?.[0] ?? span_ms[1];
    const targetNames = targets.map(withoutType).join(", ") || "the rest";
    return [
      { kind: "apply", from: span_ms[0], to: span_ms[1], text: `${index + 1}  ${targetNames}` },
      { kind: "wait", from: span_ms[1], to: next, text: wait_for.length > 0 ? "wait" : "pause" },
    ];
  });

  return (
    <section class="sweep-lane" aria-label={title}>
      <header>
        <strong class="ui-clip">{title}</strong>
        <span class={lane.succeeded ? "" : "ui-bad"}>
          {lane.succeeded ? "" : "fails at "}
          {formatDuration(lane.duration_ms)}
        </span>
        {lane.services.map(({ name, downtime_ms, lowest_healthy }) => (
          <span key={name} class={downtime_ms > 0 ? "ui-bad" : "ui-good"}>
            {name} {downtime_ms > 0 ? `down ${formatDuration(downtime_ms)}` : "up"}, fewest healthy {lowest_healthy}
          </span>
        ))}
      </header>
      <div aria-hidden="true">
        <svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true">
          <path d={`M0 100${loadPath}V100z`} />
        </svg>
        {timeline.health.map((points, service) => (
          <div key={service} class="sweep-health">
            {points.map(([from, healthy], index) => (
              <span
                key={from}
                data-down={healthy < lane.services[service].min_healthy}
                style={spanStyle(from, points[index + 1]?.[0] ?? end)}
              />
            ))}
          </div>
        ))}
        {bars.length > 0 && (
          <div class="sweep-applies">
            {bars
              .filter(({ from, to }) => to > from)
              .map(({ kind, from, to, text }) => (
                <span key={from} data-kind={kind} title={text} style={spanStyle(from, to)}>
                  {text}
                </span>
              ))}
          </div>
        )}
      </div>
    </section>
  );
}
