import { afterAll, describe, expect, test } from "vitest";
import { simulation } from "../../../tests/cli/sandbox.js";
import { createEngine } from "../../engine/node.ts";
import { examples } from "../../page/examples.ts";
import { textWidth } from "../surface/text.ts";
import { animatedSvg } from "./animated-svg.ts";
import { composeFigure } from "./figure.ts";
import { drawFrame } from "./layer.ts";
import { recordMarks } from "./marks.ts";
import { FigureError } from "./options.ts";
import { framesOf } from "./playback.ts";
import { runsOfStory } from "./story.ts";
import { COLOR_NAMES, PALETTES } from "./themes.ts";
import { wrapText } from "./words.ts";

const engine = createEngine();
afterAll(() => engine.close());

const runsOf = (files) => runsOfStory(engine.open(), files);
const example = (name) => runsOf(Object.fromEntries(examples.entries.find((entry) => entry.name === name).files));

const etcd = await example("etcd");

/** The texts of a frame, each with the box that it is estimated to take. */
function textsIn(figure, frame = figure.playback.still) {
  const texts = [];
  let at = { x: 0, y: 0, scale: 1 };
  const surface = {
    path() {},
    rects() {},
    text(text, x, y, style) {
      const width = textWidth(text, style) * at.scale;
      const left = at.x + x * at.scale - width * ({ center: 0.5, end: 1 }[style.align] ?? 0);
      texts.push({ text, left, right: left + width, y: at.y + y * at.scale });
    },
    place({ x, y, scale = 1 }, draw) {
      const outer = at;
      at = { x: at.x + x * at.scale, y: at.y + y * at.scale, scale: at.scale * scale };
      draw();
      at = outer;
    },
  };
  drawFrame(figure.applies, { surface, palette: PALETTES.light }, frame);
  return texts;
}
const wordsIn = (...args) => textsIn(...args).map(({ text }) => text);

describe("the layout", () => {
  test.each(examples.entries.map(({ name }) => name))("keeps all text of %s inside, at each size", async (name) => {
    const runs = await example(name);
    for (const size of [{ width: 360 }, {}, { width: 1280, height: 720 }]) {
      const figure = composeFigure(runs, size);
      expect(figure).toMatchObject(size);
      const texts = textsIn(figure);
      expect(texts.map(({ text }) => text)).toEqual(expect.arrayContaining(runs[0].lanes.map(({ name }) => name)));
      const isOutside = ({ left, right, y }) => left < 0 || right > figure.width + 1 || y < 0 || y > figure.height;
      expect(texts.filter(isOutside)).toEqual([]);
    }
  });

  test("has only the chosen variants and views", () => {
    const words = wordsIn(composeFigure(etcd, { variants: ["rolling"], views: ["timeline"], title: "" }));
    expect(words).toEqual(expect.arrayContaining(["rolling", "proposal", "etcd[2]"]));
    for (const absent of ["today", "acme_vm", "etcd healthy", "critical path", etcd[0].title]) {
      expect(words).not.toContain(absent);
    }
  });

  test("says why a variant cannot run, beside one that can", async () => {
    const runs = await runsOf(simulation("rolling-that-cannot-finish-is-refused"));
    expect(wordsIn(composeFigure(runs)).join(" ")).toContain(runs[0].lanes[0].diagnostics[0].summary);
    expect(() => composeFigure(runs, { variants: ["surge"] })).toThrow('The variant "surge" cannot run');
  });

  test("says what is unsure about a duration, however narrow it is", async () => {
    const runs = await runsOf({ "main.tf": 'resource "aws_ses_template" "a" { name = "a" }' });
    const [{ brief }] = runs[0].lanes[0].doubts;
    expect(wordsIn(composeFigure(runs, { width: 360 })).join(" ")).toContain(brief);
  });

  test("breaks text between words, and a long word within itself", () => {
    const font = { size: 10, mono: true };
    expect(wrapText("one two three abcdefghijkl", 62, font, 9)).toEqual(["one two", "three abcd", "efghijkl"]);
    expect(wrapText("one two three four five", 62, font, 2)).toEqual(["one two", "three…five"]);
  });
});

describe("the playback", () => {
  test("runs through the span at the chosen speed, and pauses at the start and at the end", () => {
    const { playback } = composeFigure(etcd, { fromMs: 20_000, toMs: 50_000, speed: 10, captions: false });
    const frames = framesOf(playback, 1000).map(({ startMs, ms }) => `${ms} at ${startMs}`);
    expect(frames).toEqual(["20000 at 0", "20000 at 700", "30000 at 1700", "40000 at 2700", "50000 at 3700"]);
    expect(playback.loopMs).toBe(6700);
  });

  test("has the worst of an outage as its still, and otherwise the result", () => {
    expect(wordsIn(composeFigure(etcd))).toContain("etcd is down: 0 healthy, needs 2");
    expect(wordsIn(composeFigure(etcd, { variants: ["rolling"] }))).toContain("3 replaced");
  });

  test("has a run without changes stand still", async () => {
    const svg = await animatedSvg(composeFigure(await runsOf({ "main.tf": 'output "a" { value = 1 }' })), "auto");
    expect(svg).toContain("No changes");
    expect(svg).not.toMatch(/NaN|Infinity|undefined/);
  });
});

