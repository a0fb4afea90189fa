// The files in which cases are written. ../README.md describes them.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A header of `key: value` lines, then files, each under a `-- path --` line. */
export class Case {
  /** @param {string} text */
  constructor(text) {
    const [head, ...rest] = text.split(/^-- (\S+) --\n/m);
    this.header = head.split("\n").filter((line) => line && !line.startsWith("#"));
    this.files = rest.flatMap((name, index) => (index % 2 === 0 ? [{ name, text: rest[index + 1] }] : []));
  }

  /** @param {string} path */
  static read(path) {
    return new Case(readFileSync(path, "utf8"));
  }

  /** @param {string} key */
  all(key) {
    return this.header.filter((line) => line.startsWith(`${key}:`)).map((line) => line.slice(key.length + 1).trim());
  }

  /** The arguments of each step, split as a shell would. */
  steps() {
    return this.all("step").map(shellWords);
  }

  /**
   * Lays out the files that change in one step: `N/path` replaces `path` from step N on.
   * @param {string} folder
   */
  write(folder, step = 1) {
    for (const { name, text } of this.files) {
      const [, since = "1", path = name] = name.match(/^(\d+)\/(.*)$/) ?? [];
      if (Number(since) === step) writeFile(join(folder, path), text);
    }
  }
}

/**
 * The words of a line, split as a shell would.
 * @param {string} line
 */
export function shellWords(line) {
  return (line.match(/(?:'[^']*'|"[^"]*"|[^\s'"])+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"),
  );
}

/**
 * Writes a file, and any folders above it.
 * @param {string} path
 * @param {string | Uint8Array} contents
 */
export function writeFile(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

/**
 * One expression a line; a line that starts with `|` continues the one above.
 * @param {string} path
 */
export function readExpressions(path) {
  /** @type {string[]} */
  const found = [];
  for (const line of readFileSync(path, "utf8").split("\n")) {
    if (line.startsWith("|")) found[found.length - 1] += `\n${line.slice(1)}`;
    else if (line.trim() && !line.startsWith("#")) found.push(line);
  }
  return found;
}

/**
 * `terraform_data.new.id` is the unknown string that expressions may use.
 * @param {string} expression
 */
export function expressionConfiguration(expression) {
  return `resource "terraform_data" "new" {}\noutput "result" {\n  sensitive = true\n  value = ${expression}\n}\n`;
}

/**
 * Where the results of a `.case` or `.exprs` file are kept.
 * @param {string} path
 */
export function recordingOf(path) {
  return path.replace(/\.case$/, ".json").replace(/\.exprs$/, ".jsonl");
}

/**
 * @template T
 * @param {(folder: string) => T | Promise<T>} body
 */
export async function inScratchFolder(body) {
  const folder = mkdtempSync(join(tmpdir(), "planground-"));
  try {
    return await body(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
