// Two ways to start on one's own configuration: from an empty editor, or by pasting over an example.

import type { JSX } from "preact";
import { Note } from "../../workbench/ui/note";
import { SCENARIO_FILE } from "../../workbench/workspace/workspace";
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
  page.opened.peek()?.runner.workspace.rewrite(SCENARIO_FILE, BLANK_SCENARIO);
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

  const settingsNoLongerFit =
    original &&
    files.get(SCENARIO_FILE) === original.get(SCENARIO_FILE) &&
    [...original].some(([path, content]) => files.get(path) !== content) &&
    diagnostics.some(({ place }) => place?.file === SCENARIO_FILE);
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
