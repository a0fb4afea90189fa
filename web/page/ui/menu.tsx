import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icon";
import { nextIndex } from "./roving";

export interface MenuItem {
  label: string;
  detail?: string;
  /** Draws a line above the item. */
  startsGroup?: boolean;
  onChoose: () => void;
}

interface MenuProps {
  label: string;
  items: readonly MenuItem[];
  /** Which of the button's edges the list lines up with. */
  align?: "start" | "end";
}

export function Menu({ label, items, align = "start" }: MenuProps): JSX.Element {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const entries = (): HTMLElement[] => [...(list.current?.querySelectorAll("button") ?? [])];
  useLayoutEffect(() => entries()[0]?.focus(), [open]);

  const close = (): void => {
    button.current?.focus();
    setOpen(false);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const all = entries();
    const next = nextIndex(event.key, all.indexOf(event.target as HTMLElement), all.length, "vertical");
    if (event.key === "Escape") close();
    else if (next !== undefined) all[next]?.focus();
    else return;
    event.preventDefault();
  };
  const onFocusOut = ({ relatedTarget }: FocusEvent): void => {
    if (!list.current?.contains(relatedTarget as Node | null)) setOpen(false);
  };
  // Without this, pressing the button or an item would first close the list by taking its focus.
  const keepFocus = (event: Event): void => event.preventDefault();

  return (
    <div class="ui-menu">
      <button
        ref={button}
        type="button"
        class="ui-quiet-button"
        aria-haspopup="menu"
        aria-expanded={open}
        onMouseDown={keepFocus}
        onClick={() => (open ? close() : setOpen(true))}
        onKeyDown={(event) => event.key === "ArrowDown" && setOpen(true)}
      >
        {label}
        <Icon name="chevron" />
      </button>
      {open && (
        <div
          ref={list}
          class="ui-menu-list"
          data-align={align}
          role="menu"
          aria-label={label}
          onKeyDown={onKeyDown}
          onFocusOut={onFocusOut}
          onMouseDown={keepFocus}
        >
          {items.map(({ label, detail, startsGroup, onChoose }, index) => (
            <button
              key={label}
              type="button"
              role="menuitem"
              tabIndex={index === 0 ? 0 : -1}
              class={startsGroup ? "ui-starts-group" : undefined}
              onClick={() => {
                close();
                onChoose();
              }}
            >
              {label}
              {detail && <small>{detail}</small>}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
