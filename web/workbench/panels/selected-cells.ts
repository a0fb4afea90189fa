import type { Run } from "../../engine";
import type { Viewer } from "../../viewer";
import { cellOf } from "../../viewer/selection";

/** Tells whether a cell is the selected instance, or belongs to the selected resource. */
export function selectedCells(viewer: Viewer, run: Run): (cell: number | undefined) => boolean {
  const one = cellOf(viewer.subject.value, run.lanes[viewer.activeLane.value]);
  const box = viewer.selectedBox.value;
  return (cell) => cell !== undefined && (one === null ? run.picture.cells.box[cell] === box : cell === one);
}
