// Reads a scenario for `npx planground figure`. The engine says which files and folders it needs.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { text } from "node:stream/consumers";
import type { Engine } from "../engine/engine.ts";
import { Failure } from "../scripts/shell.js";
import { SCENARIO_FILE, withFlags } from "./api.ts";
import type { Overrides } from "./flags.ts";
import type { Files } from "./index.js";

/** `planground unpack` writes this where modules lie outside the scenario's folder. */
const POINTER_FILE = ".scenario-folder";
/** Terraform keeps the selected workspace in the first, and the local states of workspaces in the second. */
const [DATA_FOLDER, WORKSPACES_FOLDER] = [".terraform", "terraform.tfstate.d"];
/** The engine sees a folder only if it holds a file. This stands in for the contents until it looks inside. */
const PLACEHOLDER = ".unread";
const MAX_BYTES = 256 * 2 ** 20;

export interface ReadScenario {
  files: Files;
  /** What the user should know about the workspace and the state that were found. */
  notes: string[];
}

/** `path` is a scenario's folder, a `.planground` file, a link, or `-` for a link on standard input. */
export async function readScenario(engine: Engine, path: string, overrides: Overrides | null): Promise<ReadScenario> {
  const overridden = async (files: Files): Promise<Files> =>
    overrides ? withFlags(engine, { ...files, ...overrides.files }, overrides.flags) : files;

  const link = await linkAt(path);
  if (link !== null) return { files: await overridden((await engine.decodeLink(link)).files), notes: [] };

  const found = statSync(path, { throwIfNoEntry: false });
  if (!found?.isDirectory()) {
    const problem = found ? `${path} is not a folder` : `There is nothing at ${path}`;
    throw new Failure(`${problem}. Name the folder that holds the .tf files, a .planground file or a link.`);
  }

  const pointer = join(path, POINTER_FILE);
  const hasPointer = statSync(pointer, { throwIfNoEntry: false })?.isFile();
  const folder = new Folder(hasPointer ? join(path, readFileSync(pointer, "utf8").trim()) : path);
  const workspaces = folder.read(WORKSPACES_FOLDER);
  for (const each of [".", DATA_FOLDER, ...workspaces]) folder.read(each);
  await folder.follow(engine);

  const { scenario, note, warning } = await engine.readFolder(folder.files);
  if (scenario !== null) {
    folder.files[SCENARIO_FILE] = scenario;
    await folder.follow(engine);
  }
  if (overrides) {
    // With other variables, the configuration may read other files.
    Object.assign(folder.files, await overridden(folder.files));
    await folder.follow(engine);
  }

  const isStateGiven = overrides?.flags.state !== undefined;
  return { files: folder.files, notes: isStateGiven ? [] : [note, warning].filter((sentence) => sentence !== null) };
}

async function linkAt(path: string): Promise<string | null> {
  if (path === "-") return text(process.stdin);
  if (!existsSync(path)) return /(^|#)pg\d+\./.test(path) ? path : null;
  return path.includes(".planground") && statSync(path).isFile() ? readFileSync(path, "utf8") : null;
}

class Folder {
  readonly files: Record<string, string | Uint8Array> = Object.create(null);
  readonly #root: string;
  readonly #tried = new Set<string>();
  #foundCount = 0;
  #bytes = 0;

  constructor(root: string) {
    this.#root = root;
  }

  /** Reads what the scenario refers to, and what that refers to in turn. */
  async follow(engine: Engine): Promise<void> {
    for (let known = -1; known !== this.#foundCount; ) {
      known = this.#foundCount;
      const wanted = await engine.wantedPaths(this.files);
      // An absolute path names a file that a scenario cannot carry to another machine.
      const paths = [...wanted.files, ...wanted.folders].filter((path) => !posix.isAbsolute(path));
      for (const path of paths) this.read(path);
    }
  }

  /** Reads a file, or the files that lie directly in a folder. Returns that folder's subfolders. */
  read(path: string): string[] {
    if (this.#tried.has(path)) return [];
    this.#tried.add(path);
    const kind = this.#kindOf(path);
    if (kind) this.#foundCount++;
    if (kind === "file") this.#readFile(path);
    if (kind !== "folder") return [];

    delete this.files[posix.join(path, PLACEHOLDER)];
    const entries = readdirSync(join(this.#root, path)).map((name) => posix.join(path, name));
    const subfolders = entries.filter((entry) => this.#kindOf(entry) === "folder");
    for (const entry of entries) {
      if (!subfolders.includes(entry)) this.read(entry);
      else if (!this.#tried.has(entry)) this.files[posix.join(entry, PLACEHOLDER)] = "";
    }
    return subfolders;
  }

  /** A pipe or a device counts as absent, because reading it might never end. */
  #kindOf(path: string): "file" | "folder" | undefined {
    try {
      const found = statSync(join(this.#root, path));
      return found.isFile() ? "file" : found.isDirectory() ? "folder" : undefined;
    } catch (error) {
      if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
      throw error;
    }
  }

  #readFile(path: string): void {
    const onDisk = join(this.#root, path);
    this.#bytes += statSync(onDisk).size;
    if (this.#bytes > MAX_BYTES) {
      throw new Failure(
        `The scenario's folders hold more than 256 MB, counting up to ${onDisk}. Write only the files that it uses to ` +
          "one file with planground share --out NAME.planground, and name that instead.",
      );
    }
    // macOS may store the accents in a name as separate characters, but Terraform composes every string (NFC).
    this.files[path.normalize("NFC")] = new Uint8Array(readFileSync(onDisk));
  }
}
