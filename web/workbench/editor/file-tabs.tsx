// The tabs above the editor, one for each file.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../ui/icon";
import { frozenCopyOf, sortPaths } from "../workspace/paths";
import type { Runner } from "../workspace/runner";
import { LESSON_FILE, SCENARIO_FILE } from "../workspace/workspace";

/** With more files than this, only the first few, scenario.hcl, lesson.md and the open one have tabs. */
const MAX_TABS = 6;

export function FileTabs({ runner }: { runner: Runner }): JSX.Element {
  const { workspace } = runner;
  const open = workspace.openPath.value;
  const list = useRef<HTMLElement>(null);
  /** A file that a control has changed while it was not open. Its tab gets a dot. */
  const [changedUnseen, setChangedUnseen] = useState<string>();

  useEffect(
    () => workspace.subscribe((event) => event.kind === "spliced" && setChangedUnseen(event.path)),
    [workspace],
  );

  useLayoutEffect(() => {
    if (changedUnseen === open) setChangedUnseen(undefined);
    const tab = list.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (tab && list.current) list.current.scrollLeft = tab.offsetLeft + tab.offsetWidth - list.current.clientWidth;
  }, [open, changedUnseen]);

  const filesWithErrors = new Set(
    runner.findings.value.diagnostics.map(({ severity, place }) => severity === "error" && place?.file),
  );

  // A frozen copy has a tab only while one of its files is open.
  const files = workspace.files.value;
  const listed = [...files.keys()].filter((path) => path === open || frozenCopyOf(path, files) === undefined);
  const others = sortPaths(listed.filter((path) => path !== LESSON_FILE));
  const paths = others.filter((path, index) => index < MAX_TABS || path === SCENARIO_FILE || path === open);
  if (files.has(LESSON_FILE)) paths.push(LESSON_FILE);

  return (
    <nav ref={list} class="ui-tab-list editor-tabs" aria-label="Files">
      {paths.map((path) => (
        <button
          key={path}
          type="button"
          class="ui-tab"
          title={path}
          aria-current={path === open}
          onClick={() => {
            workspace.openPath.value = path;
          }}
        >
          <span class="ui-clip">{path.split("/").slice(-2).join("/")}</span>
          {filesWithErrors.has(path) && <Icon name="error" />}
          {filesWithErrors.has(path) && <span class="pg-unseen">has errors</span>}
          {changedUnseen === path && path !== open && (
            <span class="editor-unseen" title="A setting that you changed was written to this file" />
          )}
        </button>
      ))}
    </nav>
  );
}
