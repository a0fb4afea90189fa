// The caption of the present moment, in a bubble that points at what it is about.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Caption } from "../../engine/wire.ts";
import { clamp } from "../collections.ts";
import { ToolButton } from "../parts/icon.tsx";
import type { Viewer } from "../viewer.ts";

/** The pixels between the bubble and what it points at, and between the bubble and the edge of the lanes. */
const GAP = 14;
const MARGIN = 8;
/** On a phone the playback controls stay at the bottom of the window, and take this many pixels. */
const CONTROLS_HEIGHT = 48;

/** The live region is always there, because a screen reader announces only changes to one that it knows. */
export function CaptionBubble({ viewer }: { viewer: Viewer }): JSX.Element {
  const caption = viewer.captions.current.value;
  return <div aria-live="polite">{caption && <Bubble viewer={viewer} caption={caption} />}</div>;
}

function Bubble({ viewer, caption }: { viewer: Viewer; caption: Caption }): JSX.Element {
  const { captions, clock } = viewer;
  const element = useRef<HTMLDivElement>(null);

  // The ring moves when the lanes are resized, panned or scrolled, and the bubble follows it.
  useLayoutEffect(() => {
    const bubble = element.current;
    const lanes = bubble?.closest<HTMLElement>(".pg-lanes");
    if (!bubble || !lanes) return undefined;

    let request = 0;
    const follow = (): void => {
      cancelAnimationFrame(request);
      request = requestAnimationFrame(() => place(bubble, lanes, caption));
    };
    place(bubble, lanes, caption);

    const resizes = new ResizeObserver(follow);
    resizes.observe(lanes);
    const moves = new MutationObserver(follow);
    for (const graph of lanes.querySelectorAll(".pg-graph")) {
      moves.observe(graph, { subtree: true, childList: true, attributeFilter: ["style"] });
    }
    addEventListener("scroll", follow, { capture: true, passive: true });

    return () => {
      cancelAnimationFrame(request);
      resizes.disconnect();
      moves.disconnect();
      removeEventListener("scroll", follow, { capture: true });
    };
  }, [caption]);

  const shown = captions.shown.value;
  const [previous, next] = [captions.beside(caption, -1), captions.beside(caption, 1)];
  const goBack = (): void => {
    clock.pause();
    if (previous) captions.goTo(previous);
  };
  const goOn = (): void => {
    if (next && !clock.playing.peek()) {
      captions.goTo(next);
    } else {
      captions.finishReading();
      clock.play();
    }
  };

  // On a phone, the lane that a caption is about may be off the screen.
  const variant = (viewer.run.value?.lanes.length ?? 0) > 1 ? caption.variant : null;
  const goToLane = (): void => {
    const lanes = element.current?.closest(".pg-lanes");
    if (lanes) laneOf(lanes, caption)?.scrollIntoView({ block: "start" });
  };

  return (
    <div ref={element} class="pg-caption">
      <p>{caption.text}</p>
      <div>
        <small>
          {shown.indexOf(caption) + 1} of {shown.length}
          {variant && <span> · {variant}</span>}
          {variant && (
            <button type="button" class="pg-link" onClick={goToLane}>
              Show {variant}
            </button>
          )}
        </small>
        <ToolButton icon="previous" label="Previous caption" onClick={goBack} disabled={!previous} />
        <ToolButton icon="next" label={next && !clock.playing.value ? "Next caption" : "Go on"} onClick={goOn} />
        <ToolButton
          icon="cross"
          label="Turn the captions off"
          onClick={() => {
            captions.isOn.value = false;
          }}
        />
      </div>
    </div>
  );
}

function laneOf(lanes: Element, { variant }: Caption): Element | null {
  return variant === null ? null : lanes.querySelector(`.pg-lane[data-variant="${CSS.escape(variant)}"]`);
}

/**
 * Puts the bubble under or above the box that it is about, or its variant's heading. If that is out of sight, the bubble
 * goes at the bottom of what can be seen of the lanes.
 */
function place(bubble: HTMLElement, lanes: HTMLElement, caption: Caption): void {
  const area = lanes.getBoundingClientRect();
  const top = Math.max(area.top, 0) + MARGIN;
  const bottom = Math.max(top, Math.min(area.bottom, innerHeight - CONTROLS_HEIGHT) - MARGIN);

  const lane = laneOf(lanes, caption);
  const target = (lanes.querySelector(".pg-caption-box") ?? lane?.firstElementChild)?.getBoundingClientRect();
  const isSeen = target && target.bottom > top && target.top < bottom;

  const [width, height] = [bubble.offsetWidth, bubble.offsetHeight];
  const fitsBelow = isSeen && target.bottom + GAP + height <= bottom;
  const fitsAbove = isSeen && target.top - GAP - height >= top;
  const side = fitsBelow ? "below" : fitsAbove ? "above" : "away";

  const aim = side === "away" ? area : (lanes.querySelector(".pg-caption-ring")?.getBoundingClientRect() ?? target);
  const middle = (aim ? aim.left + aim.width / 2 : 0) - area.left;
  const left = clamp(middle - width / 2, MARGIN, Math.max(MARGIN, area.width - width - MARGIN));
  const y = fitsBelow ? target.bottom + GAP : fitsAbove ? target.top - GAP - height : bottom - height;

  bubble.dataset.side = side;
  bubble.style.translate = `${left}px ${clamp(y - area.top, 0, Math.max(0, area.height - height))}px`;
  bubble.style.setProperty("--pg-arrow", `${clamp(middle - left, GAP, width - GAP)}px`);
}
