import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Spread, Swept } from "../../engine";
import { formatDuration } from "../../viewer";
import { useSize } from "../../viewer/parts/hooks";
import { bandOf, shareOf } from "./parts";
import type { Sweep } from "./tuning";

const [LEFT, TOP, AXIS, ROW] = [52, 8, 20, 18];
/** Narrower columns could not be hit, so the chart scrolls instead. */
const COLUMN = 38;
const SECONDS = [0.001, 0.01, 0.1, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400];
const TROUBLES = [
  ["failed", "fails"],
  ["down", "down"],
] as const;

interface ChartProps {
  sweep: Sweep;
  /** The one that was swept. */
  variant: string;
  /** The variant of the point that is open as a lane. */
  opened: string | undefined;
  /** Absent while the points cannot be opened. */
  onOpen?: (swept: Swept, seed?: number) => void;
}

/** Round times from zero to at least `longest`. */
function ticksTo(longest: number, most: number): number[] {
  const step = 1000 * (SECONDS.find((seconds) => seconds * 1000 * most >= longest) ?? Math.ceil(longest / most / 1000));
  return Array.from({ length: Math.max(1, Math.ceil(longest / step)) + 1 }, (_, index) => index * step);
}

function describe(label: string, { point: { value, spread, refusal } }: Swept): string {
  if (!spread) return `${label} ${value} is refused. ${refusal}`;
  const parts = [
    `median ${formatDuration(spread.median_ms)}`,
    bandOf(spread) && `5–95% ${bandOf(spread)}`,
    `lower bound ${formatDuration(spread.lower_bound_ms)}`,
    spread.failed > 0 && `${shareOf(spread.failed, spread.runs)} of runs fail`,
    spread.down > 0 && `${shareOf(spread.down, spread.runs)} lose a service`,
  ];
  return `${label} ${value}: ${parts.filter(Boolean).join(", ")}`;
}

/** Duration against the axis. Values stand at even distances, in the order given. */
export function Chart({ sweep: { label, values, points }, variant, opened, onOpen }: ChartProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame).value;
  const [pointed, setPointed] = useState<number>();
  const spreads = points.flatMap(({ point: { spread } }, index) => (spread ? [{ spread, index }] : []));
  const troubles = TROUBLES.filter(([key]) => spreads.some(({ spread }) => spread[key] > 0));

  const column = Math.max(COLUMN, Math.floor((size.width - LEFT) / values.length));
  const [width, height] = [LEFT + column * values.length, Math.max(110, Math.floor(size.height))];
  const floor = height - AXIS - ROW * troubles.length;
  const longest = Math.max(1, ...spreads.flatMap(({ spread }) => [spread.p95_ms, spread.lower_bound_ms]));
  const ticks = ticksTo(longest, Math.max(2, Math.floor((floor - TOP) / 24)));
  const x = (index: number): number => LEFT + (index + 0.5) * column;
  const y = (time: number): number => floor - ((floor - TOP) * time) / ticks[ticks.length - 1];
  const line = (time: (spread: Spread) => number): string[] =>
    spreads.map(({ spread, index }) => `${x(index)},${y(time(spread))}`);
  const shown = points[pointed ?? points.findIndex(({ addition }) => addition.variant === opened)];
  const troubleSeed = shown?.point.spread?.trouble_seed ?? null;

  return (
    <figure class="sweep-chart">
      <div class="sweep-frame" ref={frame}>
        <svg width={width} height={height} aria-hidden="true">
          {ticks.map((tick) => (
            <g key={tick}>
              <line class="sweep-grid" x1={LEFT} x2={width} y1={y(tick)} y2={y(tick)} />
              <text x={LEFT - 6} y={y(tick)} text-anchor="end">
                {formatDuration(tick)}
              </text>
            </g>
          ))}
          <polygon
            class="sweep-band"
            points={[...line((it) => it.p95_ms), ...line((it) => it.p5_ms).reverse()].join(" ")}
          />
          <polyline class="sweep-bound" points={line((it) => it.lower_bound_ms).join(" ")} />
          <polyline class="sweep-median" points={line((it) => it.median_ms).join(" ")} />
          {spreads.map(({ spread, index }) =>
            spread.trouble_seed === null ? (
              <circle key={index} class="sweep-point" cx={x(index)} cy={y(spread.median_ms)} r={3.5} />
            ) : (
              <path key={index} class="sweep-cross" d={`M${x(index) - 4} ${y(spread.median_ms) - 4}l8 8m0-8l-8 8`} />
            ),
          )}
          {values.map((value, index) => (
            <text
              key={index}
              x={x(index)}
              y={floor + 11}
              class={points[index]?.point.refusal ? "sweep-refused" : "sweep-value"}
            >
              {value}
            </text>
          ))}
          {troubles.map(([key, word], row) => (
            <g key={key} transform={`translate(0 ${floor + AXIS + ROW * row})`}>
              <text x={LEFT - 6} y={ROW / 2} text-anchor="end">
                {word}
              </text>
              {spreads
                .filter(({ spread }) => spread[key] > 0)
                .map(({ spread, index }) => (
                  <g key={index} class="sweep-trouble">
                    <rect x={x(index) - column / 2 + 1} y={1} width={column - 2} height={ROW - 2} rx={3} />
                    <text x={x(index)} y={ROW / 2}>
                      {shareOf(spread[key], spread.runs)}
                    </text>
                  </g>
                ))}
            </g>
          ))}
        </svg>
        {points.map((swept, index) => (
          <button
            key={index}
            type="button"
            style={{ left: `${LEFT + index * column}px`, width: `${column}px`, height: `${height}px` }}
            aria-label={describe(label, swept)}
            aria-pressed={swept.addition.variant === opened}
            aria-disabled={!onOpen}
            onPointerEnter={() => setPointed(index)}
            onFocus={() => setPointed(index)}
            onPointerLeave={() => setPointed(undefined)}
            onClick={() => onOpen?.(swept, swept.point.spread?.median_seed)}
          />
        ))}
      </div>
      <figcaption>
        <span class="sweep-key" data-mark="median">
          median
        </span>
        <span class="sweep-key" data-mark="band">
          5–95%
        </span>
        <span class="sweep-key" data-mark="bound">
          lower bound
        </span>
        <span class="sweep-reading ui-clip">
          {shown
            ? describe(label, shown)
            : `Duration of “${variant}” by ${label}. Choose a point to open its median run.`}
        </span>
        {shown && onOpen && troubleSeed !== null && (
          <button type="button" class="ui-link" onClick={() => onOpen(shown, troubleSeed)}>
            Open a run that goes wrong
          </button>
        )}
      </figcaption>
    </figure>
  );
}
