// Folds the least important parts of an answer until it fits its panel, so that nothing is cut off by the panel's edge.
//
// A part is a `details` element with a `data-rank`, where a lower rank is more important. Only the browser knows how
// tall wrapped text is, and some parts arrive later from other components, so this works on the elements.

import { RANKS } from "./part.tsx";

/** Keeps the answer within its parent, which is the panel that would scroll. Returns a function that stops that. */
export function keepFitted(answer: HTMLElement): () => void {
  const panel = answer.parentElement as HTMLElement;
  const overflows = (): boolean => panel.scrollHeight > panel.clientHeight;
  const rankOf = ({ dataset }: HTMLElement): number => Number(dataset.rank);
  let known: HTMLDetailsElement[] = [];

  /** While only the words change, as they do with the clock, no part opens again. Otherwise parts would flicker. */
  const refit = (mayOpen: boolean): void => {
    const all = [...answer.querySelectorAll<HTMLDetailsElement>("details[data-rank]")];
    const hasNewParts = all.length !== known.length || all.some((part) => !known.includes(part));
    known = all;

    // The heart of an answer gives way only to a part that the user has opened. Otherwise the panel has to scroll.
    const hasOpenedOne = all.some(({ dataset, open }) => dataset.chosen && open);
    const unchosen = all.filter(({ dataset }) => !dataset.chosen).sort((a, b) => rankOf(a) - rankOf(b));
    const parts = unchosen.filter((part) => hasOpenedOne || rankOf(part) > RANKS.indexOf("change"));
    for (const part of unchosen) if (!parts.includes(part)) part.open = true;

    if (!mayOpen && !hasNewParts) {
      for (const part of parts.toReversed()) if (part.open && overflows()) part.open = false;
      return;
    }
    for (const part of parts) part.open = true;
    if (!overflows()) return;

    for (const part of parts) part.open = false;
    for (const part of parts) {
      part.open = true;
      if (overflows()) part.open = false;
    }
  };

  // What the user opens or folds stays that way, and the other parts make room.
  const onClick = (event: MouseEvent): void => {
    const summary = (event.target as Element).closest("summary");
    const part = summary?.parentElement as HTMLDetailsElement | undefined;
    if (!part) return;

    event.preventDefault();
    part.open = !part.open;
    for (let at: Element | null | undefined = part; at; at = at.parentElement?.closest("details")) {
      at.setAttribute("data-chosen", "true");
    }
    if (part.open) {
      refit(false);
      part.scrollIntoView({ block: "nearest" });
    }
  };

  // Folding can resize an embed's panel, which is not allowed while its observer is being called.
  let frame = 0;
  const sizes = new ResizeObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => refit(true));
  });
  const changes = new MutationObserver(() => refit(false));

  for (const part of answer.querySelectorAll("[data-chosen]")) part.removeAttribute("data-chosen");
  refit(true);
  sizes.observe(panel);
  changes.observe(answer, { subtree: true, childList: true, characterData: true });
  answer.addEventListener("click", onClick);
  return () => {
    cancelAnimationFrame(frame);
    sizes.disconnect();
    changes.disconnect();
    answer.removeEventListener("click", onClick);
  };
}