describe("a story", () => {
  const MAIN = 'variable "n" { default = 1 }\nresource "acme_vm" "a" { count = var.n }';
  const storyOf = (scenario, main = MAIN) => runsOf({ "main.tf": main, "scenario.hcl": scenario });
  const GROWING = 'simulate "acme_vm" { create = "30s" }\napply "build" {}\napply "grow" { variables = { n = 30 } }';
  const endOf = (figure, apply) => figure.playback.stretches.findLast((stretch) => stretch.apply === apply);

  test("plays its applies in a row at one speed, and pauses between them", async () => {
    const figure = composeFigure(await storyOf(GROWING), { speed: 10 });
    const stretches = figure.playback.stretches.map(({ apply, toMs, lengthMs }) => `${apply}: ${toMs} in ${lengthMs}`);
    expect(stretches.slice(1, 5)).toEqual(["0: 30000 in 3000", "0: 30000 in 2000", "1: 0 in 700", "1: 90000 in 9000"]);
    expect(wordsIn(figure, endOf(figure, 0))).toEqual(expect.arrayContaining(["1. build · 30s", "1 created"]));
    expect(wordsIn(figure)).toContain("29 created");
    expect(figure.description).toMatch(/build \(apply 1 of 2\): .*30s.*grow \(apply 2 of 2\): .*1m30s/);
  });

  test("keeps the clock at the foot in each apply, whatever its views need", async () => {
    const runs = await storyOf(GROWING);
    for (const views of [undefined, ["timeline"], ["operations"]]) {
      const figure = composeFigure(runs, { views });
      const clockY = (apply) => textsIn(figure, endOf(figure, apply)).at(-1).y;
      expect([clockY(0), clockY(1)]).toEqual([figure.height - 18, figure.height - 18]);
    }
  });

  test("names the one apply that is chosen, which alone can have a span", async () => {
    const runs = await storyOf(GROWING);
    expect(wordsIn(composeFigure(runs.slice(1), { fromMs: 1000 }))).toContain("grow (apply 2 of 2)");
    expect(() => composeFigure(runs, { fromMs: 1000 })).toThrow("choose the apply too");
  });

  test("does not play a variant's last apply again while another variant goes on", async () => {
    const runs = await storyOf(`
      variant "short" {
        apply "only" { variables = { n = 5 } }
      }
      variant "long" {
        apply "first" {}
        apply "second" { variables = { n = 3 } }
      }`);
    const figure = composeFigure(runs);
    const start = figure.playback.stretches.find(({ apply }) => apply === 1);
    expect(wordsIn(figure, start).join(" ")).toMatch(/5 of 5 done.*0 of 2 done.*5 created/);
    expect(composeFigure(runs, { variants: ["short"] }).applies).toHaveLength(1);
  });

  test("shows an apply that is refused, and one that changes nothing", async () => {
    const guarded = 'resource "acme_vm" "a" {\nlifecycle { prevent_destroy = true }\n}';
    const runs = await storyOf('apply "build" {}\napply "end" { destroy = true }\napply "again" {}', guarded);
    const figure = composeFigure(runs, { views: ["operations", "timeline"] });
    expect(wordsIn(figure, endOf(figure, 1)).join(" ")).toContain(runs[1].lanes[0].diagnostics[0].summary);
    expect(wordsIn(figure)).toContain("No changes");
    expect(await animatedSvg(figure, "auto")).not.toMatch(/NaN|Infinity|undefined/);
  });

  test("names only the current apply if there is no room for all", async () => {
    const applies = Array.from({ length: 12 }, (_, nth) => `apply "step_${nth}" { variables = { n = ${nth + 1} } }`);
    expect(wordsIn(composeFigure(await storyOf(applies.join("\n"))))).toContain("12 of 12: step_11 · 1s");
  });
});

