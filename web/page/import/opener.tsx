// Opens the import dialog, and passes dropped or chosen files to it.

import { isValidElement } from "preact";
import { SCENARIO_FILE } from "../../workbench/workspace/workspace";
import type { Opener } from "../extension";
import type { Page } from "../session/page";
import { ImportDialog } from "./import-dialog";
import { findInputs, type ImportInputs } from "./inputs";
import { ImportSelection } from "./selection";

/** This is a weak map, so that closing the dialog frees the files, which may contain secrets. */
const selectionOfDialog = new WeakMap<object, ImportSelection>();

export function showImport(page: Page, first: ImportInputs = {}): void {
  const selection = new ImportSelection(first);
  const dialog = <ImportDialog page={page} selection={selection} />;
  selectionOfDialog.set(dialog, selection);
  page.dialog.value = dialog;
}

function openSelection(page: Page): ImportSelection | undefined {
  const dialog = page.dialog.peek();
  return isValidElement(dialog) ? selectionOfDialog.get(dialog) : undefined;
}

/** Accepts a real plan, an apply log without a configuration, and anything at all while the dialog is open. */
export const openImport: Opener = async (files, page) => {
  const selection = openSelection(page);
  if (!selection && files.has(SCENARIO_FILE)) return false;

  const found = await findInputs(page.engine, files);
  if (selection) {
    selection.addFound(found, files);
    return true;
  }

  if (!found.plan && (!found.log || found.folder)) return false;

  showImport(page, found);
  return true;
};
