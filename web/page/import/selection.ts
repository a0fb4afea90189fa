// The state of the import dialog.

import { batch, signal } from "@preact/signals";
import type { Content, Files } from "../../workbench/workspace/workspace";
import type { ImportInputs } from "./inputs";

export type InputName = keyof ImportInputs;

const INPUT_NAMES: readonly InputName[] = ["plan", "log", "folder"];

/**
 * The inputs that the user has chosen. An input that is filled changes only through its own buttons. If another
 * candidate turns up for it, in a folder or a drop, that is offered beside it.
 */
export class ImportSelection {
  readonly chosen = signal<ImportInputs>({});
  readonly offered = signal<ImportInputs>({});
  /** Why the files that were added last could not be used. */
  readonly problem = signal<string | null>(null);
  #isPickingFolder = false;

  constructor(first: ImportInputs) {
    this.chosen.value = first;
  }

  /** Sets or clears an input, as the user has asked. */
  set<Name extends InputName>(name: Name, value: ImportInputs[Name]): void {
    batch(() => {
      this.chosen.value = { ...this.chosen.peek(), [name]: value };
      this.offered.value = { ...this.offered.peek(), [name]: undefined };
      this.problem.value = null;
    });
  }

  /** Runs `read`, which passes files to `addFound`. Those files then count as chosen for the folder input. */
  async pickFolder(read: () => Promise<void>): Promise<void> {
    this.#isPickingFolder = true;
    await read().finally(() => {
      this.#isPickingFolder = false;
    });
  }

  /** Adds the inputs that were `found` among some files. */
  addFound(found: ImportInputs, files: Files): void {
    const foundNothing = INPUT_NAMES.every((name) => !found[name]);
    const isLoneFile = files.size === 1 && !this.#isPickingFolder;

    batch(() => {
      this.problem.value = null;
      for (const name of INPUT_NAMES) this.#fillOrOffer(name, found[name]);

      if (this.#isPickingFolder && !found.folder) {
        this.problem.value = "There is no .tf or .tofu file in that folder. Choose the one that you run Terraform in.";
      } else if (foundNothing && isLoneFile) {
        // A single file that was not recognised is still used, because the import can best explain what is wrong with
        // it.
        const [[path, content]] = files;
        this.#fillOrOffer(this.chosen.peek().plan ? "log" : "plan", { path, content });
      } else if (foundNothing) {
        this.problem.value = "There is no plan, log or configuration among those files.";
      }
    });
  }

  #fillOrOffer<Name extends InputName>(name: Name, value: ImportInputs[Name]): void {
    const present = this.chosen.peek()[name];
    if (!value) return;

    if (!present || (name === "folder" && this.#isPickingFolder)) this.set(name, value);
    else this.offered.value = { ...this.offered.peek(), [name]: isSameFile(present, value) ? undefined : value };
  }
}

/** A folder often holds the very plan that was chosen by itself, and there is then nothing to offer. */
function isSameFile(a: NonNullable<ImportInputs[InputName]>, b: NonNullable<ImportInputs[InputName]>): boolean {
  const textOf = (content: Content): string =>
    typeof content === "string" ? content : new TextDecoder().decode(content);
  return "content" in a && "content" in b && textOf(a.content) === textOf(b.content);
}
