// The bar under an embed's lanes, and the panel that it opens: Why?, the diff, the plan, the log or the editor.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Why } from "../viewer/index.ts";
import { Aftermath } from "../workbench/story/aftermath.tsx";
import { hasChapters } from "../workbench/story/chapters.ts";
import type { Runner } from "../workbench/workspace/runner.ts";
import { Lazy, loadEditor, loadExtras } from "./lazy.tsx";
import type { Panel } from "./options.ts";
import { VariantChoice } from "./variant-choice.tsx";

const TABS = { why: "Why?", diff: "Diff", plan: "Plan", log: "Log", editor: "Code" } as const;
type Tab = keyof typeof TABS;

interface DrawerProps {
  runner: Runner;
  panels: readonly Panel[];
  /** Shown at the far end of the bar. */
  children: ComponentChildren;
}

/** No panel is open at first, to keep the embed small. */
export function Drawer({ runner, panels, children }: DrawerProps): JSX.Element | null {
  const { viewer, workspace } = runner;
  const isStory = viewer.run.value !== null && hasChapters(viewer.run.value);
  const tabs = (Object.keys(TABS) as Tab[]).filter((tab) => panels.includes(tab) && (tab !== "diff" || isStory));
  const chosen = useSignal<Tab | null>(null);
  const openTab = tabs.find((tab) => tab === chosen.value);

  // Selecting something opens Why?, unless another panel is open already.
  useSignalEffect(() => {
    if (viewer.selection.value) chosen.value = chosen.peek() ?? "why";
  });

  // Following a link to a line of source opens the editor.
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
            aria-expanded={tab === openTab}
            onClick={() => {
              chosen.value = tab === openTab ? null : tab;
            }}
          >
            {TABS[tab]}
          </button>
        ))}
        {openTab && openTab !== "editor" && <VariantChoice viewer={viewer} />}
        {children}
      </div>
      {openTab && (
        <div key={openTab} class="embed-drawer" data-panel={openTab} tabIndex={openTab === "why" ? 0 : undefined}>
          {openTab === "diff" && <Lazy load={loadExtras}>{({ DiffPanel }) => <DiffPanel runner={runner} />}</Lazy>}
          {openTab === "why" && (
            <Why viewer={viewer}>
              <Aftermath runner={runner} />
            </Why>
          )}
          {openTab === "plan" && <Lazy load={loadExtras}>{({ PlanPanel }) => <PlanPanel runner={runner} />}</Lazy>}
          {openTab === "log" && <Lazy load={loadExtras}>{({ LogPanel }) => <LogPanel runner={runner} />}</Lazy>}
          {openTab === "editor" && <Lazy load={loadEditor}>{({ EditorPane }) => <EditorPane runner={runner} />}</Lazy>}
        </div>
      )}
    </>
  );
}
