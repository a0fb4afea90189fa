// Lets the user drop files and folders anywhere in the window.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Page } from "../session/page";
import { droppedFiles } from "./gather";
import { openPicked } from "./open";

export function DropZone({ page }: { page: Page }): JSX.Element | null {
  const [isDraggedOver, setIsDraggedOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();

    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        // Without this, the editor would paste the text of a file that is dropped on it.
        event.stopPropagation();
        handle(event);
      };
      addEventListener(type, listener, { capture: true, signal: stop.signal });
    };

    on("dragover", () => setIsDraggedOver(true));
    on("dragleave", (event) => setIsDraggedOver(event.relatedTarget !== null));

    on("drop", ({ dataTransfer }) => {
      setIsDraggedOver(false);
      if (dataTransfer) void openPicked(page, droppedFiles(dataTransfer));
    });

    return () => stop.abort();
  }, [page]);
  if (!isDraggedOver) return null;

  return (
    <div class="page-drop">
      <strong>Drop files or a folder to open them</strong>
      <span>Nothing is uploaded. The files stay in this browser.</span>
    </div>
  );
}
