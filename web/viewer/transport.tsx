// The playback controls under the lanes.

import { useComputed } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { SPEEDS } from "./clock.ts";
import { formatCount, formatDuration } from "./format.ts";
import { useBinding } from "./parts/hooks.ts";
import { Icon, ToolButton } from "./parts/icon.tsx";
import type { Viewer } from "./viewer.ts";

/** How far each key moves the clock, as a fraction of the whole run. */
const KEY_STEPS: Record<string, number | undefined> = {
  ArrowLeft: -0.01,
  ArrowDown: -0.01,
  ArrowRight: 0.01,
  ArrowUp: 0.01,
  PageDown: -0.1,
  PageUp: 0.1,
};

/** The buttons to play, pause and step, the slider for the time, and the speed. Children go at the far end. */
export function Transport({ viewer, children }: { viewer: Viewer; children?: ComponentChildren }): JSX.Element {
  const { clock, captions } = viewer;
  const slider = useRef<HTMLInputElement>(null);
  const now = useComputed(() => formatDuration(clock.time.value));
  const finished = useComputed(() => clock.end.value > 0 && clock.time.value >= clock.end.value);

  // The slider moves on every frame, so it is updated directly and not by rendering the component.
  useBinding(
    () => [clock.time.value, clock.end.value],
    ([time, end]) => {
      if (!slider.current) return;
      slider.current.max = String(end);
      slider.current.value = String(time);
      slider.current.style.setProperty("--pg-played", String(time / (end || 1)));
      slider.current.setAttribute("aria-valuetext", `${formatDuration(time)} of ${formatDuration(end)}`);
    },
  );

  const scrubTo = (ms: number): void => {
    clock.pause();
    clock.seek(ms);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const fraction = KEY_STEPS[event.key];
    if (fraction) scrubTo(clock.time.peek() + Math.sign(fraction) * Math.ceil(Math.abs(fraction) * clock.end.peek()));
    else if (event.key === " ") clock.toggle();
    else return;
    event.preventDefault();
  };

  const isEmpty = clock.end.value === 0;
  const playing = clock.playing.value && !isEmpty;
  const label = playing ? "Pause" : "Play";

  return (
    <fieldset class="pg-transport" aria-label="Playback">
      <button
        type="button"
        class="pg-play"
        aria-label={label}
        title={label}
        aria-disabled={isEmpty || undefined}
        onClick={() => isEmpty || clock.toggle()}
      >
        <Icon name={playing ? "pause" : finished.value ? "replay" : "play"} />
      </button>
      <ToolButton icon="previous" label="Previous event" onClick={() => viewer.step(-1)} />
      <ToolButton icon="next" label="Next event" onClick={() => viewer.step(1)} />
      <div class="pg-live">
        <div>
          <div class="pg-track">
            <input
              ref={slider}
              class="pg-scrubber"
              type="range"
              aria-label="Time"
              min={0}
              onInput={(event) => scrubTo(event.currentTarget.valueAsNumber)}
              onKeyDown={onKeyDown}
            />
            {captions.shown.value.map(({ atMs }, at) => (
              <i key={at} style={{ "--pg-at": String(atMs / (clock.end.value || 1)) }} />
            ))}
          </div>
          <span class="pg-clock" aria-hidden="true" style={{ "--pg-clock-width": `${clockWidth(clock.end.value)}ch` }}>
            <strong>{now}</strong>
            <span> / {formatDuration(clock.end.value)}</span>
          </span>
        </div>
      </div>
      {captions.all.value.length > 0 && (
        <ToolButton
          icon="captions"
          label="Captions"
          pressed={captions.isOn.value}
          onClick={() => {
            captions.isOn.value = !captions.isOn.value;
          }}
        />
      )}
      <select
        class="pg-select"
        aria-label="Speed"
        title="Speed"
        value={String(clock.speed.value)}
        onChange={(event) => clock.setSpeed(Number(event.currentTarget.value))}
      >
        {[...new Set([...SPEEDS, clock.speed.value])]
          .sort((a, b) => a - b)
          .map((speed) => (
            <option key={speed} value={String(speed)}>
              {formatCount(speed)}×
            </option>
          ))}
      </select>
      {children}
    </fieldset>
  );
}

/** The width, in characters, that fits every time up to the end, so that the slider beside it keeps its length. */
function clockWidth(endMs: number): number {
  if (endMs < 60_000) return 5.5;
  if (endMs < 600_000) return 6;
  return endMs < 3_600_000 ? 7 : 10;
}
