// The layout of the whole page.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { SettingsPane } from "../../workbench/controls/settings-pane";
import { EditorPane } from "../../workbench/editor/editor-pane";
import { ProviderDownload } from "../../workbench/ui/download";
import { Splitter } from "../../workbench/ui/splitter";
import { listenForUndo } from "../../workbench/workspace/undo-keys";
import { DropZone } from "../files/drop-zone";
import { Guide, isGuided } from "../lessons/guide";
import { askForPersistentStorage } from "../session/lasting-storage";
import type { OpenScenario, Page } from "../session/page";
import { PastedOverExampleNote } from "./fresh-start";
import { Header } from "./header";
import { Notices } from "./notices";
import { Results } from "./results";

export function App({ page }: { page: Page }): JSX.Element {
  const opened = page.opened.value;
  const isVeiled = page.resultsHidden.value;
  const hasGuide = opened !== null && isGuided(opened);
  return (
    <>
      <Header page={page} />
      <Notices page={page} />
      <main class="page-body">
        {hasGuide && <Guide key={opened.key} page={page} opened={opened} />}
        <div
          key="main"
          class="page-main"
          data-source-hidden={page.sourceHidden.value}
          data-details={!page.detailsCollapsed.value}
          data-veiled={isVeiled}
        >
          {opened ? (
            <>
              <Results key={`results ${opened.key}`} page={page} opened={opened} />
              {isVeiled && <p class="page-veil">The run is hidden until you have made your prediction.</p>}
              <Splitter key={hasGuide} label="Width of the editor" pane="left" initial={hasGuide ? 34 : 29} />
              <SourcePane key={`source ${opened.key}`} page={page} opened={opened} />
              <DocumentTitle opened={opened} />
            </>
          ) : (
            <p class="page-nothing">Opening the link…</p>
          )}
        </div>
      </main>
      {page.dialog.value}
      <DropZone page={page} />
      <ProviderDownload />
    </>
  );
}

function SourcePane({ page, opened }: { page: Page; opened: OpenScenario }): JSX.Element {
  const { runner } = opened;
  useLayoutEffect(() => listenForUndo(document, runner), [runner]);

  useEffect(() => opened.autosave.isDraft.subscribe((isDraft) => isDraft && askForPersistentStorage()), [opened]);

  // If the pane is hidden, it comes back when something points at a line or a setting, or when the files have errors.
  useEffect(() => {
    const show = (): void => {
      page.sourceHidden.value = false;
    };

    const stops = [
      runner.workspace.subscribe(({ kind }) => kind === "revealed" && show()),
      runner.wanted.subscribe((wanted) => wanted && show()),
      runner.viewer.stale.subscribe((stale) => stale && show()),
    ];

    return () => {
      for (const stop of stops) stop();
    };
  }, [page, runner]);

  return (
    <div class="page-source">
      <section class="page-editor" aria-label="Editor">
        <EditorPane runner={runner} />
        <PastedOverExampleNote page={page} opened={opened} />
      </section>
      <Splitter label="Height of the settings" pane="bottom" initial={34} />
      <SettingsPane runner={runner} />
    </div>
  );
}

function DocumentTitle({ opened }: { opened: OpenScenario }): null {
  const title = opened.autosave.name.value ?? opened.runner.run.value?.title ?? opened.title;
  useEffect(() => {
    document.title = `${title} · planground`;
  }, [title]);
  return null;
}
