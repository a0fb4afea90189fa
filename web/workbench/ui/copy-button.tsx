import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "./icon";

const CONFIRMATION_MS = 2500;

interface CopyButtonProps {
  label: string;
  /** Nothing while the text is not ready. */
  text: (() => string) | undefined;
  class?: string;
}

export function CopyButton({ label, text, class: className = "pg-button" }: CopyButtonProps): JSX.Element {
  const [outcome, setOutcome] = useState<"Copied" | "Could not copy">();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = async (): Promise<void> => {
    if (!text) return;
    try {
      await navigator.clipboard.writeText(text());
      setOutcome("Copied");
    } catch {
      setOutcome("Could not copy");
    }
  };
  return (
    <button type="button" class={`${className} ui-copy`} aria-disabled={!text} aria-live="polite" onClick={copy}>
      <Icon name={outcome === "Copied" ? "check" : "copy"} />
      {outcome ?? label}
    </button>
  );
}
