// Two ways to start on one's own configuration: from an empty editor, or by pasting over an example.

import type { JSX } from "preact";
import { Note } from "../../workbench/ui/note";
import { frozenCopyOf } from "../../workbench/workspace/paths";
import { LESSON_FILE, SCENARIO_FILE } from "../../workbench/workspace/workspace";
import type { OpenScenario, Page } from "../session/page";

/** A new scenario has two variants: one to leave as it is, and one to try settings in. */
const BLANK_SCENARIO = 'variant "today" {}\n\nvariant "tuned" {}\n';

/** Opens an empty configuration with no settings. */
export function startFresh(page: Page): void {
  page.openFiles(new Map(Object.entries({ "main.tf": "", [SCENARIO_FILE]: BLANK_SCENARIO })), "Untitled");
}

/** Detaches the files from their example. Replacing the settings counts as an edit, so a draft is saved at once. */
function runAlone(page: Page): void {
  page.openDetached("Untitled");
  const workspace = page.opened.peek()?.runner.workspace;
  if (!workspace) return;

  const files = workspace.files.peek();
  workspace.changeAll("dropping the example's settings", {
    written: [[SCENARIO_FILE, BLANK_SCENARIO]],
    copied: [],
    removedFolders: [LESSON_FILE, ...[...files.keys()].flatMap((path) => frozenCopyOf(path, files) ?? [])],
  });
}

/** Offers to drop an example's settings when they name resources that the user has pasted over. */
export function PastedOverExampleNote({
  page,
  opened: { runner, source },
}: {
  page: Page;
  opened: OpenScenario;
}): JSX.Element | null {
  const { files, diagnostics } = runner.findings.value;
  const original = source?.entry.files;

  // The example's past still has its resources, so its settings match something even when all of those are gone.
  const headers = [...String(original?.get("main.tf")).matchAll(/^resource ".*"/gm)].map(([header]) => header);
  const isPastedOver = headers.length > 0 && headers.every((header) => !String(files.get("main.tf")).includes(header));

  const settingsNoLongerFit =
    original &&
    files.get(SCENARIO_FILE) === original.get(SCENARIO_FILE) &&
    [...original].some(([path, content]) => files.get(path) !== content) &&
    (isPastedOver || diagnostics.some(({ place }) => place?.file === SCENARIO_FILE));
  if (!settingsNoLongerFit) return null;

  return (
    <Note tone="info">
      <span class="ui-grow">
        The settings in scenario.hcl were written for the example, and do not fit this configuration.
      </span>
      <button type="button" class="pg-button pg-primary" onClick={() => runAlone(page)}>
        Drop those settings
      </button>
    </Note>
  );
}
