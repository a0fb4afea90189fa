// Divides a lesson.md into its front matter and its sections. docs/lessons.md describes the format.

import { type MarkdownNode, parseMarkdown, plainText } from "./markdown";

/** A change to one file, written in a code block that is marked `diff FILE`. */
export interface Diff {
  file: string;
  /** Each line starts with a space, a plus or a minus. */
  lines: string[];
}

/** A `##` heading and what follows it, or a `###` heading within such a section. */
export interface Section {
  title: string;
  /** The paragraphs and other blocks, apart from the diffs and the subsections. */
  body: MarkdownNode[];
  diffs: Diff[];
  subsections: Section[];
}

export interface LessonDocument {
  frontMatter: Record<string, string | undefined>;
  /** Whatever stands before the first section. */
  preamble: MarkdownNode[];
  sections: Section[];
}

const FRONT_MATTER = /^---\r?\n(.*?)\r?\n---\r?\n/s;

/** Separates the `name: value` lines at the top of the file from the Markdown after them. */
export function splitFrontMatter(source: string): { frontMatter: LessonDocument["frontMatter"]; markdown: string } {
  const [header = "", fields = ""] = FRONT_MATTER.exec(source) ?? [];
  const frontMatter = Object.fromEntries(fields.split(/\r?\n/).map((line) => line.split(/: */)));
  return { frontMatter, markdown: source.slice(header.length) };
}

export function readSections(source: string): LessonDocument {
  const { frontMatter, markdown } = splitFrontMatter(source);

  const preamble: MarkdownNode[] = [];
  const sections: Section[] = [];
  let current: Section | undefined;
  for (const block of parseMarkdown(markdown)) {
    const siblings = siblingsOf(block, sections);
    const diff = asDiff(block);

    if (siblings) {
      current = { title: plainText([block]), body: [], diffs: [], subsections: [] };
      siblings.push(current);
    } else if (current && diff) {
      current.diffs.push(diff);
    } else {
      (current?.body ?? preamble).push(block);
    }
  }

  return { frontMatter, preamble, sections };
}

/** If the block is a heading that starts a section or a subsection, gives the list that it belongs in. */
function siblingsOf(block: MarkdownNode, sections: Section[]): Section[] | undefined {
  if (block.kind !== "heading") return undefined;
  if (block.level === 2) return sections;
  return block.level === 3 ? sections.at(-1)?.subsections : undefined;
}

function asDiff(block: MarkdownNode): Diff | undefined {
  if (block.kind !== "codeBlock" || !block.info.startsWith("diff ")) return undefined;

  // Editors strip the space that marks an empty line as unchanged.
  const lines = block.text.replace(/\n$/, "").split("\n");
  return { file: block.info.slice("diff ".length).trim(), lines: lines.map((line) => line || " ") };
}

/** Takes the list off the end of a section, where a question has its answers and a goal its conditions. */
export function splitClosingList(section: Section): { text: Section; items: MarkdownNode[][] } {
  const list = section.body.at(-1);
  if (list?.kind !== "element" || list.tag !== "ul") return { text: section, items: [] };

  const items = list.children.map((item) => {
    // If there are blank lines between the items, each is wrapped in a paragraph.
    const blocks = "children" in item ? item.children : [];
    return blocks.flatMap(withoutParagraph);
  });

  return { text: { ...section, body: section.body.slice(0, -1) }, items };
}

/** The contents of a paragraph, to be shown within a line. Any other node stays as it is. */
export function withoutParagraph(node: MarkdownNode): MarkdownNode[] {
  return node.kind === "element" && node.tag === "p" ? node.children : [node];
}
