// A row of buttons of which exactly one is pressed.

import type { JSX } from "preact";

interface SegmentedControlProps<Value> {
  label: string;
  value: Value;
  /** `unavailable` says why an option cannot be chosen. */
  options: readonly { value: Value; label: string; unavailable?: string }[];
  onChange: (value: Value) => void;
}

export function SegmentedControl<Value extends string>({
  label,
  value,
  options,
  onChange,
}: SegmentedControlProps<Value>): JSX.Element {
  return (
    <fieldset class="pg-choice" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          aria-disabled={option.unavailable ? true : undefined}
          title={option.unavailable}
          onClick={() => option.unavailable || onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
