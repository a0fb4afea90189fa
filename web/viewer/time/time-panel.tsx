import { type ReadonlySignal, useComputed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { segmentAt } from "../../engine/tracks.ts";
import { type Lane, NONE, type Picture, type Series, State, type Subject } from "../../engine/wire.ts";
import { captionOf } from "../parts/caption.ts";
import { useBinding, usePainting, useSize } from "../parts/hooks.ts";
import { type Tip, Tooltip } from "../parts/tooltip.tsx";
import { valueAt } from "../readings.ts";
import { steady } from "../steady.ts";
import type { LaneProps } from "../viewer.ts";
import { nameY } from "./draw-charts.ts";
import { drawPanel } from "./draw-panel.ts";
import { seriesFor, type TimePlan, timeScale } from "./plan.ts";
import { chartReading } from "./wording.ts";

interface TimePanelProps extends LaneProps {
  plan: ReadonlySignal<TimePlan | null>;
}

/** One lane's timeline and charts. They are drawn once a run; playing only moves a veil over what is yet to come. */
export function TimePanel({ viewer, index, plan }: TimePanelProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const future = useRef<HTMLDivElement>(null);
  const pressedAt = useRef<number | "scrubbing" | null>(null);
  const size = useSize(element);
  const tip = useSignal<Tip | null>(null);
  const shown = useComputed(() => {
    const run = viewer.run.value;
    if (!run?.lanes[index] || !plan.value) return null;
    return {
      picture: run.picture,
      lane: run.lanes[index],
      plan: plan.value,
      scale: timeScale(plan.value, size.value.width),
    };
  });

  const canvas = usePainting(viewer, size, (surface, palette) => {
    if (!shown.value) return;
    const { picture, lane } = shown.value;
    const subject = viewer.subjects.value[index];
    drawPanel({ surface, palette, ...shown.value }, subject ? selector(subject, picture, lane) : undefined);
  });
  useBinding(
    () => shown.value?.scale.x(viewer.clock.time.value) ?? 0,
    (x) => future.current?.style.setProperty("transform", `translateX(${x}px)`),
  );

  const locate = (event: PointerEvent): { x: number; y: number; ms: number; subject: Subject | null } => {
    const { left, top } = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const [x, y, panel] = [event.clientX - left, event.clientY - top, shown.peek()];
    const ms = panel?.scale.ms(x) ?? 0;
    return { x, y, ms, subject: panel && subjectAt(panel.plan, panel.lane, x < panel.scale.left ? null : ms, y) };
  };
  const scrubTo = (ms: number): void => {
    viewer.clock.pause();
    viewer.clock.seek(ms);
  };
  const onPointerMove = (event: PointerEvent): void => {
    const { x, y, ms, subject } = locate(event);
    if (typeof pressedAt.current === "number" && Math.abs(x - pressedAt.current) > 5) pressedAt.current = "scrubbing";
    if (pressedAt.current === "scrubbing") scrubTo(ms);
    const hovering = subject && pressedAt.current === null && event.pointerType !== "touch";
    tip.value = hovering ? { ...captionOf(viewer, index, subject, ms), x, y } : null;
  };
  const onPointerUp = (event: PointerEvent): void => {
    const { x, ms, subject } = locate(event);
    if (typeof pressedAt.current === "number") {
      if (subject) viewer.select(subject, index);
      if (x >= (shown.peek()?.scale.left ?? 0)) scrubTo(ms);
    }
    pressedAt.current = null;
  };
  const release = (): void => {
    pressedAt.current = null;
    tip.value = null;
  };

  return (
    <div
      ref={element}
      class="pg-time"
      role="img"
      aria-label={`Timeline of ${viewer.run.value?.lanes[index]?.name}. The table view has the same figures.`}
      style={{ height: `${plan.value?.height ?? 0}px` }}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        pressedAt.current = locate(event).x;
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
      <Readings viewer={viewer} index={index} plan={plan} />
      <Tooltip tip={tip} within={size} />
    </div>
  );
}

/** The value of each chart at the clock's time. */
function Readings({ viewer, index, plan }: TimePanelProps): JSX.Element {
  // It renders only when a figure changes, and not with every frame.
  const readings = useMemo(() => {
    const read = () =>
      (plan.value?.charts ?? []).map((chart) => {
        const [lane, ms] = [viewer.run.value?.lanes[index], viewer.clock.time.value];
        const series = lane && seriesFor(lane, chart);
        return { text: chartReading(series, ms), top: nameY(chart) + 6, alarming: isAlarming(series, ms) };
      });
    return steady(read, (old, fresh) => JSON.stringify(old) === JSON.stringify(fresh));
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

/** Whether an operation belongs to the selection. */
function selector(subject: Subject, picture: Picture, { operations }: Lane): (operation: number) => boolean {
  return (operation) => {
    if (subject.kind === "operation") return operation === subject.index;
    if (subject.kind === "cell") return operations.cell[operation] === subject.index;
    return subject.kind === "box" && picture.cells.box[operations.cell[operation]] === subject.index;
  };
}

/** What the timeline shows at a height and a time. A null time is the column of names. */
function subjectAt(plan: TimePlan, lane: Lane, ms: number | null, y: number): Subject | null {
  const row = Math.floor((y - plan.top) / plan.rowHeight);
  if (row < 0 || row >= plan.rowCount) return null;
  if (plan.rows === "instances") {
    const cell = plan.cells[row];
    if (ms === null) return { kind: "cell", index: cell };
    const segment = segmentAt(lane.cells.tracks, cell, ms);
    const index = lane.cells.segmentOperation[segment];
    return index === NONE || lane.cells.tracks.state[segment] === State.Done ? null : { kind: "operation", index };
  }
  const { slot, start, end } = lane.operations;
  const index = ms === null ? -1 : slot.findIndex((own, at) => own === row && start[at] <= ms && ms <= end[at]);
  return index < 0 ? null : { kind: "operation", index };
}
