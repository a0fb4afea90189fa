import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const KEY_STEP = 4;
const LEAST = 10;
const MOST = 85;

interface SplitterProps {
  label: string;
  /** The edge of the parent that the resized pane lies against. */
  pane: "left" | "bottom";
  /** The pane's share of the parent at first, in percent. The parent gets it as `--split`. */
  initial: number;
}

/** The line between two panes, to drag or to move with the arrow keys. */
export function Splitter({ label, pane, initial }: SplitterProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const [share, setShare] = useState(initial);
  const resize = (percent: number): void => setShare(Math.min(MOST, Math.max(LEAST, percent)));
  useLayoutEffect(() => element.current?.parentElement?.style.setProperty("--split", `${share}%`), [share]);

  const onPointerMove = ({ pointerId, clientX, clientY }: PointerEvent): void => {
    const parent = element.current?.parentElement?.getBoundingClientRect();
    if (!parent || !element.current?.hasPointerCapture(pointerId)) return;
    resize(
      100 * (pane === "left" ? (clientX - parent.left) / parent.width : (parent.bottom - clientY) / parent.height),
    );
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const keys = pane === "left" ? ["ArrowLeft", "ArrowRight"] : ["ArrowDown", "ArrowUp"];
    if (!keys.includes(event.key)) return;
    event.preventDefault();
    resize(share + (event.key === keys[0] ? -KEY_STEP : KEY_STEP));
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: an hr cannot be moved
    <div
      ref={element}
      class="ui-splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={pane === "left" ? "vertical" : "horizontal"}
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={Math.round(share)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={onPointerMove}
      onDblClick={() => resize(share === initial ? 60 : initial)}
      onKeyDown={onKeyDown}
    />
  );
}
