// The small part of Markdown that lessons are written in. docs/lessons.md describes it.

type Inline = { kind: "text" | "code" | "strong"; text: string } | { kind: "link"; target: string; content: Inline[] };

export type Line = Inline[];

export interface Diff {
  file: string;
  /** Each starts with a space, a plus or a minus. */
  lines: string[];
}

interface Item {
  checked: boolean;
  content: Line;
}

export interface Section {
  title: string;
  paragraphs: Line[];
  items: Item[];
  diffs: Diff[];
  subsections: Section[];
}

export interface Markup {
  fields: Record<string, string | undefined>;
  sections: Section[];
}

const FRONT_MATTER = /^---\n(.*?)\n---\n/s;
const BLOCK = /^```diff (?<file>\S+)\n(?<diff>[\s\S]*?)\n```$|^(?<level>#{2,3}) (?<title>.+)|(?<prose>(?:.+\n?)+)/gm;
const INLINE = /`(?<code>[^`]+)`|\*\*(?<strong>.+?)\*\*|\[(?<label>(?:`[^`]+`|[^\]`])+)\]\((?<target>[^)]+)\)/g;

export function parseMarkup(source: string): Markup {
  const text = source.replaceAll("\r\n", "\n");
  const [head = "", fields = ""] = FRONT_MATTER.exec(text) ?? [];
  const sections: Section[] = [];
  let current: Section | undefined;
  for (const match of text.slice(head.length).matchAll(BLOCK)) {
    const { file, diff, level, title, prose } = match.groups ?? {};
    if (title) {
      current = { title, paragraphs: [], items: [], diffs: [], subsections: [] };
      (level === "##" ? sections : sections.at(-1)?.subsections)?.push(current);
    } else if (!current) throw new Error(`This stands before the first heading: ${match[0]}`);
    else if (file) current.diffs.push({ file, lines: diff.split("\n").map((line) => line || " ") });
    else if (prose.startsWith("- ")) current.items.push(...prose.split(/^- /m).slice(1).map(parseItem));
    else current.paragraphs.push(parseLine(prose));
  }
  return { fields: Object.fromEntries(fields.split("\n").map((line) => line.split(/: */))), sections };
}

function plainText(line: Line): string {
  return line.map((inline) => (inline.kind === "link" ? plainText(inline.content) : inline.text)).join("");
}

/** What follows `scheme` in each link that has it, with the link's text. */
export function linksIn(lines: readonly Line[], scheme: string): { text: string; target: string }[] {
  return lines
    .flat()
    .flatMap((inline) =>
      inline.kind === "link" && inline.target.startsWith(scheme)
        ? { text: plainText(inline.content), target: inline.target.slice(scheme.length) }
        : [],
    );
}

function parseItem(text: string): Item {
  return { checked: text.startsWith("[x] "), content: parseLine(text.replace(/^\[[ x]\] /, "")) };
}

function parseLine(source: string): Line {
  const text = source.trim().replace(/\s*\n\s*/g, " ");
  const line: Line = [];
  let read = 0;
  for (const match of text.matchAll(INLINE)) {
    const { code, strong, label, target } = match.groups ?? {};
    if (match.index > read) line.push({ kind: "text", text: text.slice(read, match.index) });
    if (target) line.push({ kind: "link", target, content: parseLine(label) });
    else line.push(code ? { kind: "code", text: code } : { kind: "strong", text: strong });
    read = match.index + match[0].length;
  }
  if (read < text.length) line.push({ kind: "text", text: text.slice(read) });
  return line;
}
