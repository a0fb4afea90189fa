// The component that shows one lane's timeline and charts, and lets the pointer select bars and move the clock.

import { type ReadonlySignal, useComputed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { segmentAt } from "../../engine/tracks.ts";
import { type Lane, NONE, type Picture, type Series, State, type Subject } from "../../engine/wire.ts";
import { captionOf } from "../parts/caption.ts";
import { useBinding, usePainting, useSize } from "../parts/hooks.ts";
import { type Tip, Tooltip } from "../parts/tooltip.tsx";
import { valueAt } from "../readings.ts";
import { stableComputed } from "../stable-computed.ts";
import type { LaneProps } from "../viewer.ts";
import { seriesFor } from "./charts.ts";
import { nameY } from "./draw-charts.ts";
import { drawPanel } from "./draw-panel.ts";
import type { TimeLayout } from "./layout.ts";
import { timeScale } from "./scale.ts";
import { chartReading } from "./wording.ts";

interface TimePanelProps extends LaneProps {
  layout: ReadonlySignal<TimeLayout | null>;
}

/** The canvas is drawn once for each run. Playing only moves a pale overlay that covers what has not happened yet. */
export function TimePanel({ viewer, index, layout }: TimePanelProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const future = useRef<HTMLDivElement>(null);

  // While the pointer is pressed, this is the x where it went down, or "scrubbing" once it has moved sideways.
  const press = useRef<number | "scrubbing" | null>(null);
  const size = useSize(element);
  const tip = useSignal<Tip | null>(null);

  const shown = useComputed(() => {
    const run = viewer.run.value;
    if (!run?.lanes[index] || !layout.value) return null;

    return {
      picture: run.picture,
      lane: run.lanes[index],
      layout: layout.value,
      scale: timeScale(layout.value, size.value.width),
    };
  });

  const canvas = usePainting(viewer, size, (surface, palette) => {
    if (!shown.value) return;
    const { picture, lane } = shown.value;
    const subject = viewer.subjects.value[index];
    drawPanel({ surface, palette, ...shown.value }, subject ? selectionTest(subject, picture, lane) : undefined);
  });

  useBinding(
    () => shown.value?.scale.x(viewer.clock.time.value) ?? 0,
    (x) => future.current?.style.setProperty("transform", `translateX(${x}px)`),
  );

  const locatePointer = (event: PointerEvent): { x: number; y: number; ms: number; subject: Subject | null } => {
    const { left, top } = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const x = event.clientX - left;
    const y = event.clientY - top;
    const panel = shown.peek();
    const ms = panel?.scale.ms(x) ?? 0;
    return { x, y, ms, subject: panel && subjectAt(panel.layout, panel.lane, x < panel.scale.left ? null : ms, y) };
  };

  const scrubTo = (ms: number): void => {
    viewer.clock.pause();
    viewer.clock.seek(ms);
  };

  const onPointerMove = (event: PointerEvent): void => {
    const { x, y, ms, subject } = locatePointer(event);
    if (typeof press.current === "number" && Math.abs(x - press.current) > 5) press.current = "scrubbing";
    if (press.current === "scrubbing") scrubTo(ms);
    const hovering = subject && press.current === null && event.pointerType !== "touch";
    tip.value = hovering ? { ...captionOf(viewer, index, subject, ms), x, y } : null;
  };

  const onPointerUp = (event: PointerEvent): void => {
    const { x, ms, subject } = locatePointer(event);
    if (typeof press.current === "number") {
      if (subject) viewer.select(subject, index);
      if (x >= (shown.peek()?.scale.left ?? 0)) scrubTo(ms);
    }
    press.current = null;
  };

  const release = (): void => {
    press.current = null;
    tip.value = null;
  };

  return (
    <div
      ref={element}
      class="pg-time"
      role="img"
      aria-label={`Timeline of ${viewer.run.value?.lanes[index]?.name}. The Table view gives the same information as text.`}
      style={{ height: `${layout.value?.height ?? 0}px` }}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        press.current = locatePointer(event).x;
      }}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerCancel={release}
      onPointerLeave={release}
    >
      <canvas ref={canvas} />
      <div class="pg-time-window">
        <div ref={future} class="pg-future" />
      </div>
      <Readings viewer={viewer} index={index} layout={layout} />
      <Tooltip tip={tip} within={size} />
    </div>
  );
}

/** The value of each chart at the clock's time. */
function Readings({ viewer, index, layout }: TimePanelProps): JSX.Element {
  // This renders only when a figure changes, and not on every frame.
  const readings = useMemo(() => {
    const read = () =>
      (layout.value?.charts ?? []).map((chart) => {
        const lane = viewer.run.value?.lanes[index];
        const ms = viewer.clock.time.value;
        const series = lane && seriesFor(lane, chart);
        return { text: chartReading(series, ms), top: nameY(chart) + 6, alarming: isAlarming(series, ms) };
      });
    return stableComputed(read, (old, fresh) => JSON.stringify(old) === JSON.stringify(fresh));
  }, []);
  return (
    <>
      {readings.value.map(({ text, top, alarming }) => (
        <span key={top} class="pg-reading" data-alarming={alarming} style={{ top: `${top}px` }}>
          {text}
        </span>
      ))}
    </>
  );
}

function isAlarming(series: Series | undefined, ms: number): boolean {
  if (series?.kind === "healthy") return valueAt(series, ms) < series.bound;
  return series?.kind === "tokens" && valueAt(series, ms) < 1;
}

/** Makes a test of whether an operation belongs to the selection. */
function selectionTest(subject: Subject, picture: Picture, { operations }: Lane): (operation: number) => boolean {
  return (operation) => {
    if (subject.kind === "operation") return operation === subject.index;
    if (subject.kind === "cell") return operations.cell[operation] === subject.index;
    return subject.kind === "box" && picture.cells.box[operations.cell[operation]] === subject.index;
  };
}

/** Finds what the timeline shows at a time and a height. A null time stands for the column of names. */
function subjectAt(layout: TimeLayout, lane: Lane, ms: number | null, y: number): Subject | null {
  const row = Math.floor((y - layout.top) / layout.rowHeight);
  if (row < 0 || row >= layout.rowCount) return null;

  if (layout.rows === "instances") {
    const cell = layout.cells[row];
    if (ms === null) return { kind: "cell", index: cell };
    const segment = segmentAt(lane.cells.tracks, cell, ms);
    const index = lane.cells.segmentOperation[segment];
    return index === NONE || lane.cells.tracks.state[segment] === State.Done ? null : { kind: "operation", index };
  }

  const { slot, start, end } = lane.operations;
  const index = ms === null ? -1 : slot.findIndex((own, at) => own === row && start[at] <= ms && ms <= end[at]);
  return index < 0 ? null : { kind: "operation", index };
}
