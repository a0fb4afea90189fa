import type { JSX } from "preact";
import type { Opened, Page } from "../session/page";
import { Note } from "../ui/note";
import { type Files, SCENARIO_FILE } from "../workspace/workspace";

/** Two lanes from the start: one to leave as it is, and one to try things in. */
const PLAIN_SCENARIO = 'variant "today" {}\n\nvariant "tuned" {}\n';

/** Opens a configuration, by default an empty one, as a new draft with no settings. */
export function startFresh(page: Page, files: Files = new Map([["main.tf", ""]])): void {
  page.openFiles(new Map(files).set(SCENARIO_FILE, PLAIN_SCENARIO), "Untitled");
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
      <button
        type="button"
        class="pg-button pg-primary"
        onClick={() => startFresh(page, runner.workspace.files.peek())}
      >
        Run it alone
      </button>
    </Note>
  );
}
