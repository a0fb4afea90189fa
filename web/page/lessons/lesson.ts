import type { Files } from "../../workbench/workspace/workspace";
import type { CollectionEntry } from "../extension";
import { readFolders } from "../folders";
import { type Diff, linksIn, parseMarkup, type Section } from "./markup";

export const LESSONS_ID = "lessons";
const TEXT_FILE = "lesson.md";

/** Whether stock Terraform can do what a lesson arrives at. */
export const STOCK_LABELS = { yes: "stock Terraform", partly: "with a workaround", no: "needs the proposal" };

export interface Lesson extends CollectionEntry {
  order: number;
  stock: keyof typeof STOCK_LABELS;
  /** The variant that has to meet the goal. Without it, any may. */
  variant: string | undefined;
  /** The graph of operations suits variants whose configurations differ, since each lane then has its own. */
  view: "resources" | "operations";
  predict: Section;
  /** Its subsections are experiments. */
  explain: Section;
  terraform: Section;
  goal: Section;
  conditions: { text: string; target: string }[];
  hint: Section;
  solution: Section;
}

const sources = import.meta.glob<string>("../../lessons/*/**", { query: "?raw", import: "default", eager: true });

/** Every folder of web/lessons, in the order of teaching. */
export const LESSONS: readonly Lesson[] = readFolders(sources, "../../lessons/")
  .map(readLesson)
  .sort((a, b) => a.order - b.order);

export function readLesson(folder: CollectionEntry): Lesson {
  const lacks = (what: string): never => {
    throw new Error(`web/lessons/${folder.name}/${TEXT_FILE} needs ${what}. See docs/lessons.md.`);
  };
  const files = new Map(folder.files);
  const { fields, sections } = parseMarkup(String(files.get(TEXT_FILE) ?? ""));
  files.delete(TEXT_FILE);
  const section = (title: string): Section =>
    sections.find((candidate) => candidate.title === title) ?? lacks(`the heading "## ${title}"`);
  const [predict, goal] = [section("Predict"), section("Goal")];
  const conditions = linksIn(
    goal.items.map(({ content }) => content),
    "=",
  );
  if (predict.items.filter(({ checked }) => checked).length !== 1) lacks('exactly one answer marked "- [x]"');
  if (conditions.length === 0 || conditions.length !== goal.items.length) lacks("a condition in each item of its goal");
  if (!Object.hasOwn(STOCK_LABELS, fields.terraform ?? "")) lacks('"terraform:" with yes, partly or no');
  return {
    ...folder,
    files,
    order: Number(fields.order) || lacks('"order:" with a number'),
    stock: fields.terraform as Lesson["stock"],
    variant: fields.variant,
    view: fields.view === "operations" ? "operations" : "resources",
    predict,
    explain: section("Explain"),
    terraform: section("In Terraform"),
    goal,
    conditions,
    hint: section("Hint"),
    solution: section("Solution"),
  };
}

/** The files with the diffs made. Each diff must fit in exactly one place. */
export function withDiffs(files: Files, diffs: readonly Diff[]): Files {
  const changed = new Map(files);
  for (const { file, lines } of diffs) {
    const side = (without: string): string =>
      lines.flatMap((line) => (line[0] === without ? [] : `${line.slice(1)}\n`)).join("");
    const parts = String(changed.get(file) ?? "")
      .replaceAll("\r\n", "\n")
      .split(side("+"));
    if (parts.length !== 2) throw new Error(`These lines must occur once in ${file}:\n${side("+")}`);
    changed.set(file, parts.join(side("-")));
  }
  return changed;
}
