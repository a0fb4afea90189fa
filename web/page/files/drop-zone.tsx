import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Page } from "../session/page";
import { droppedFiles } from "./gather";
import { openPicked } from "./open";

/** Makes the whole window take dropped files and folders. */
export function DropZone({ page }: { page: Page }): JSX.Element | null {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        // Otherwise the editor would paste a dropped file's text.
        event.stopPropagation();
        handle(event);
      };
      addEventListener(type, listener, { capture: true, signal: stop.signal });
    };
    on("dragover", () => setOver(true));
    on("dragleave", (event) => setOver(event.relatedTarget !== null));
    on("drop", ({ dataTransfer }) => {
      setOver(false);
      if (dataTransfer) void openPicked(page, droppedFiles(dataTransfer));
    });
    return () => stop.abort();
  }, [page]);
  if (!over) return null;
  return (
    <div class="page-drop">
      <strong>Drop files or a folder to open them</strong>
      <span>Nothing leaves this browser.</span>
    </div>
  );
}
