// The part of the page that shows the results: the title, the lanes, the playback controls and the details beside them.

import { untracked, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Progress } from "../../engine";
import { Lanes, Transport } from "../../viewer";
import { LaneControls } from "../../workbench/controls/lane-controls";
import { AddVariant, VariantMenu } from "../../workbench/controls/variant-actions";
import { VariantPicker } from "../../workbench/controls/variant-picker";
import { isFrozen } from "../../workbench/story/chapters";
import { StoryBar } from "../../workbench/story/story-bar";
import { IconButton } from "../../workbench/ui/icon";
import { Splitter } from "../../workbench/ui/splitter";
import { Tabs } from "../../workbench/ui/tabs";
import { useMediaQuery } from "../../workbench/ui/use-media-query";
import type { Runner } from "../../workbench/workspace/runner";
import type { PanelProps } from "../extension";
import { lackingInputs, MissingInputs } from "../files/missing-inputs";
import { isGuided } from "../lessons/guide";
import type { OpenScenario, Page } from "../session/page";
import { DraftStatus } from "./draft-status";

const PHASES: Record<Progress["phase"], string> = {
  planning: "Planning",
  ordering: "Ordering the operations of",
  simulating: "Simulating",
  drawing: "Drawing",
};

export function Results({ page, opened }: { page: Page; opened: OpenScenario }): JSX.Element {
  const { runner } = opened;
  const isCollapsed = page.detailsCollapsed.value;

  // A hidden panel would still question the engine after every run. Only a wide window can hide it.
  const isHidden = useMediaQuery("(width >= 900px)") && isCollapsed;
  const tabs = page.extensions.tabs.map(({ id, label, Panel }) => ({
    id,
    label,
    render: () => !isHidden && <Panel page={page} runner={runner} />,
  }));

  const isRoomy = page.extensions.tabs.some(({ id, roomy }) => roomy && id === page.resultTab.value);

  const setCollapsed = (value: boolean): void => {
    page.detailsCollapsed.value = value;
  };

  const isPresenting = useSignal(false);
  useFlag(document.body, "data-presenting", isPresenting.value);
  useFlag(document.documentElement, "data-selecting", runner.viewer.selection.value !== null);

  // The details come and go with the selection, unless the user opened them. The editor's cursor selects too, but
  // someone who is typing has not asked for them.
  const openedBySelection = useRef(false);
  useSignalEffect(() => {
    const hasSelection = runner.viewer.selection.value !== null;
    const isTyping = document.activeElement?.closest(".page-editor");
    if (hasSelection && !isTyping && page.detailsCollapsed.peek()) {
      openedBySelection.current = true;
      setCollapsed(false);
    } else if (!hasSelection && openedBySelection.current) {
      openedBySelection.current = false;
      setCollapsed(true);
    }
  });
  const choose = (collapsed: boolean): void => {
    openedBySelection.current = false;
    setCollapsed(collapsed);
  };

  // In a lesson the details lie over the settings, so they make way when something points at a setting.
  useSignalEffect(() => {
    if (runner.wanted.value && untracked(() => isGuided(opened))) choose(true);
  });

  const explainFailure = (): void => {
    runner.viewer.selection.value = null;
    page.resultTab.value = "why";
    choose(false);
    document.querySelector(".page-details")?.scrollIntoView({ block: "nearest" });
  };

  const aside = (
    <>
      {!isCollapsed && <VariantPicker viewer={runner.viewer} label="Variant whose details are shown" />}
      <IconButton
        icon={isCollapsed ? "details" : "close"}
        label={isCollapsed ? "Show the details" : "Hide the details"}
        onClick={() => choose(!isCollapsed)}
      />
    </>
  );

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls in it
    <div
      class="page-results"
      onKeyDown={({ key, defaultPrevented }) => {
        if (key === "Escape" && !defaultPrevented) isPresenting.value = false;
      }}
      data-folded={isCollapsed}
      data-roomy={isRoomy}
      inert={page.resultsHidden.value}
    >
      <section class="page-stage" aria-label="Runs">
        <Caption page={page} opened={opened} />
        <StoryBar
          runner={runner}
          loop={!runner.lesson.hasText.value || runner.lesson.isWriting.value}
          onExplainFailure={explainFailure}
        />
        <LanesArea page={page} runner={runner} />
        <div class="page-transport">
          <Transport viewer={runner.viewer}>
            <IconButton
              icon={isPresenting.value ? "close" : "present"}
              label={isPresenting.value ? "Stop presenting" : "Present in the whole window"}
              onClick={() => {
                isPresenting.value = !isPresenting.value;
              }}
            />
          </Transport>
        </div>
      </section>
      <Splitter label="Width of the details" pane="right" initial={38} />
      <section class="page-details" aria-label="Details">
        <Tabs label="Details" tabs={tabs} current={page.resultTab} aside={aside} onChoose={() => choose(false)} />
      </section>
    </div>
  );
}

