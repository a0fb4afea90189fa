import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { NameDialog } from "../ui/dialog";
import { IconButton } from "../ui/icon";
import type { Runner } from "../workspace/runner";
import { CodeView } from "./code-view";
import { FileList } from "./file-list";
import { FileTabs } from "./file-tabs";
import { Problems } from "./problems";

/** The files, the editor and its problems. */
export function EditorPane({ runner }: { runner: Runner }): JSX.Element {
  const { workspace } = runner;
  const parent = useRef<HTMLDivElement>(null);
  const code = useRef<CodeView>(null);
  const [dialog, setDialog] = useState<"files" | "new">();
  const close = (): void => setDialog(undefined);

  useLayoutEffect(() => {
    if (!parent.current) return;
    const view = new CodeView(parent.current, runner);
    code.current = view;
    // Ctrl+Z on a slider undoes it too. A text field has an undo of its own.
    const root = parent.current.getRootNode();
    const onKeyDown = (event: Event): void => {
      const { key, ctrlKey, metaKey, shiftKey, target } = event as KeyboardEvent;
      const letter = key?.toLowerCase();
      if (!(ctrlKey || metaKey) || (letter !== "z" && letter !== "y") || takesText(target)) return;
      event.preventDefault();
      if (shiftKey || letter === "y") view.buffers.redo();
      else view.buffers.undo();
    };
    root.addEventListener("keydown", onKeyDown);
    return () => {
      root.removeEventListener("keydown", onKeyDown);
      view.dispose();
    };
  }, [runner]);

  // An empty file has just been made, and is there to be typed or pasted in.
  const openPath = workspace.openPath.value;
  useEffect(() => {
    if (!dialog && workspace.files.peek().get(openPath) === "") code.current?.focus();
  }, [workspace, openPath, dialog]);

  return (
    <div class="editor-pane">
      <div class="ui-bar">
        <FileTabs runner={runner} />
        <IconButton icon="plus" label="New file" onClick={() => setDialog("new")} />
        <IconButton icon="folder" label="All files" onClick={() => setDialog("files")} />
        <IconButton icon="undo" label="Undo" onClick={() => code.current?.buffers.undo()} />
        <IconButton icon="redo" label="Redo" onClick={() => code.current?.buffers.redo()} />
      </div>
      <div ref={parent} class="editor-code" />
      <Problems runner={runner} />
      {dialog === "files" && <FileList workspace={workspace} onClose={close} />}
      {dialog === "new" && (
        <NameDialog
          title="New file"
          label="Path"
          action="Add"
          hint="Such as network.tf, or modules/app/main.tf to start a folder."
          onSubmit={(path) => workspace.add(path)}
          onClose={close}
        />
      )}
    </div>
  );
}

function takesText(target: EventTarget | null): boolean {
  return (
    target instanceof Element &&
    target.closest(".cm-editor, textarea, dialog, input[type=text], input[type=search]") !== null
  );
}
