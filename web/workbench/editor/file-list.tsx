// The dialog that lists every file and folder, to open, rename or delete them.

import { Fragment, type JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Dialog, NameDialog } from "../ui/dialog";
import { Icon, IconButton } from "../ui/icon";
import { baseName, folderOf, sortPaths } from "../workspace/paths";
import type { Runner } from "../workspace/runner";

/** At most this many files are listed. The filter finds the others. */
const MAX_ROWS = 200;
const MIN_FILES_FOR_FILTER = 12;

interface FileListProps {
  runner: Runner;
  onClose: () => void;
}

export function FileList({ runner, onClose }: FileListProps): JSX.Element {
  const { workspace } = runner;
  const [filter, setFilter] = useState("");
  const [renaming, setRenaming] = useState<string>();
  const list = useRef<HTMLUListElement>(null);
  const all = sortPaths(workspace.files.value.keys());
  const matching = all.filter((path) => path.toLowerCase().includes(filter.toLowerCase()));
  const lastStep = workspace.history.undoable.value;

  // The row or the button that has the focus may be about to disappear, so the focus moves to the list first.
  const keepingFocus = (act: () => void): void => {
    list.current?.focus();
    act();
  };

  const actions = (path: string): JSX.Element => (
    <>
      <IconButton icon="pencil" label={`Rename ${path}`} onClick={() => setRenaming(path)} />
      <IconButton icon="trash" label={`Delete ${path}`} onClick={() => keepingFocus(() => workspace.remove(path))} />
    </>
  );

  return (
    <Dialog title="Files" undoable onClose={onClose}>
      <div class="ui-stack">
        {(all.length >= MIN_FILES_FOR_FILTER || filter !== "") && (
          <input
            type="search"
            class="pg-input"
            aria-label="Filter files"
            placeholder="Filter"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        )}
        <ul ref={list} class="ui-list ui-entries" tabIndex={-1}>
          {matching.slice(0, MAX_ROWS).map((path, index) => {
            const folder = folderOf(path);
            return (
              <Fragment key={path}>
                {folder !== folderOf(matching[index - 1] ?? "") && folder !== "" && (
                  <li class="ui-muted">
                    <Icon name="folder" />
                    <span class="ui-grow ui-clip ui-mono">{folder}</span>
                    {actions(folder)}
                  </li>
                )}
                <li class={folder ? "ui-nested" : undefined}>
                  <button
                    type="button"
                    class="ui-entry ui-grow ui-clip ui-mono"
                    aria-label={`Open ${path}`}
                    aria-current={path === workspace.openPath.value}
                    onClick={() => {
                      workspace.openPath.value = path;
                      onClose();
                    }}
                  >
                    {baseName(path)}
                  </button>
                  {actions(path)}
                </li>
              </Fragment>
            );
          })}
        </ul>
        {matching.length === 0 && <p class="ui-muted">There are no files to show.</p>}
        {matching.length > MAX_ROWS && (
          <p class="ui-muted">And {matching.length - MAX_ROWS} more. Use the filter to find them.</p>
        )}
        <div role="status">
          {lastStep && (
            <button type="button" class="pg-button editor-undo" onClick={() => keepingFocus(() => runner.undo())}>
              <Icon name="undo" />
              <span class="ui-clip">Undo {lastStep.label}</span>
            </button>
          )}
        </div>
      </div>
      {renaming !== undefined && (
        <NameDialog
          title={`Rename ${renaming}`}
          label="New path"
          action="Rename"
          initial={renaming}
          hint="To move it into a folder, write a path such as modules/app/main.tf."
          onSubmit={(path) => workspace.rename(renaming, path)}
          onClose={() => setRenaming(undefined)}
        />
      )}
    </Dialog>
  );
}
