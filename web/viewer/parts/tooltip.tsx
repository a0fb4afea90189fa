import type { ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Size } from "../layout/types.ts";

export interface Tip {
  title: string;
  detail: string;
  /** Of the pointer, within the drawing. */
  x: number;
  y: number;
}

interface TooltipProps {
  tip: ReadonlySignal<Tip | null>;
  within: ReadonlySignal<Size>;
}

/** Names what the pointer is over. The table and the Why panel say the same to those who use no pointer. */
export function Tooltip({ tip, within }: TooltipProps): JSX.Element | null {
  if (!tip.value) return null;
  const { title, detail, x, y } = tip.value;
  // Shifting it by the pointer's share of the width keeps it inside the drawing.
  const share = (100 * x) / within.value.width;
  const translate = `${x}px ${y}px`;
  const transform = `translate(${-share}%, ${y > 56 ? "calc(-100% - 12px)" : "20px"})`;
  return (
    <div class="pg-tooltip" aria-hidden="true" style={{ translate, transform }}>
      <code>{title}</code>
      {detail && <span>{detail}</span>}
    </div>
  );
}
