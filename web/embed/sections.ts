// Splits one text into several files, so that a whole scenario can be written inside an element or in one file.

const HEADER = /^[ \t]*-- (\S.*?) --[ \t]*\r?$/m;

/** Splits text at lines such as `-- scenario.hcl --`. Whatever comes before the first of them is the file `name`. */
export function splitSections(text: string, name: string): [name: string, text: string][] {
  // The pattern captures the name, so `rest` holds a name and a text for each file in turn.
  const [leadingText, ...rest] = dedent(text).split(HEADER);
  const files = new Map<string, string>();

  const add = (file: string, content: string): void => {
    files.set(file, (files.get(file) ?? "") + content.replace(/^\r?\n/, ""));
  };

  if (leadingText.trim() !== "" || rest.length === 0) add(name, leadingText);
  for (let at = 0; at < rest.length; at += 2) add(rest[at], rest[at + 1]);
  return [...files];
}

/** Removes the indentation that the text has only because it stands inside HTML. */
function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.filter((line) => line.trim() !== "").map((line) => line.search(/[^ \t]/));
  const indent = indents.reduce((least, each) => Math.min(least, each), indents[0] ?? 0);
  return `${lines.map((line) => (line.trim() === "" ? line.trimStart() : line.slice(indent))).join("\n")}\n`;
}
