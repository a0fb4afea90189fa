import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface TextFieldProps {
  label: string;
  value: string;
  placeholder?: string;
  onCommit: (text: string) => void;
}

/** A field that takes effect on Enter or on leaving it. Escape gives up what was typed. */
export function TextField({ label, value, placeholder, onCommit }: TextFieldProps): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const commit = (): void => {
    if (typed !== undefined && typed.trim() !== value) onCommit(typed.trim());
    setTyped(undefined);
  };
  return (
    <input
      type="text"
      class="control-field"
      aria-label={label}
      value={typed ?? value}
      title={value}
      placeholder={placeholder}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={({ key }) => {
        if (key === "Enter") commit();
        if (key === "Escape") setTyped(undefined);
      }}
    />
  );
}
