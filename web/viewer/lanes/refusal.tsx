import type { JSX } from "preact";
import type { CycleStep, Diagnostic, Place } from "../../engine/wire.ts";
import type { LaneProps, Viewer } from "../viewer.ts";
import { Linked } from "../why/sentence.tsx";

const MOST_STEPS = 50;

/** Stands in a lane that cannot run, and says why. */
export function Refusal({ viewer, index }: LaneProps): JSX.Element | null {
  const lane = viewer.run.value?.lanes[index];
  if (!lane) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div class="pg-refusal" tabIndex={0}>
      {lane.cycle && <Cycle viewer={viewer} steps={lane.cycle} />}
      {lane.diagnostics.map((diagnostic, at) => (
        <Problem key={at} viewer={viewer} diagnostic={diagnostic} brief={lane.cycle !== null} />
      ))}
    </div>
  );
}

interface ProblemProps {
  viewer: Viewer;
  diagnostic: Diagnostic;
  /** Only the hints: a drawing has said the rest. */
  brief?: boolean;
}

export function Problem({ viewer, diagnostic: { summary, detail, place, hints }, brief }: ProblemProps): JSX.Element {
  return (
    <div class="pg-problem">
      {!brief && (
        <p>
          <strong>{summary}</strong> <PlaceLink viewer={viewer} place={place} />
        </p>
      )}
      {!brief && detail && <p>{detail}</p>}
      {hints.map((hint) => (
        <p key={hint} class="pg-hint">
          {hint}
        </p>
      ))}
    </div>
  );
}

/** Each step points down to the one that it waits for, and a line leads from the last back to the first. */
function Cycle({ viewer, steps }: { viewer: Viewer; steps: readonly CycleStep[] }): JSX.Element {
  return (
    <>
      <p>
        <strong>A cycle: each waits for the next, so none can start.</strong>
      </p>
      <ol class="pg-cycle">
        {steps.slice(0, MOST_STEPS).map(({ label, reason, place }, at) => (
          <li key={at}>
            <code>{label}</code>
            <p>
              {reason} <PlaceLink viewer={viewer} place={place} />
            </p>
          </li>
        ))}
        {steps.length > MOST_STEPS && <li>and {steps.length - MOST_STEPS} more</li>}
      </ol>
    </>
  );
}

function PlaceLink({ viewer, place }: { viewer: Viewer; place: Place | null }): JSX.Element | null {
  return (
    place && (
      <Linked viewer={viewer} link={{ kind: "source", place }}>
        {place.file}:{place.line}
      </Linked>
    )
  );
}
