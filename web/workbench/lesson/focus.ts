// Keeps the keyboard's focus in the lesson when the control that has it disappears.

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** This outlives the panel, which is mounted again for another lesson or another draft. */
let lastFocused: Element | undefined;

export function useKeptFocus(panel: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const element = panel.current;
    if (!element) return undefined;

    const recover = (): void => {
      if (!lastFocused || lastFocused.isConnected || document.activeElement !== document.body) return;
      element.querySelector<HTMLElement>("[role=tabpanel], .lesson-only-step")?.focus({ preventScroll: true });
    };
    const remember = ({ target }: Event): void => {
      lastFocused = target instanceof Element && element.contains(target) ? target : undefined;
    };

    const observer = new MutationObserver(recover);
    observer.observe(element, { childList: true, subtree: true });
    document.addEventListener("focusin", remember);
    // The earlier panel may still be in the document at this moment.
    queueMicrotask(recover);

    return () => {
      observer.disconnect();
      document.removeEventListener("focusin", remember);
    };
  }, [panel]);
}
