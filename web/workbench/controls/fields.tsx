// The text field for a setting or a variable.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { undoCommandOf } from "../workspace/undo-keys";

interface TextFieldProps {
  label: string;
  value: string;
  /** A short form of a long value, which is shown while the field does not have the focus. */
  brief?: string;
  placeholder?: string;
  /** Resolves to false if the text was refused. */
  onCommit: (text: string) => Promise<boolean>;
}

/** Text in a field that has not taken effect, because it has not been entered yet or because it was refused. */
interface Typed {
  text: string;
  /** The value that applied when the text was refused. */
  refusedOver?: string;
}

/**
 * A field whose text takes effect when the user presses Enter or leaves it. Refused text stays in the field, marked, so
 * that it can be corrected. Escape or Undo discards text that has not taken effect. If there is none, Undo applies to
 * the whole scenario as usual.
 */
export function TextField({ label, value, brief, placeholder, onCommit }: TextFieldProps): JSX.Element {
  const [lastTyped, setTyped] = useState<Typed>();
  const [focused, setFocused] = useState(false);
  /** What Undo took out of the field, for Redo to put back. */
  const discarded = useRef<Typed>(undefined);

  // Refused text gives way once the value is changed by other means, such as the slider beside the field.
  const isRefused = lastTyped?.refusedOver === value;
  const typed = isRefused || lastTyped?.refusedOver === undefined ? lastTyped : undefined;

  const commit = async (): Promise<void> => {
    discarded.current = undefined;
    if (!typed) return;
    setTyped(undefined);
    const text = typed.text.trim();
    if (text !== value && !(await onCommit(text))) setTyped((newer) => newer ?? { text, refusedOver: value });
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    // Enter and Escape also end the composition of a character, which is not yet the end of typing.
    if (event.isComposing) return;

    if (event.key === "Enter") void commit();
    if (event.key === "Escape") setTyped(undefined);

    const command = undoCommandOf(event);
    if (command === "undo" && typed) {
      discarded.current = typed;
      setTyped(undefined);
      event.preventDefault();
    } else if (command === "redo" && (typed || discarded.current)) {
      setTyped(typed ?? discarded.current);
      event.preventDefault();
    } else if (command) {
      discarded.current = undefined;
    }
  };

  return (
    <input
      type="text"
      class="control-field"
      aria-label={label}
      aria-invalid={isRefused}
      value={typed?.text ?? (focused ? value : (brief ?? value))}
      data-brief={brief !== undefined}
      data-undoable
      data-unentered={typed !== undefined}
      title={isRefused ? `This text is not valid here. The value is still: ${value || placeholder}` : value}
      placeholder={placeholder}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onInput={(event) => setTyped({ text: event.currentTarget.value })}
      onFocus={(event) => {
        // The full value is put in directly, because rendering would come too late and the short form would be
        // selected.
        event.currentTarget.value = typed?.text ?? value;
        event.currentTarget.select();
        setFocused(true);
      }}
      onBlur={() => {
        if (!isRefused) void commit();
        setFocused(false);
      }}
      onKeyDown={onKeyDown}
    />
  );
}
