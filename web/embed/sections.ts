const HEADER = /^[ \t]*-- (\S.*?) --[ \t]*\r?$/m;

/** Splits text at lines such as `-- scenario.hcl --`. What comes before the first is the file `name`. */
export function splitSections(text: string, name: string): [name: string, text: string][] {
  const [lead, ...rest] = dedent(text).split(HEADER);
  const files = new Map<string, string>();
  const add = (file: string, content: string): void => {
    files.set(file, (files.get(file) ?? "") + content.replace(/^\r?\n/, ""));
  };
  if (lead.trim() !== "" || rest.length === 0) add(name, lead);
  for (let at = 0; at < rest.length; at += 2) add(rest[at], rest[at + 1]);
  return [...files];
}

/** Takes off the indentation that text has for sitting in a page. */
function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.filter((line) => line.trim() !== "").map((line) => line.search(/[^ \t]/));
  const indent = indents.reduce((least, each) => Math.min(least, each), indents[0] ?? 0);
  return `${lines.map((line) => (line.trim() === "" ? line.trimStart() : line.slice(indent))).join("\n")}\n`;
}
