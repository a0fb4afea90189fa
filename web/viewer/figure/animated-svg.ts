// Writes a figure as one SVG document that plays by CSS alone, so that it works in a plain <img>.
//
// Without its animations the document shows the figure's still. That is what a reader who has asked for reduced motion
// sees, and so does any program that cannot play it.

import type { Color, Palette } from "../surface/palette.ts";
import { escapeXml } from "../surface/svg.ts";
import type { Figure } from "./figure.ts";
import type { Brush, Layer } from "./layer.ts";
import { type Lifetime, Lifetimes } from "./lifetimes.ts";
import { type Mark, recordMarks, rectAttributes, short } from "./marks.ts";
import type { FigureTheme } from "./options.ts";
import { framesOf, type TimedFrame } from "./playback.ts";
import { COLOR_NAMES, PALETTES } from "./themes.ts";

/** Gauges and texts change this often. The lines that mark the clock glide in between. */
const FRAME_MS = 125;
const MAX_FRAMES = 600;
/** A browser cannot play more timed elements smoothly, so a busier figure gets fewer frames, down to the least. */
const MAX_TIMED_ELEMENTS = 3000;
const LEAST_FRAMES = 16;

/** `pace` is awaited before each frame is drawn. A page can use it to stay responsive, and can throw to cancel. */
export async function animatedSvg(figure: Figure, theme: FigureTheme, pace?: () => Promise<void>): Promise<string> {
  let stepMs = Math.max(FRAME_MS, figure.playback.loopMs / MAX_FRAMES);
  for (;;) {
    const frames = framesOf(figure.playback, stepMs);
    const writer = new SvgWriter(figure, frames);
    for (const apply of figure.applies.keys()) await writer.addApply(apply, pace);

    const excess = writer.timedCount / MAX_TIMED_ELEMENTS;
    const leastFrames = LEAST_FRAMES + figure.playback.stretches.length;
    if (excess <= 1 || frames.length <= leastFrames) return writer.document(theme);
    stepMs *= Math.min(Math.max(excess * 1.2, 1.5), Math.max(frames.length / leastFrames, 1.5));
  }
}

function record(draw: (brush: Brush) => void): Mark[] {
  return recordMarks((surface) => draw({ surface, palette: COLOR_NAMES }));
}

/** Gives each distinct value a short name, such as `s0`. */
class Names<Value> extends Map<Value, string> {
  constructor(readonly prefix: string) {
    super();
  }

  of(value: Value): string {
    const name = this.get(value) ?? this.prefix + this.size.toString(36);
    this.set(value, name);
    return name;
  }

  written(write: (value: Value, name: string) => string): string[] {
    return [...this].map(([value, name]) => write(value, name));
  }
}

class SvgWriter {
  readonly #figure: Figure;
  readonly #frames: readonly TimedFrame[];
  /** The frames of the apply that is being written, as positions among all. The second is past the last. */
  #range = { from: 0, until: 0 };
  readonly #body: string[] = [];
  readonly #styles = new Names<string>("s");
  readonly #clips = new Names<string>("c");
  /** When an element appears and for how long, in milliseconds. Those two classes together time it. */
  readonly #starts = new Names<number>("t");
  readonly #lengths = new Names<number>("d");
  /** The keyframes of the layers that slide. */
  readonly #slides = new Names<string>("m");
  timedCount = 0;

  constructor(figure: Figure, frames: readonly TimedFrame[]) {
    this.#figure = figure;
    this.#frames = frames;
  }

  async addApply(apply: number, pace?: () => Promise<void>): Promise<void> {
    const { applies, playback } = this.#figure;
    const isOwn = (frame: TimedFrame): boolean => frame.apply === apply;
    const [from, until] = [this.#frames.findIndex(isOwn), this.#frames.findLastIndex(isOwn) + 1];
    this.#range = { from, until };

    const timing = applies.length > 1 ? this.#timing(from, until) : null;
    const hasStill = playback.still.apply === apply;
    if (timing) this.#body.push(hasStill ? `<g class="${timing}">` : `<g class="play ${timing}" display="none">`);
    for (const layer of applies[apply]) {
      if (layer.kind === "fixed") this.#writeAlways(record(layer.draw));
      else if (layer.kind === "sliding") this.#addSliding(layer, apply);
      else await this.#addChanging(layer, hasStill, pace);
    }
    if (timing) this.#body.push("</g>");
  }

  #addSliding(layer: Extract<Layer, { kind: "sliding" }>, apply: number): void {
    const { stretches, still, loopMs } = this.#figure.playback;
    const own = stretches.filter((stretch) => stretch.apply === apply);
    const stop = (realMs: number, ms: number): string =>
      `${this.#percent(realMs)}{transform:translate(${short(layer.xAt(ms))}px)}`;
    const stops = own.map(({ startMs, ms }) => stop(startMs, ms));
    const name = this.#slides.of(stops.join("") + stop(loopMs, own[own.length - 1].toMs));

    const clip = this.#clips.of(rectAttributes(layer.window));
    const transform = `translate(${short(layer.xAt(still.ms))})`;
    this.#body.push(`<g clip-path="url(#${clip})"><g class="${name}" transform="${transform}">`);
    this.#writeAlways(record(layer.draw));
    this.#body.push("</g></g>");
  }

