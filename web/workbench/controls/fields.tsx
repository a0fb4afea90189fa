import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { undoCommandOf } from "../workspace/undo-keys";

interface TextFieldProps {
  label: string;
  value: string;
  /** Stands for a long value until the field has the focus. */
  brief?: string;
  placeholder?: string;
  /** Resolves to false if the text was refused. */
  onCommit: (text: string) => Promise<boolean>;
}

/** Text in a field that is not in force: it has not been entered yet, or it was refused. */
interface Typed {
  text: string;
  /** The value that was in force when the text was refused. */
  refusedOver?: string;
}

/**
 * A field that takes effect on Enter or on leaving it. Refused text stays in the field, marked, to be corrected.
 * Escape or Undo gives up text that is not in force. Otherwise Undo is that of the whole scenario.
 */
export function TextField({ label, value, brief, placeholder, onCommit }: TextFieldProps): JSX.Element {
  const [held, setTyped] = useState<Typed>();
  const [focused, setFocused] = useState(false);
  /** What Undo took out of the field, for Redo to put back. */
  const givenUp = useRef<Typed>(undefined);

  // Refused text gives way once the value is changed by other means, such as the slider beside the field.
  const refused = held?.refusedOver === value;
  const typed = refused || held?.refusedOver === undefined ? held : undefined;

  const commit = async (): Promise<void> => {
    givenUp.current = undefined;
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
      givenUp.current = typed;
      setTyped(undefined);
      event.preventDefault();
    } else if (command === "redo" && (typed || givenUp.current)) {
      setTyped(typed ?? givenUp.current);
      event.preventDefault();
    } else if (command) {
      givenUp.current = undefined;
    }
  };

  return (
    <input
      type="text"
      class="control-field"
      aria-label={label}
      aria-invalid={refused}
      value={typed?.text ?? (focused ? value : (brief ?? value))}
      data-brief={brief !== undefined}
      data-undoable
      data-unentered={typed !== undefined}
      title={refused ? `This was refused. In force: ${value || placeholder}` : value}
      placeholder={placeholder}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onInput={(event) => setTyped({ text: event.currentTarget.value })}
      onFocus={(event) => {
        // At once, or selecting the text on the way in would select the brief one.
        event.currentTarget.value = typed?.text ?? value;
        event.currentTarget.select();
        setFocused(true);
      }}
      onBlur={() => {
        if (!refused) void commit();
        setFocused(false);
      }}
      onKeyDown={onKeyDown}
    />
  );
}
