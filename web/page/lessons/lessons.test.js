// Every built-in lesson against the real engine. They are held to more than `planground check` asks of any lesson.

import { existsSync, readFileSync } from "node:fs";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { graphProblems } from "../../../tests/viewer/graph-problems.ts";
import { createEngine } from "../../engine/node.ts";
import { selectionByAddress, subjectOf } from "../../viewer/selection.ts";
import { examples } from "../examples";
import { LESSONS, orderOf } from "./built-in";

const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

const engine = createEngine();
afterAll(() => engine.close());

async function open(files, chapter = null) {
  const session = engine.open();
  onTestFinished(() => session.close());
  const { run, stale, diagnostics } = await session.update(files, chapter);
  expect(stale, JSON.stringify(diagnostics)).toBe(false);
  expect(diagnostics.filter(({ place }) => place?.file === "lesson.md")).toEqual([]);
  return { session, run };
}

/** The lesson as it starts, each experiment and the solution, with the text that speaks of each. */
async function statesOf(files) {
  const { predict, explain, terraform, goal, hint, experiments, solution } = await engine.open().readLesson(files);
  const changed = [...experiments, solution].map(({ written, text }) => ({
    files: { ...files, ...Object.fromEntries(written) },
    text,
  }));
  return [{ files, text: [predict, explain, terraform, goal, hint].flat() }, ...changed];
}

const pointersIn = (nodes) => nodes.flatMap((node) => node.pointer ?? pointersIn(node.children ?? []));

test("lessons are numbered without a gap, and docs/lessons.md lists each", () => {
  expect(LESSONS.length).toBeGreaterThanOrEqual(15);
  expect(LESSONS.map(orderOf)).toEqual(LESSONS.map((_, at) => at + 1));
  const docs = readFileSync("docs/lessons.md", "utf8");
  for (const { name, title } of LESSONS) expect(docs).toContain(`| [${title}](../web/lessons/${name}) | \`${name}\` |`);
});

describe.each(LESSONS)("$name", (entry) => {
  const files = Object.fromEntries(entry.files);
  const source = files["lesson.md"];

  test("it passes its check, which tries the hint and some wrong answers", async () => {
    const { session } = await open(files);
    const { confirmed, diagnostics } = await session.checkLesson(files);
    expect(diagnostics).toEqual([]);
    for (const start of [
      "The starting files",
      "The solution",
      'The right answer "The hint',
      "The wrong answer",
      "Every figure",
    ]) {
      expect(
        confirmed.filter((sentence) => sentence.startsWith(start)),
        start,
      ).not.toEqual([]);
    }
    expect(await session.readLesson(files)).toMatchObject({ stock: expect.any(String), question: expect.any(Object) });
  });

  test("its text has no digits that nothing checks", () => {
    const [shown] = source.split("## Right answers");
    const unchecked =
      /^---.*?---|```.*?```|`[^`]*`|\[(`[^`]*`|[^\]`])*\]\((=|case:|show:)[^)]*\)|^- \[ \][^\n]*|^#[^\n]*|Terraform\s+0\.12/gms;
    expect(shown.replace(unchecked, "").match(/.*\d.*/g)).toBeNull();
  });

  test("the goal's words give the figures that it checks", () => {
    const conditions = [...source.matchAll(/^- \[(.+?)\]\(=.* [=<>]= (\S+)\)$/gm)];
    expect(conditions).not.toEqual([]);
    for (const [, text, wanted] of conditions) {
      for (const word of text.toLowerCase().split(" ")) {
        const figure = NUMBER_WORDS.includes(word) ? String(NUMBER_WORDS.indexOf(word)) : word;
        if (/^\d/.test(figure)) expect(figure, text).toBe(wanted);
      }
    }
  });

  test("what it says of Terraform names a recorded case", () => {
    const cases = [...source.matchAll(/\]\(case:(.+?)\)/g)];
    expect(cases).not.toEqual([]);
    const recordings = cases.flatMap(([, name]) => [`${name}.case`, `${name}.json`]);
    expect(recordings.filter((file) => !existsSync(`tests/conformance/plans/${file}`))).toEqual([]);
  });

  test("what exists before is a frozen copy, every link selects something, and the layout is sound", async () => {
    for (const state of await statesOf(files)) {
      for (const [, settings] of state.files["scenario.hcl"].matchAll(/\bbefore \{([^}]*)/g)) {
        const [, folder] = /source = "\.\/(.+?)"/.exec(settings) ?? [];
        expect(Object.keys(files)).toContain(`${folder}/frozen.hcl`);
      }

      const { session, run: first } = await open(state.files);
      expect.soft(graphProblems(first)).toEqual([]);
      for (const pointer of pointersIn(state.text)) {
        const { variant, apply, address } = await session.locate(first, pointer);
        const { run } = await open(state.files, apply && { variant, apply });
        const lane = run.lanes.find(({ name }) => name === variant);
        const selection = selectionByAddress(address, run.picture);
        expect.soft(selection && subjectOf(selection, run.picture, lane), pointer).toBeTruthy();
      }
    }
  });
});

test("the first example's captions are true, and it has no lesson besides", async () => {
  const files = Object.fromEntries(examples.entries[0].files);
  const { session, run } = await open(files);
  expect((await session.checkLesson(files)).diagnostics).toEqual([]);
  expect(run.captions.length).toBeGreaterThanOrEqual(3);
  expect(await session.readLesson(files)).toMatchObject({ introduction: [], predict: [], explain: [], goal: [] });
});

describe("goals", () => {
  const attempt = async (name, file, from, to) => {
    const start = Object.fromEntries(LESSONS.find((candidate) => candidate.name === name).files);
    expect(start[file]).toMatch(from);
    const { session, run } = await open({ ...start, [file]: start[file].replace(from, to) });
    const { checks } = await session.judge(run, start);
    return checks.filter(({ met }) => !met);
  };
  const CLOUD = [expect.objectContaining({ text: "The simulated cloud is unchanged" })];

  test("a kinder cloud is no solution", async () => {
    expect(await attempt("references", "scenario.hcl", '"1m"', '"1s"')).toEqual(CLOUD);
    expect(await attempt("slow-backend", "scenario.hcl", "capacity = 1", "")).toEqual(CLOUD);
    expect(await attempt("siblings", "scenario.hcl", 'conflicts_on = "network"', "")).toEqual(CLOUD);
    const inApply = 'apply "again" {\n simulate "acme_vm" { create = "0s" }\n}';
    expect(await attempt("half-way", "scenario.hcl", 'apply "again" {}', inApply)).toEqual(CLOUD);
    const ownCloud = 'variant "default" {\n simulate "acme_vm" { create = "1s" }\n}';
    expect(await attempt("slow-backend", "scenario.hcl", 'variant "default" {}', ownCloud)).toEqual(CLOUD);
  });

  test("a change to the cloud is named", async () => {
    const unmet = await attempt("slow-backend", "scenario.hcl", '"8m"', '"20m"');
    expect(unmet.at(-1).changes).toEqual(["timeout of acme_vm is 20m, and was 8m"]);
  });

  test("deleting the work is no solution", async () => {
    for (const { name } of LESSONS)
      expect(await attempt(name, "main.tf", /^(resource|module) .*/ms, ""), name).not.toEqual([]);
  });

  test("a solution other than the lesson's own counts", async () => {
    const inConfiguration = "count = 3\n lifecycle { parallelism = 1 }";
    expect(await attempt("slow-backend", "main.tf", "count = 3", inConfiguration)).toEqual([]);
  });
});
