// Tells the Plan and Log tabs which of their lines belong to the selection.

import type { Run } from "../../engine";
import type { Viewer } from "../../viewer";
import { cellOf } from "../../viewer/selection";

/** Makes a test of whether a cell is the selected instance, or belongs to the selected resource. */
export function selectedCells(viewer: Viewer, run: Run): (cell: number | undefined) => boolean {
  const selectedCell = cellOf(viewer.subject.value, run.lanes[viewer.activeLane.value]);
  const selectedBox = viewer.selectedBox.value;
  return (cell) =>
    cell !== undefined && (selectedCell === null ? run.picture.cells.box[cell] === selectedBox : cell === selectedCell);
}
