// The controls of the figure dialog, which say what the figure shows.

import type { JSX } from "preact";
import type { Run } from "../../../engine";
import { SPEEDS } from "../../../viewer/clock";
import { FIGURE_VIEWS, type FigureOptions, type FigureTheme, type FigureView } from "../../../viewer/figure/options";
import { longestOf } from "../../../viewer/figure/story";
import { formatCount, formatDuration } from "../../../viewer/format";
import { canShowOperations } from "../../../viewer/graph/operations";
import { LabelledSelect } from "../labelled-select";

const FORMATS = { svg: "Animated SVG", gif: "GIF", mp4: "Video (MP4)", webm: "Video (WebM)" };
export type Format = keyof typeof FORMATS;

const SIZES = {
  readme: { label: "README, 840 wide", width: 840 },
  narrow: { label: "Blog or chat, 640 wide", width: 640 },
  wide: { label: "Wide, 1200 wide", width: 1200 },
  slide: { label: "Slide, 1280 × 720", width: 1280, height: 720 },
  largeSlide: { label: "Large slide, 1600 × 900", width: 1600, height: 900 },
};
const VIEWS: Record<FigureView, string> = {
  graph: "Resources",
  operations: "Operations",
  timeline: "Timeline",
  charts: "Charts",
  legend: "Legend",
};
const FIXED_THEMES = { light: "Light", dark: "Dark" };
const THEMES = { auto: "Follow the reader", ...FIXED_THEMES };

export interface Choices {
  format: Format;
  theme: FigureTheme;
  size: keyof typeof SIZES;
  /** A number, or "auto". */
  speed: string;
  /** The position of one apply in the story, or all of them in a row. */
  apply: number | "all";
  variants: readonly string[];
  views: readonly FigureView[];
  captions: boolean;
  fromMs?: number;
  toMs?: number;
}

export function optionsOf({ size, speed, variants, views, captions, fromMs, toMs }: Choices): FigureOptions {
  const { width, height }: FigureOptions = SIZES[size];
  return {
    width,
    height,
    variants,
    views,
    captions,
    fromMs,
    toMs,
    speed: speed === "auto" ? undefined : Number(speed),
  };
}

/** Only an SVG can follow the reader's theme. The other formats then take the page's. */
export function themeOf({ format, theme }: Choices, pageTheme: keyof typeof FIXED_THEMES): FigureTheme {
  return format !== "svg" && theme === "auto" ? pageTheme : theme;
}

interface ChoicesProps {
  /** The run that was on screen. */
  run: Run;
  /** The runs of the chosen applies. */
  runs: readonly Run[];
  offersApplies: boolean;
  offersCaptions: boolean;
  choices: Choices;
  /** The theme in force, which `themeOf` gives. */
  theme: FigureTheme;
  disabled: boolean;
  onChange: (change: Partial<Choices>) => void;
}

export function FigureChoices(props: ChoicesProps): JSX.Element {
  const { run, runs, offersApplies, offersCaptions, choices, theme, disabled, onChange } = props;
  const { format, size, speed, apply, variants, views, captions, fromMs, toMs } = choices;
  const endMs = runs[0]?.endMs ?? 0;
  const sizes = Object.fromEntries(Object.entries(SIZES).map(([name, { label }]) => [name, label]));
  // The sign keeps the keys from being whole numbers, which an object would put first.
  const speeds = SPEEDS.map((each) => [`+${each}`, `${formatCount(each)}×`]);
  const { chapters } = longestOf(run.story.variants);
  const applies = chapters.map(({ name }, position) => [`+${position}`, `${position + 1}. ${name}`]);
  const offeredViews = FIGURE_VIEWS.filter((view) => view !== "operations" || canShowOperations(run.lanes));

  return (
    <fieldset class="figure-choices" aria-label="Choices" disabled={disabled}>
      <LabelledSelect label="Format" choices={FORMATS} value={format} onChoose={(format) => onChange({ format })} />
      <LabelledSelect label="Size" choices={sizes} value={size} onChoose={(size) => onChange({ size })} />
      <LabelledSelect
        label="Theme"
        choices={format === "svg" ? THEMES : FIXED_THEMES}
        value={theme}
        onChoose={(theme) => onChange({ theme })}
      />
      <LabelledSelect
        label="Speed"
        choices={{ auto: "Automatic", ...Object.fromEntries(speeds) }}
        value={speed}
        onChoose={(speed) => onChange({ speed })}
      />
      {offersApplies && (
        <LabelledSelect
          label="Apply"
          choices={{ all: "All in a row", ...Object.fromEntries(applies) }}
          value={apply === "all" ? apply : `+${apply}`}
          onChoose={(value) =>
            onChange({ apply: value === "all" ? value : Number(value), fromMs: undefined, toMs: undefined })
          }
        />
      )}
      {apply !== "all" && (
        <>
          <Moment label="From" ms={fromMs ?? 0} endMs={endMs} onChoose={(fromMs) => onChange({ fromMs })} />
          <Moment label="To" ms={toMs ?? endMs} endMs={endMs} onChoose={(toMs) => onChange({ toMs })} />
        </>
      )}
      {run.lanes.length > 1 && (
        <Checks
          legend="Variants"
          labels={run.lanes.map(({ name }) => [name, name])}
          chosen={variants}
          onChoose={(variants) => onChange({ variants })}
        />
      )}
      <Checks
        legend="Views"
        labels={offeredViews.map((view) => [view, VIEWS[view]])}
        chosen={views}
        onChoose={(views) => onChange({ views })}
      />
      {offersCaptions && (
        <Checks
          legend="Captions"
          labels={[["shown", "Show them"]]}
          chosen={captions ? ["shown"] : []}
          onChoose={({ length }) => onChange({ captions: length > 0 })}
        />
      )}
    </fieldset>
  );
}

interface MomentProps {
  label: string;
  ms: number;
  endMs: number;
  onChoose: (ms: number) => void;
}

function Moment({ label, ms, endMs, onChoose }: MomentProps): JSX.Element {
  const step = endMs >= 30_000 ? 1000 : 100;
  const max = Math.ceil(endMs / step) * step;
  return (
    <label class="ui-row">
      {label}
      <input
        type="range"
        aria-label={label}
        aria-valuetext={formatDuration(ms)}
        max={max}
        step={step}
        value={ms < endMs ? ms : max}
        onInput={({ currentTarget }) => onChoose(Math.min(currentTarget.valueAsNumber, endMs))}
      />
      <span class="figure-moment">{formatDuration(ms)}</span>
    </label>
  );
}

interface ChecksProps<Value> {
  legend: string;
  labels: [Value, string][];
  chosen: readonly Value[];
  onChoose: (chosen: Value[]) => void;
}

/** What is ticked last comes last, so the user can decide the order of the variants. */
function Checks<Value extends string>({ legend, labels, chosen, onChoose }: ChecksProps<Value>): JSX.Element {
  const toggle = (value: Value): void =>
    onChoose(chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value]);
  return (
    <fieldset class="figure-checks">
      <legend>{legend}</legend>
      {labels.map(([value, label]) => (
        <label key={value} class="ui-row control-check">
          <input type="checkbox" checked={chosen.includes(value)} onChange={() => toggle(value)} />
          {label}
        </label>
      ))}
    </fieldset>
  );
}
