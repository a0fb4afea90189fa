import { type Signal, signal } from "@preact/signals";
import { isValidElement } from "preact";
import type { Opener } from "../extension";
import type { Page } from "../session/page";
import { SCENARIO_FILE } from "../workspace/workspace";
import { type Chosen, chooseFrom } from "./chosen";
import { ImportDialog } from "./import-dialog";

/** The files go with their dialog, so closing it lets go of them. */
const chosenIn = new WeakMap<object, Signal<Chosen>>();

export function showImport(page: Page, first: Chosen = {}): void {
  const chosen = signal(first);
  const dialog = <ImportDialog page={page} chosen={chosen} />;
  chosenIn.set(dialog, chosen);
  page.dialog.value = dialog;
}

function inOpenDialog(page: Page): Signal<Chosen> | undefined {
  const dialog = page.dialog.peek();
  return isValidElement(dialog) ? chosenIn.get(dialog) : undefined;
}

/** Takes a real plan or a lone apply log, and anything that is dropped while the dialog is open. */
export const openImport: Opener = async (files, page) => {
  const earlier = inOpenDialog(page);
  if (!earlier && files.has(SCENARIO_FILE)) return false;
  const found = await chooseFrom(page.engine, files);
  if (earlier) {
    // The import says best what is wrong with a file that is of no use.
    const [[path, content]] = files;
    const unknown = { [earlier.value.plan ? "log" : "plan"]: { path, content } };
    earlier.value = { ...earlier.value, ...(Object.keys(found).length > 0 ? found : unknown) };
    return true;
  }
  if (!found.plan && (!found.log || found.folder)) return false;
  showImport(page, found);
  return true;
};
