// A button that opens a menu.

import { Fragment, type JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "./icon";
import { nextIndex } from "./roving";

export interface MenuItem {
  label: string;
  detail?: string;
  /** Starts a group of items under this heading. An empty heading is shown as a line. */
  heading?: string;
  onChoose: () => unknown;
}

interface MenuProps {
  label: string;
  /** The text on the button, if it differs from the label. */
  text?: string;
  icon?: IconName;
  /** Whether the items are addresses, which are shown in a monospaced font. */
  code?: boolean;
  /** Called only while the menu is open. */
  items: () => readonly MenuItem[];
  /** What the menu says if it has no items. */
  empty?: string;
}

const MARGIN = 8;

export function Menu({
  label,
  text = label,
  icon,
  code,
  items,
  empty = "There is nothing to choose.",
}: MenuProps): JSX.Element {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const entries = (): HTMLElement[] => [...(list.current?.querySelectorAll("button") ?? [])];

  useLayoutEffect(() => {
    if (!button.current || !list.current) return;
    // As a popover it is above everything, and no scrolling pane clips it.
    list.current.showPopover();
    positionList(list.current, button.current.getBoundingClientRect());
    entries()[0]?.focus({ preventScroll: true });
  }, [open]);

  const close = (): void => {
    button.current?.focus({ preventScroll: true });
    setOpen(false);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const all = entries();
    const next = nextIndex(event.key, all.indexOf(event.target as HTMLElement), all.length, "vertical");
    if (event.key === "Escape") close();
    else if (next !== undefined) all[next]?.focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  const onFocusOut = ({ relatedTarget }: FocusEvent): void => {
    if (!list.current?.contains(relatedTarget as Node | null)) setOpen(false);
  };

  // Without this, pressing the button or an item would first close the list by taking its focus.
  const keepFocus = (event: Event): void => event.preventDefault();
  const shown = open ? items() : [];

  return (
    <>
      <button
        ref={button}
        type="button"
        class={text ? "ui-quiet-button" : "ui-icon-button"}
        aria-label={label}
        title={text === label ? undefined : label}
        aria-haspopup="menu"
        aria-expanded={open}
        onMouseDown={keepFocus}
        onClick={() => (open ? close() : setOpen(true))}
        onKeyDown={(event) => event.key === "ArrowDown" && setOpen(true)}
      >
        {icon && <Icon name={icon} />}
        {text}
        {!icon && <Icon name="chevron" />}
      </button>
      {open && (
        <div
          ref={list}
          popover="manual"
          class="ui-menu-list"
          role="menu"
          aria-label={label}
          onKeyDown={onKeyDown}
          onFocusOut={onFocusOut}
          onMouseDown={keepFocus}
        >
          {(shown.length > 0 ? shown : [{ label: empty, onChoose() {} }]).map((item: MenuItem, index) => (
            <Fragment key={item.label}>
              {item.heading !== undefined && (
                <div class="ui-menu-heading" aria-hidden="true">
                  {item.heading}
                </div>
              )}
              <button
                type="button"
                role="menuitem"
                tabIndex={index === 0 ? 0 : -1}
                onClick={() => {
                  close();
                  item.onChoose();
                }}
              >
                <span class={code && shown.length > 0 ? "ui-mono" : undefined}>{item.label}</span>
                {item.detail && <small>{item.detail}</small>}
              </button>
            </Fragment>
          ))}
        </div>
      )}
    </>
  );
}

/** Puts the list under the button, or above it if it does not fit and there is more room there. */
function positionList(list: HTMLElement, button: DOMRect): void {
  const { clientWidth, clientHeight } = document.documentElement;
  const roomBelow = clientHeight - button.bottom;
  const opensUpwards = list.offsetHeight > roomBelow && button.top > roomBelow;
  list.style.maxHeight = `${(opensUpwards ? button.top : roomBelow) - 2 * MARGIN}px`;

  const left = Math.max(MARGIN, Math.min(button.left, clientWidth - list.offsetWidth - MARGIN));
  const top = opensUpwards ? button.top - list.offsetHeight - 4 : button.bottom + 4;
  list.style.left = `${left + scrollX}px`;
  list.style.top = `${top + scrollY}px`;
}
