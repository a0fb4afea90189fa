// Decides which resources the Cloud tab shows the settings of.

import type { Run } from "../../engine";

/**
 * The selector of the scenario's own `simulate` block for a resource if it has one, and otherwise that resource's type.
 */
export function selectorFor({ picture, controls }: Run, boxIndex: number): string {
  const box = picture.boxes[boxIndex];
  const isWritten = (selector: string): boolean =>
    controls.cloud.some(({ label, place }) => label === selector && place);
  return [box.address, box.typeSelector, box.provider].find(isWritten) ?? box.typeSelector;
}

/**
 * The selector to show at first. It is that of the scenario's first `simulate` block. If there is none, it is that of
 * the slowest operation, because changing its settings has the most effect.
 */
export function firstSelector(run: Run): string | null {
  const [first] = run.controls.cloud;
  const { start, end, cell } = run.lanes[0].operations;
  if (first?.place || cell.length === 0) return first?.label ?? null;
  const slowest = end.reduce((best, _, at) => (end[at] - start[at] > end[best] - start[best] ? at : best), 0);
  return selectorFor(run, run.picture.cells.box[cell[slowest]]);
}

/** Whether a selector can still be chosen. It cannot once an edit has removed all the resources that it selected. */
export function isOnOffer({ picture, controls }: Run, selector: string | null): boolean {
  return (
    selector === "*" ||
    controls.cloud.some(({ label }) => label === selector) ||
    picture.boxes.some((box) => box.provider === selector || box.typeSelector === selector)
  );
}
