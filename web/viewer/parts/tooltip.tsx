// The tooltip that follows the pointer over a graph or a timeline.

import type { ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Size } from "../layout/types.ts";

export interface Tip {
  title: string;
  detail: string;
  /** The position of the pointer within the drawing. */
  x: number;
  y: number;
}

interface TooltipProps {
  tip: ReadonlySignal<Tip | null>;
  within: ReadonlySignal<Size>;
}

/** It is hidden from screen readers, because the table and the Why? panel say the same. */
export function Tooltip({ tip, within }: TooltipProps): JSX.Element | null {
  if (!tip.value) return null;

  const { title, detail, x, y } = tip.value;
  // The further right the pointer is, the further the tooltip shifts left, which keeps it inside the drawing.
  const percentAcross = (100 * x) / within.value.width;
  const translate = `${x}px ${y}px`;
  const transform = `translate(${-percentAcross}%, ${y > 56 ? "calc(-100% - 12px)" : "20px"})`;

  return (
    <div class="pg-tooltip" aria-hidden="true" style={{ translate, transform }}>
      <code>{title}</code>
      {detail && <span>{detail}</span>}
    </div>
  );
}