  async #addChanging(
    layer: Extract<Layer, { kind: "changing" }>,
    hasStill: boolean,
    pace?: () => Promise<void>,
  ): Promise<void> {
    const lifetimes = new Lifetimes();
    for (const frame of this.#frames.slice(this.#range.from, this.#range.until)) {
      await pace?.();
      lifetimes.addFrame(record((brush) => layer.draw(brush, frame)));
    }

    if (hasStill) {
      this.#body.push('<g class="still">');
      this.#writeAlways(record((brush) => layer.draw(brush, this.#figure.playback.still)));
      this.#body.push("</g>");
    }
    this.#body.push('<g class="play" display="none">');
    this.#write(lifetimes.list());
    this.#body.push("</g>");
  }

  document(theme: FigureTheme): string {
    const { width, height, title, description } = this.#figure;
    const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
    return [
      `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img" stroke-linejoin="round" stroke-linecap="round">`,
      `<title>${escapeXml(title)}</title>`,
      `<desc>${escapeXml(description)}</desc>`,
      `<style>\n${[...this.#paintRules(theme), ...this.#motionRules()].join("\n")}\n</style>`,
      ...this.#clips.written((rect, id) => `<clipPath id="${id}"><rect ${rect}/></clipPath>`),
      ...this.#body,
      "</svg>\n",
    ].join("\n");
  }

  get #loopMs(): number {
    return this.#figure.playback.loopMs;
  }

  #percent(realMs: number): string {
    return `${Number(((100 * realMs) / this.#loopMs).toFixed(4))}%`;
  }

  #writeAlways(marks: readonly Mark[]): void {
    this.#write(marks.map((mark) => ({ ...mark, from: 0, until: this.#range.until - this.#range.from })));
  }

  #write(lifetimes: readonly Lifetime[]): void {
    const elements = joinShapes(lifetimes);
    elements.forEach(({ style, data, isText, clip, from, until }, nth) => {
      if (clip && clip !== elements[nth - 1]?.clip) this.#body.push(`<g clip-path="url(#${this.#clips.of(clip)})">`);
      const classes = this.#styles.of(style) + this.#timingWithinApply(from, until);
      this.#body.push(isText ? `<text class="${classes}"${data}</text>` : `<path class="${classes}" d="${data}"/>`);
      if (clip && clip !== elements[nth + 1]?.clip) this.#body.push("</g>");
    });
  }

  /** What lasts for a whole apply needs no timing, since it is shown and hidden with the apply's group. */
  #timingWithinApply(from: number, until: number): string {
    const { from: first, until: end } = this.#range;
    return from === 0 && first + until === end ? "" : ` ${this.#timing(first + from, first + until)}`;
  }

  #timing(from: number, until: number): string {
    this.timedCount++;
    const [start, end] = [from, until].map((frame) => Math.round(this.#frames[frame]?.startMs ?? this.#loopMs));
    return `a ${this.#starts.of(start)} ${this.#lengths.of(end - start)}`;
  }

  #paintRules(theme: FigureTheme): string[] {
    const inPalette = (style: string, palette: Palette): string =>
      style.replace(/\$(\w+)/g, (_, color: Color) => palette[color]);
    const colorsOf = (style: string): string => style.match(/\w+:\$\w+/g)?.join(";") ?? "";

    const first = PALETTES[theme === "dark" ? "dark" : "light"];
    const dark = this.#styles.written((style, name) => `.${name}{${inPalette(colorsOf(style), PALETTES.dark)}}`);
    return [
      `text{font-family:${first.font}}`,
      ...this.#styles.written((style, name) => `.${name}{${inPalette(style, first)}}`),
      ...(theme === "auto" ? ["@media (prefers-color-scheme:dark){", ...dark, "}"] : []),
    ];
  }

  /** A timed element is visible at the start of its own cycle, which a delay shifts to the moment that it appears. */
  #motionRules(): string[] {
    const loop = `${this.#loopMs}ms`;
    return [
      "@media (prefers-reduced-motion:no-preference){",
      ".still{display:none}.play{display:inline}",
      `.a{visibility:hidden;animation:${loop} step-end infinite}`,
      this.#starts.written((ms, name) => `.${name}{animation-delay:${ms}ms}`).join(""),
      ...this.#lengths.written(
        (ms, name) =>
          `.${name}{animation-name:${name}}@keyframes ${name}{0%{visibility:visible}${this.#percent(ms)}{visibility:hidden}}`,
      ),
      ...this.#slides.written(
        (stops, name) => `.${name}{animation:${name} ${loop} linear infinite}@keyframes ${name}{${stops}}`,
      ),
      "}",
    ];
  }
}

/** Among neighbours of one style, the shapes that were drawn as one path and also vanish together become one again. */
function joinShapes(lifetimes: readonly Lifetime[]): Lifetime[] {
  const joined: Lifetime[] = [];
  const neighbours = new Map<string, Lifetime>();
  for (const life of lifetimes) {
    if (life.style !== joined.at(-1)?.style) neighbours.clear();
    const key = `${life.from} ${life.until} ${life.batch}`;
    const whole = neighbours.get(key);
    if (whole) {
      whole.data += life.data;
    } else {
      joined.push({ ...life });
      neighbours.set(key, joined[joined.length - 1]);
    }
  }
  return joined;
}
