import { isValidElement } from "preact";
import { SCENARIO_FILE } from "../../workbench/workspace/workspace";
import type { Opener } from "../extension";
import type { Page } from "../session/page";
import { Choice } from "./choice";
import { type Chosen, chooseFrom } from "./chosen";
import { ImportDialog } from "./import-dialog";

/** The files go with their dialog, so closing it lets go of them. */
const choiceIn = new WeakMap<object, Choice>();

export function showImport(page: Page, first: Chosen = {}): void {
  const choice = new Choice(first);
  const dialog = <ImportDialog page={page} choice={choice} />;
  choiceIn.set(dialog, choice);
  page.dialog.value = dialog;
}

function inOpenDialog(page: Page): Choice | undefined {
  const dialog = page.dialog.peek();
  return isValidElement(dialog) ? choiceIn.get(dialog) : undefined;
}

/** Takes a real plan or a lone apply log, and anything that is dropped while the dialog is open. */
export const openImport: Opener = async (files, page) => {
  const choice = inOpenDialog(page);
  if (!choice && files.has(SCENARIO_FILE)) return false;

  const found = await chooseFrom(page.engine, files);
  if (choice) {
    choice.take(found, files);
    return true;
  }

  if (!found.plan && (!found.log || found.folder)) return false;
  showImport(page, found);
  return true;
};
