// A button that copies text to the clipboard, and says for a moment whether that worked.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "./icon";

const CONFIRMATION_MS = 2500;

interface CopyButtonProps {
  label: string;
  /** Gives the text to copy. It is undefined while the text is not ready, which disables the button. */
  text: (() => string) | undefined;
  class?: string;
}

export function CopyButton({ label, text, class: className = "pg-button" }: CopyButtonProps): JSX.Element {
  const [feedback, setFeedback] = useState<"Copied" | "Could not copy">();
  useEffect(() => {
    if (!feedback) return;
    const timer = setTimeout(() => setFeedback(undefined), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [feedback]);

  const copy = async (): Promise<void> => {
    if (!text) return;
    try {
      await navigator.clipboard.writeText(text());
      setFeedback("Copied");
    } catch {
      setFeedback("Could not copy");
    }
  };

  return (
    <button type="button" class={`${className} ui-copy`} aria-disabled={!text} aria-live="polite" onClick={copy}>
      <Icon name={feedback === "Copied" ? "check" : "copy"} />
      {feedback ?? label}
    </button>
  );
}
