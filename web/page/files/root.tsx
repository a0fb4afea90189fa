// Finds the root module among the picked files. If there are several candidates, as in a repository with envs/prod and
// envs/test, it asks the user.

import type { JSX } from "preact";
import { Dialog } from "../../workbench/ui/dialog";
import { Icon } from "../../workbench/ui/icon";
import { folderOf, isConfiguration, relativeTo } from "../../workbench/workspace/paths";
import { messageOf } from "../../workbench/workspace/runner";
import { type Files, SCENARIO_FILE } from "../../workbench/workspace/workspace";
import type { Page } from "../session/page";
import { isInitRecord } from "./gather";

/** `planground unpack` writes this where modules lie outside the scenario's folder. */
const POINTER_FILE = ".scenario-folder";

/** Gives the folders that could be the root module, the likeliest first. The top folder is "". */
export function possibleRoots(files: Files): string[] {
  const configured = [...files.keys()].filter((path) => isConfiguration(path) && !path.includes(".terraform/"));
  const folders = new Set(configured.map(folderOf));
  const pointer = files.get(POINTER_FILE);
  if (folders.size === 0) return [];
  if (typeof pointer === "string") return [pointer.trim()];
  if (folders.has("") || files.has(SCENARIO_FILE)) return [""];

  const isModule = (folder: string): number => Number(/(^|\/)modules(\/|$)/.test(folder));
  return [...folders].sort((a, b) => isModule(a) - isModule(b) || a.localeCompare(b));
}

/** Opens the folder `root` as Terraform would read it, and tells the user which variable files and state were found. */
export async function openAt(page: Page, files: Files, root: string, title: string): Promise<void> {
  const kept = [...files].filter(([path]) => path !== POINTER_FILE);
  const moved = kept.map(([path, content]) => [relativeTo(root, path), content] as const);
  const { scenario, note, warning } = await page.engine.readFolder(Object.fromEntries(moved));

  const opened = new Map(moved.filter(([path]) => !isInitRecord(path)));
  if (scenario !== null) opened.set(SCENARIO_FILE, scenario);
  page.openFiles(opened, title);

  const messages = [note, warning].filter((sentence) => sentence !== null);
  if (messages.length > 0) page.notify(warning === null ? "info" : "warning", messages.join(" "));
}

export function askForRoot(page: Page, files: Files, roots: readonly string[]): void {
  page.dialog.value = <RootDialog page={page} files={files} roots={roots} />;
}

function RootDialog({ page, files, roots }: { page: Page; files: Files; roots: readonly string[] }): JSX.Element {
  const choose = (root: string): void => {
    page.closeDialog();
    openAt(page, files, root, root).catch((error) => page.notify("error", messageOf(error)));
  };
  return (
    <Dialog title="Where do you run Terraform?" onClose={page.closeDialog}>
      <div class="ui-stack">
        <p class="ui-muted">
          Several folders contain .tf files. Choose the root module. It can use the others as modules.
        </p>
        <ul class="ui-list ui-entries">
          {roots.map((root) => (
            <li key={root}>
              <button type="button" class="ui-entry ui-grow ui-row" onClick={() => choose(root)}>
                <Icon name="folder" />
                <span class="ui-clip ui-mono">{root}</span>
              </button>
            </li>
          ))}
        </ul>
      </div>
    </Dialog>
  );
}