/** Keeps an attribute on an element outside the component for as long as `isSet` holds. */
function useFlag(element: Element, attribute: string, isSet: boolean): void {
  useLayoutEffect(() => {
    element.toggleAttribute(attribute, isSet);
    return () => element.removeAttribute(attribute);
  }, [isSet]);
}

function Caption({ page, opened }: { page: Page; opened: OpenScenario }): JSX.Element {
  const { runner, autosave, source, title } = opened;
  const progress = runner.progress.value;
  const isDraft = autosave.isDraft.value;
  return (
    <div class="page-caption">
      <IconButton
        icon="sidebar"
        label={page.sourceHidden.value ? "Show the editor" : "Hide the editor"}
        onClick={() => {
          page.sourceHidden.value = !page.sourceHidden.value;
        }}
      />
      {!isGuided(opened) && <h2>{autosave.name.value ?? runner.run.value?.title ?? title}</h2>}
      {/* An example's summary may be untrue of a changed one. */}
      <p class="ui-grow ui-muted" title={source?.entry.summary}>
        {!isDraft && source?.entry.summary}
      </p>
      <span class="page-progress" role="status">
        {progress && `${PHASES[progress.phase]} ${progress.variant}…`}
      </span>
      <DraftStatus page={page} autosave={autosave} />
    </div>
  );
}

function LanesArea({ page, runner }: PanelProps): JSX.Element {
  const lacking = lackingInputs(runner);
  const run = runner.run.value;
  return (
    <div class="page-lanes" aria-busy={!runner.settled.value}>
      {lacking ? (
        <MissingInputs page={page} runner={runner} inputs={lacking} />
      ) : run && (run.picture.boxes.length > 0 || run.lanes.some(({ status }) => status === "refused")) ? (
        <Lanes
          viewer={runner.viewer}
          laneActions={({ name }) => <VariantMenu runner={runner} name={name} />}
          laneControls={isFrozen(run) ? undefined : (_, lane) => <LaneControls runner={runner} lane={lane} />}
          toolbarEnd={<AddVariant runner={runner} />}
        />
      ) : (
        <EmptyState runner={runner} />
      )}
    </div>
  );
}

function EmptyState({ runner }: { runner: Runner }): JSX.Element {
  const message = (heading: string, text?: string): JSX.Element => (
    <div class="page-nothing">
      <strong>{heading}</strong>
      {text && <p>{text}</p>}
    </div>
  );
  if (runner.failure.value) return message("This scenario could not be run");
  if (runner.viewer.stale.value) {
    return message("Nothing to run yet", "The errors under the editor say what to change.");
  }
  if (!runner.run.value) return message("Planning…");

  return message(
    "No resources yet",
    "Paste a Terraform configuration into the editor, or drop its folder here. Any provider works, and nothing leaves this browser.",
  );
}
