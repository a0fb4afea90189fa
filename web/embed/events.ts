// The events that `<plan-ground>` sends to its host page.

import { computed, effect, type ReadonlySignal, untracked } from "@preact/signals";
import type { Diagnostic, Run } from "../engine/index.ts";
import type { EventDetails, LaneResult } from "../package/element.js";
import type { Runner } from "../workbench/workspace/runner.ts";

export type Emit = <Name extends keyof EventDetails>(name: Name, detail: EventDetails[Name]) => void;

export function laneResults(run: Run | null | undefined): LaneResult[] {
  return (run?.lanes ?? []).map(({ name, status, summary, verdict }) => ({
    name,
    status,
    durationMs: summary.durationMs,
    verdict: verdict.text,
  }));
}

/**
 * Emits an event for each change in a runner, and returns a function that stops that. `advice` follows the message of
 * an error in the files.
 */
export function emitEvents(runner: Runner, emit: Emit, advice?: string): () => void {
  const { viewer } = runner;
  const { clock } = viewer;
  const now = (): { timeMs: number } => ({ timeMs: Math.round(clock.time.peek()) });

  const selected = computed(() => {
    const selection = viewer.selection.value;
    return selection && "address" in selection ? selection.address : null;
  });

  const problem = computed(
    () => runner.failure.value ?? (viewer.stale.value ? firstError(runner.findings.value.diagnostics, advice) : null),
  );

  const stops = [
    onChange(viewer.run, (run) => run && emit("ready", { lanes: laneResults(run), durationMs: run.endMs })),
    onChange(problem, (message) => message && emit("error", { message })),
    onChange(clock.time, () => emit("timeupdate", now())),
    onChange(clock.playing, (playing) => {
      emit(playing ? "play" : "pause", now());
      if (!playing && clock.time.peek() >= clock.end.peek()) emit("ended", now());
    }),
    onChange(selected, (address) => {
      emit("select", { address, variant: viewer.run.peek()?.lanes[viewer.activeLane.peek()].name ?? "" });
    }),
  ];

  return () => {
    for (const stop of stops) stop();
  };
}

function firstError(diagnostics: readonly Diagnostic[], advice?: string): string | null {
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (!error) return null;
  const message = error.place ? `${error.place.file}:${error.place.line}: ${error.summary}` : error.summary;
  return advice ? `${message}. ${advice}` : message;
}

/** Calls `react` when a signal changes. Unlike `subscribe`, it does not call it for the first value. */
function onChange<Value>(source: ReadonlySignal<Value>, react: (value: Value) => void): () => void {
  let previous = source.peek();
  return effect(() => {
    const value = source.value;
    if (value === previous) return;
    previous = value;
    untracked(() => react(value));
  });
}
