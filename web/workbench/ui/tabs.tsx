// A row of tabs, and the panel of the current one.

import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import { nextIndex } from "./roving";

export interface Tab {
  id: string;
  label: string;
  /** Called only while the tab is the current one. */
  render: () => ComponentChildren;
}

interface TabsProps {
  label: string;
  tabs: readonly Tab[];
  current: Signal<string>;
  /** Shown at the far end of the bar. */
  aside?: ComponentChildren;
  /** Called also when the current tab is chosen again. */
  onChoose?: () => void;
}

export function Tabs({ label, tabs, current, aside, onChoose }: TabsProps): JSX.Element {
  const prefix = useId();
  const index = Math.max(
    0,
    tabs.findIndex(({ id }) => id === current.value),
  );

  const shown = tabs[index];

  const choose = ({ id }: Tab): void => {
    current.value = id;
    onChoose?.();
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const next = nextIndex(event.key, index, tabs.length, "horizontal");
    if (next === undefined) return;
    event.preventDefault();
    choose(tabs[next]);
    ((event.currentTarget as HTMLElement).children[next] as HTMLElement).focus();
  };

  return (
    <div class="ui-tabs">
      <div class="ui-bar">
        <div class="ui-tab-list" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
          {tabs.map((tab) => (
            <button
              key={tab.id}
              id={`${prefix}-${tab.id}`}
              type="button"
              class="ui-tab"
              role="tab"
              aria-selected={tab === shown}
              aria-controls={prefix}
              tabIndex={tab === shown ? 0 : -1}
              onClick={() => choose(tab)}
            >
              {tab.label}
            </button>
          ))}
        </div>
        {aside}
      </div>
      <div
        key={shown?.id}
        id={prefix}
        class="ui-tab-panel"
        role="tabpanel"
        aria-labelledby={`${prefix}-${shown?.id}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
      >
        {shown?.render()}
      </div>
    </div>
  );
}
