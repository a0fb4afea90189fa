// The flags of `npx planground figure` that override scenario.hcl. The engine gives them the meaning that they have for
// the native commands.

import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { ParseArgsConfig, parseArgs } from "node:util";
import type { Flags } from "../engine/protocol.ts";
import { Failure } from "../scripts/shell.js";
import type { Files } from "./index.js";

export const OVERRIDES_HELP = `These override scenario.hcl, as they do for planground compare:
  --var NAME=VALUE, --var-file FILE, --stand-ins, --state FILE, --seed N, --parallelism N, --dialect NAME,
  --target ADDRESS, --exclude ADDRESS, --replace ADDRESS, --destroy, --refresh=false`;

const [TEXT, TEXTS] = [{ type: "string" }, { type: "string", multiple: true }] as const;
export const OVERRIDE_FLAGS = {
  ...{ var: TEXTS, "var-file": TEXTS, target: TEXTS, exclude: TEXTS, replace: TEXTS },
  ...{ state: TEXT, seed: TEXT, parallelism: TEXT, dialect: TEXT, refresh: TEXT },
  destroy: { type: "boolean" },
  "stand-ins": { type: "boolean" },
} as const satisfies ParseArgsConfig["options"];

type Parsed = ReturnType<typeof parseArgs<{ options: typeof OVERRIDE_FLAGS; tokens: true }>>;

/** What the flags ask for, and the files that they name. */
export interface Overrides {
  flags: Flags;
  files: Files;
}

/** Gives null if no flag overrides anything. A file that is not in the working folder is looked for in `folder`. */
export function readOverrides(
  values: Parsed["values"] & { apply?: string },
  tokens: readonly { kind: string; name?: string; value?: string }[],
  folder: string,
): Overrides | null {
  if (!Object.keys(OVERRIDE_FLAGS).some((name) => name in values)) return null;

  const files: Record<string, Uint8Array> = {};
  const add = (flag: string, path: string): string => {
    const found = [path, join(folder, path)].find((each) => existsSync(each));
    if (found === undefined) throw new Failure(`There is no file at ${path}, which ${flag} names.`);

    // The file keeps its name, because the extension gives its syntax, in a folder that `fileset` will not list.
    const name = `../(flag ${Object.keys(files).length + 1})/${basename(path)}`;
    files[name] = new Uint8Array(readFileSync(found));
    return name;
  };

  // A later variable overrides an earlier one, whichever of the two flags gives it.
  const inputs = tokens.flatMap(({ name, value = "" }): NonNullable<Flags["inputs"]> => {
    if (name === "var-file") return [{ name: null, text: add("--var-file", value) }];
    return name === "var" ? [assignmentOf(value)] : [];
  });

  const dialects = { terraform: "terraform", opentofu: "opentofu", tofu: "opentofu" } as const;
  const flags: Flags = {
    inputs,
    targets: values.target ?? [],
    excludes: values.exclude ?? [],
    replace: values.replace ?? [],
    destroy: values.destroy,
    refresh: choiceOf("--refresh", values.refresh, { true: true, false: false }),
    apply: values.apply,
    parallelism: wholeNumberOf("--parallelism", values.parallelism, 1),
    dialect: choiceOf("--dialect", values.dialect, dialects),
    state: values.state === undefined ? undefined : add("--state", values.state),
    seed: wholeNumberOf("--seed", values.seed, 0),
    makesUpValues: values["stand-ins"] ?? false,
  };
  return { flags, files };
}

/** Takes the made-up folder of a flag's file out of a message. */
export function withoutFlagFolders(message: string): string {
  return message.replace(/\.\.\/\(flag \d+\)\//g, "");
}

function assignmentOf(text: string): { name: string; text: string } {
  const [, name, value] = /^\s*([^=\s][^=]*)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new Failure("--var takes a name, an equals sign and a value, as in --var size=large.");
  return { name: name.trim(), text: value };
}

function choiceOf<Value>(flag: string, text: string | undefined, choices: Record<string, Value>): Value | undefined {
  if (text === undefined) return undefined;
  if (Object.hasOwn(choices, text)) return choices[text];
  throw new Failure(`${flag} takes one of ${Object.keys(choices).join(", ")}, and "${text}" is none of them.`);
}

function wholeNumberOf(flag: string, text: string | undefined, least: number): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && least <= Number(text) && Number(text) < 2 ** 32) return Number(text);
  throw new Failure(`${flag} takes a whole number from ${least} to 4,294,967,295, and "${text}" is not one.`);
}
