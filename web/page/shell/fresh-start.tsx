import type { JSX } from "preact";
import { Note } from "../../workbench/ui/note";
import { SCENARIO_FILE } from "../../workbench/workspace/workspace";
import type { Opened, Page } from "../session/page";

/** Two lanes from the start: one to leave as it is, and one to try things in. */
const PLAIN_SCENARIO = 'variant "today" {}\n\nvariant "tuned" {}\n';

/** Opens an empty configuration with no settings. */
export function startFresh(page: Page): void {
  page.openFiles(new Map(Object.entries({ "main.tf": "", [SCENARIO_FILE]: PLAIN_SCENARIO })), "Untitled");
}

/** Opens the files apart from their example. Replacing the settings is an edit, so that a draft starts at once. */
function runAlone(page: Page): void {
  page.openApart("Untitled");
  page.opened.peek()?.runner.workspace.rewrite(SCENARIO_FILE, PLAIN_SCENARIO);
}

/** For someone who has pasted their own configuration over an example, whose settings then name what is gone. */
export function FreshStart({ page, opened: { runner, source } }: { page: Page; opened: Opened }): JSX.Element | null {
  const { files, diagnostics } = runner.findings.value;
  const original = source?.entry.files;
  const misfits =
    original &&
    files.get(SCENARIO_FILE) === original.get(SCENARIO_FILE) &&
    [...original].some(([path, content]) => files.get(path) !== content) &&
    diagnostics.some(({ place }) => place?.file === SCENARIO_FILE);
  if (!misfits) return null;
  return (
    <Note tone="info">
      <span class="ui-grow">scenario.hcl was written for the example. Is this your own configuration?</span>
      <button type="button" class="pg-button pg-primary" onClick={() => runAlone(page)}>
        Run it alone
      </button>
    </Note>
  );
}
