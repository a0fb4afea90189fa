// A scrolling list of any number of lines. Only those in view exist as elements, so a plan with a million lines is
// fast.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const LINE_HEIGHT = 20;
const PADDING = 8;
/** Browsers limit an element's height. For a longer text, each pixel of scrolling moves the text by more than one. */
const MAX_HEIGHT = 8_000_000;

interface LineViewProps {
  label: string;
  count: number;
  render: (line: number) => ComponentChildren;
  isSelected: (line: number) => boolean;
  onPick: (line: number) => void;
  /** A line to bring into view, whenever it changes. */
  reveal?: number;
  /** Stays at the last line as lines are added, unless the user has scrolled away from it. */
  follow?: boolean;
}

export function LineView({ label, count, render, isSelected, onPick, reveal, follow }: LineViewProps): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  const [{ top, height }, setViewport] = useState({ top: 0, height: 0 });
  const fullHeight = count * LINE_HEIGHT + 2 * PADDING;
  const scrollRatio = fullHeight > MAX_HEIGHT ? (fullHeight - height) / (MAX_HEIGHT - height) : 1;

  const measure = (): void => {
    if (scroller.current) setViewport({ top: scroller.current.scrollTop, height: scroller.current.clientHeight });
  };

  const scrollTo = (position: number): void => {
    if (scroller.current) scroller.current.scrollTop = position;
    measure();
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (follow && atEnd.current) scrollTo(MAX_HEIGHT);
  }, [follow, count, height]);

  useLayoutEffect(() => {
    if (reveal === undefined || reveal < 0) return;
    const fromTop = reveal * LINE_HEIGHT - top * scrollRatio;
    if (fromTop < 0 || fromTop > height - 3 * LINE_HEIGHT) scrollTo((reveal * LINE_HEIGHT) / scrollRatio);
  }, [reveal]);

  // A few extra lines are rendered above and below, so that no gap shows while scrolling.
  const first = Math.max(0, Math.min(count, Math.floor((top * scrollRatio) / LINE_HEIGHT)) - 5);
  const length = Math.min(count - first, Math.ceil(height / LINE_HEIGHT) + 10);
  return (
    <div
      ref={scroller}
      class="lines"
      role="document"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        if (scrollTop < top - 1) atEnd.current = false;
        if (scrollTop + clientHeight >= scrollHeight - LINE_HEIGHT) atEnd.current = true;
        measure();
      }}
    >
      <div class="lines-all" style={{ height: `${Math.min(fullHeight, MAX_HEIGHT)}px` }}>
        <div style={{ translate: `0 ${PADDING + first * LINE_HEIGHT - top * (scrollRatio - 1)}px` }}>
          {Array.from({ length }, (_, offset) => first + offset).map((line) => (
            // biome-ignore lint/a11y: a shortcut for the pointer; the keyboard selects in the graph and the table
            <div key={line} class="line" data-selected={isSelected(line)} onClick={() => onPick(line)}>
              {render(line)}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