describe("captions", () => {
  const OUTAGE = { text: "All are gone.", atMs: 40_000, variant: "today", address: "acme_vm.etcd[1]" };
  const LATER = { text: "Two are up. ".repeat(20).trim(), atMs: 200_000, variant: null, address: "acme_vm.etcd" };
  const figureWith = (options) => composeFigure([{ ...etcd[0], captions: [OUTAGE, LATER] }], options);
  const pausesIn = ({ playback }) => playback.stretches.filter(({ isPointing }) => isPointing);

  /** Where the shapes start that a pause adds below the caption's own bar. */
  const pointersIn = (figure, pause) => {
    const marksIn = (frame) =>
      recordMarks((surface) => drawFrame(figure.applies, { surface, palette: COLOR_NAMES }, frame));
    const others = new Set(marksIn({ ...pause, caption: { ...pause.caption, address: null } }).map(({ data }) => data));
    const added = marksIn(pause).filter(({ data, style }) => !others.has(data) && style.includes("opacity:0.25"));
    return added.map(({ data }) => (Number.parseFloat(data.slice(1)) < figure.width / 2 ? "left" : "right"));
  };

  test("stop the clock for longer if there is more to read, and stay until the next one", () => {
    const figure = figureWith();
    expect(pausesIn(figure).map(({ ms, toMs, lengthMs }) => [ms, toMs, lengthMs])).toEqual([
      [40_000, 40_000, 1850],
      [200_000, 200_000, 13_150],
    ]);
    const shown = framesOf(figure.playback, 1000).filter((frame) => wordsIn(figure, frame).includes(OUTAGE.text));
    expect(shown[0].ms).toBe(40_000);
    expect(shown.at(-1).ms).toBeGreaterThan(170_000);
    expect(figure.description).toContain("At 40s in today: All are gone.");
  });

  test("are wrapped whole, also in a narrow figure", () => {
    const figure = figureWith({ width: 360 });
    const lines = textsIn(figure, pausesIn(figure)[1]).filter(({ text }) => /^(Two|are|up\.)( |$)/.test(text));
    expect(lines.map(({ text }) => text).join(" ")).toBe(LATER.text);
    expect(Math.max(...lines.map(({ right }) => right))).toBeLessThan(360);
  });

  test("point in the graph and the timeline of their variant, or of each", () => {
    const figure = figureWith();
    expect(pointersIn(figure, pausesIn(figure)[0])).toEqual(["left", "left"]);
    expect(pointersIn(figure, pausesIn(figure)[1])).toEqual(["left", "left", "right", "right"]);
  });

  test("are left out with their variant, outside the span, and on request", () => {
    const textsWith = (options) => pausesIn(figureWith(options)).map(({ caption }) => caption.text);
    expect(textsWith({ variants: ["rolling"] })).toEqual([LATER.text]);
    expect(textsWith({ toMs: 100_000 })).toEqual([OUTAGE.text]);
    expect(textsWith({ captions: false })).toEqual([]);
  });

  test("explain the still, if one is about the worst of the outage", () => {
    expect(wordsIn(figureWith())).toEqual(expect.arrayContaining([OUTAGE.text, "etcd is down: 0 healthy, needs 2"]));
  });
});

describe("the SVG", () => {
  test("of the etcd example is under 100 kB with its captions, and refers to nothing outside itself", async () => {
    const svg = await animatedSvg(composeFigure(etcd), "auto");
    expect(svg).toContain(etcd[0].captions[0].text);
    expect(Buffer.byteLength(svg)).toBeLessThan(100_000);
    const elements = new Set(svg.match(/(?<=<)\w+/g));
    expect([...elements].sort()).toEqual(["clipPath", "desc", "g", "path", "rect", "style", "svg", "text", "title"]);
    expect(svg).not.toMatch(/href|@import|url\((?!#)|NaN|undefined/);
  });

  test("has one theme if one is chosen", async () => {
    const figure = composeFigure(etcd, { toMs: 1000, speed: 1 });
    const backgroundsIn = async (theme) => (await animatedSvg(figure, theme)).match(/(?<=\.s0\{fill:)#\w+/g);
    expect(await backgroundsIn("auto")).toEqual(["#ffffff", "#1a1e24"]);
    expect(await backgroundsIn("dark")).toEqual(["#1a1e24"]);
    expect(await backgroundsIn("light")).toEqual(["#ffffff"]);
  });

  test("of a busy run has fewer frames, so that a browser can play it", async () => {
    const svg = await animatedSvg(composeFigure(await example("fleet"), { speed: 60 }), "auto");
    expect(svg.match(/ a t/g).length).toBeLessThanOrEqual(3000);
    expect(svg).toContain("1,000/1,000");
  });
});

test.each([
  [{ variants: ["tomorrow"] }, 'There is no variant "tomorrow". Choose from: today, rolling.'],
  [{ variants: [] }, "Choose at least one variant."],
  [{ views: ["table"] }, 'There is no view "table". Choose from: graph,'],
  [{ width: 100 }, "The width must be from 360"],
  [{ height: 200 }, "more pixels of height"],
  [{ fromMs: 600_000 }, "The span starts at 10m, but the run ends at 4m30s."],
  [{ fromMs: 60_000, toMs: 30_000 }, "The span must end after its start"],
  [{ speed: 0.1 }, "would play for 45m"],
])("%j is refused with its reason", (options, message) => {
  expect(() => composeFigure(etcd, options)).toThrow(FigureError);
  expect(() => composeFigure(etcd, options)).toThrow(message);
});
