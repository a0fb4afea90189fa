import { Fragment, type JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Dialog, NameDialog } from "../ui/dialog";
import { Icon, IconButton } from "../ui/icon";
import { baseName, folderOf, sortPaths } from "../workspace/paths";
import type { Files, Workspace } from "../workspace/workspace";

/** More rows than this are reached by filtering. */
const MOST_ROWS = 200;
const FILTER_FROM = 12;

interface FileListProps {
  workspace: Workspace;
  onClose: () => void;
}

/** Every file and folder, to open, rename or delete. */
export function FileList({ workspace, onClose }: FileListProps): JSX.Element {
  const [filter, setFilter] = useState("");
  const [renaming, setRenaming] = useState<string>();
  const [deleted, setDeleted] = useState<{ path: string; files: Files }[]>([]);
  const list = useRef<HTMLUListElement>(null);
  const all = sortPaths(workspace.files.value.keys());
  const matching = all.filter((path) => path.toLowerCase().includes(filter.toLowerCase()));
  const lastDeleted = deleted.at(-1);

  const remove = (path: string): void => {
    list.current?.focus();
    setDeleted([...deleted, { path, files: workspace.remove(path) }]);
  };
  const restore = (): void => {
    list.current?.focus();
    for (const [path, text] of lastDeleted?.files ?? []) {
      // Its name may have been taken since.
      if (workspace.add(path, text)) workspace.add(`restored/${path}`, text);
    }
    setDeleted(deleted.slice(0, -1));
  };
  const actions = (path: string): JSX.Element => (
    <>
      <IconButton icon="pencil" label={`Rename ${path}`} onClick={() => setRenaming(path)} />
      <IconButton icon="trash" label={`Delete ${path}`} onClick={() => remove(path)} />
    </>
  );

  return (
    <Dialog title="Files" onClose={onClose}>
      <div class="ui-stack">
        {(all.length >= FILTER_FROM || filter !== "") && (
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
          {matching.slice(0, MOST_ROWS).map((path, index) => {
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
        {matching.length === 0 && <p class="ui-muted">No files.</p>}
        {matching.length > MOST_ROWS && (
          <p class="ui-muted">{matching.length - MOST_ROWS} more. Filter to find them.</p>
        )}
        <div role="status">
          {lastDeleted && (
            <div class="ui-row">
              <span class="ui-grow ui-clip">Deleted {lastDeleted.path}.</span>
              <button type="button" class="pg-button" onClick={restore}>
                Restore
              </button>
            </div>
          )}
        </div>
      </div>
      {renaming !== undefined && (
        <NameDialog
          title={`Rename ${renaming}`}
          label="New path"
          action="Rename"
          initial={renaming}
          hint="A path with / moves it into that folder."
          onSubmit={(path) => workspace.rename(renaming, path)}
          onClose={() => setRenaming(undefined)}
        />
      )}
    </Dialog>
  );
}
