import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface TextFieldProps {
  label: string;
  value: string;
  /** Stands for a long value until the field has the focus. */
  brief?: string;
  placeholder?: string;
  onCommit: (text: string) => void;
}

/** A field that takes effect on Enter or on leaving it. Escape gives up what was typed. */
export function TextField({ label, value, brief, placeholder, onCommit }: TextFieldProps): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const [focused, setFocused] = useState(false);
  const commit = (): void => {
    if (typed !== undefined && typed.trim() !== value) onCommit(typed.trim());
    setTyped(undefined);
  };
  return (
    <input
      type="text"
      class="control-field"
      aria-label={label}
      value={typed ?? (focused ? value : (brief ?? value))}
      data-brief={brief !== undefined}
      title={value}
      placeholder={placeholder}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onFocus={(event) => {
        // At once, or selecting the text on the way in would select the brief one.
        event.currentTarget.value = value;
        event.currentTarget.select();
        setFocused(true);
      }}
      onBlur={() => {
        commit();
        setFocused(false);
      }}
      onKeyDown={({ key }) => {
        if (key === "Enter") commit();
        if (key === "Escape") setTyped(undefined);
      }}
    />
  );
}
