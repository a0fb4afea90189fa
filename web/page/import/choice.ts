import { batch, signal } from "@preact/signals";
import type { Content, Files } from "../../workbench/workspace/workspace";
import type { Chosen } from "./chosen";

export type Part = keyof Chosen;

const PARTS: readonly Part[] = ["plan", "log", "folder"];

/**
 * What is in the slots of the import dialog. Only a slot's own buttons change a filled slot. Whatever else turns up
 * for it, in a folder or a drop, is offered beside it.
 */
export class Choice {
  readonly chosen = signal<Chosen>({});
  readonly offered = signal<Chosen>({});
  /** Why the files that came last were of no use. */
  readonly problem = signal<string | null>(null);
  #isPickingFolder = false;

  constructor(first: Chosen) {
    this.chosen.value = first;
  }

  /** Fills or empties a slot, as the user has asked. */
  set<Name extends Part>(part: Name, value: Chosen[Name]): void {
    batch(() => {
      this.chosen.value = { ...this.chosen.peek(), [part]: value };
      this.offered.value = { ...this.offered.peek(), [part]: undefined };
      this.problem.value = null;
    });
  }

  /** Runs `read`, which hands files to `take`, knowing that they were chosen for the folder's slot. */
  async pickFolder(read: () => Promise<void>): Promise<void> {
    this.#isPickingFolder = true;
    await read().finally(() => {
      this.#isPickingFolder = false;
    });
  }

  /** Takes the parts that were `found` among some files. */
  take(found: Chosen, files: Files): void {
    const isUseless = PARTS.every((part) => !found[part]);
    const isLoneFile = files.size === 1 && !this.#isPickingFolder;

    batch(() => {
      this.problem.value = null;
      for (const part of PARTS) this.#place(part, found[part]);

      if (this.#isPickingFolder && !found.folder) {
        this.problem.value = "There is no .tf or .tofu file in that folder. Choose the one that you run Terraform in.";
      } else if (isUseless && isLoneFile) {
        // The import says best what is wrong with a file that it did not recognise.
        const [[path, content]] = files;
        this.#place(this.chosen.peek().plan ? "log" : "plan", { path, content });
      } else if (isUseless) {
        this.problem.value = "There is no plan, log or configuration among those files.";
      }
    });
  }

  #place<Name extends Part>(part: Name, value: Chosen[Name]): void {
    const present = this.chosen.peek()[part];
    if (!value) return;

    if (!present || (part === "folder" && this.#isPickingFolder)) this.set(part, value);
    else this.offered.value = { ...this.offered.peek(), [part]: isSameFile(present, value) ? undefined : value };
  }
}

/** A folder often holds the very plan that was chosen by itself, and there is then nothing to offer. */
function isSameFile(a: NonNullable<Chosen[Part]>, b: NonNullable<Chosen[Part]>): boolean {
  const textOf = (content: Content): string =>
    typeof content === "string" ? content : new TextDecoder().decode(content);
  return "content" in a && "content" in b && textOf(a.content) === textOf(b.content);
}
