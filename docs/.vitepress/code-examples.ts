// Makes a whole scenario of each block of HCL in the pages, so that it can open in the playground.

import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import MarkdownIt from "markdown-it";
import { filesIn, type ScenarioFiles } from "./scenario-files.js";

export interface CodeExample {
  /** The page's file name in docs/. */
  page: string;
  code: string;
  /** A whole scenario that contains the code. */
  files: ScenarioFiles;
}

/** For `NAME/SUBFOLDER`, the scenario is in the subfolder, and has the other files of `NAME` beside it. */
function companionFiles(name: string): ScenarioFiles {
  const [top, subfolder = "."] = name.split("/");
  const files = Object.entries(filesIn(`docs/examples/${top}`));
  return Object.fromEntries(files.map(([path, text]) => [posix.relative(subfolder, path), text]));
}

/** Puts code into the file that it belongs in. It takes the place of an empty block that starts as it does. */
function withCode(files: ScenarioFiles, code: string): ScenarioFiles {
  const name = /^(resource|data|module|variable|provider) "/m.test(code) ? "main.tf" : "scenario.hcl";
  const [firstLine] = code.split("\n");
  if (files[name] === code) return files;

  const rest = (files[name] ?? "").replace(`${firstLine}}`, "").trim();
  return { ...files, [name]: rest ? `${rest}\n\n${code}` : code };
}

/**
 * A block that is not a whole scenario says where the rest is, after its language: `with:NAME` names a folder in
 * docs/examples/, and `with:above` the scenario of the block before it.
 */
export function codeExamples(): CodeExample[] {
  const examples: CodeExample[] = [];
  for (const page of readdirSync("docs").filter((file) => file.endsWith(".md"))) {
    for (const { type, info, content: code } of new MarkdownIt().parse(readFileSync(`docs/${page}`, "utf8"), {})) {
      if (type !== "fence" || !/^hcl\b/.test(info)) continue;

      const name = /with:(\S+)/.exec(info)?.[1];
      const rest = name === "above" ? examples.at(-1)?.files : name && companionFiles(name);
      examples.push({ page, code, files: withCode(rest || {}, code) });
    }
  }
  return examples;
}
