import { useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Why } from "../viewer/index.ts";
import type { Runner } from "../workbench/workspace/runner.ts";
import { Lazy, loadEditor, loadExtras } from "./lazy.tsx";
import type { Panel } from "./options.ts";
import { VariantChoice } from "./variant-choice.tsx";

const TABS = { why: "Why?", plan: "Plan", log: "Log", editor: "Code" } as const;
type Tab = keyof typeof TABS;

interface DrawerProps {
  runner: Runner;
  panels: readonly Panel[];
  /** Shown at the far end of the bar. */
  children: ComponentChildren;
}

/** The bar under the lanes, and the one panel that it has opened. None is open at first, to keep an embed small. */
export function Drawer({ runner, panels, children }: DrawerProps): JSX.Element | null {
  const { viewer, workspace } = runner;
  const tabs = (Object.keys(TABS) as Tab[]).filter((tab) => panels.includes(tab));
  const chosen = useSignal<Tab | null>(null);
  const open = tabs.find((tab) => tab === chosen.value);
  useSignalEffect(() => {
    if (viewer.selection.value) chosen.value = chosen.peek() ?? "why";
  });
  useLayoutEffect(
    () =>
      workspace.subscribe(({ kind }) => {
        if (kind === "revealed" && panels.includes("editor")) chosen.value = "editor";
      }),
    [workspace, panels],
  );
  if (tabs.length === 0 && !children) return null;

  return (
    <>
      <div class="embed-bar">
        {tabs.map((tab) => (
          <button
            key={tab}
            type="button"
            aria-expanded={tab === open}
            onClick={() => {
              chosen.value = tab === open ? null : tab;
            }}
          >
            {TABS[tab]}
          </button>
        ))}
        {open && open !== "editor" && <VariantChoice viewer={viewer} />}
        {children}
      </div>
      {open && (
        <div key={open} class="embed-drawer" data-panel={open} tabIndex={open === "why" ? 0 : undefined}>
          {open === "why" && <Why viewer={viewer} />}
          {open === "plan" && <Lazy load={loadExtras}>{({ PlanPanel }) => <PlanPanel runner={runner} />}</Lazy>}
          {open === "log" && <Lazy load={loadExtras}>{({ LogPanel }) => <LogPanel runner={runner} />}</Lazy>}
          {open === "editor" && <Lazy load={loadEditor}>{({ EditorPane }) => <EditorPane runner={runner} />}</Lazy>}
        </div>
      )}
    </>
  );
}
