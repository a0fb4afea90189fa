// Everything that an embed shows: its progress while loading, its errors, or the lanes with their controls.

import { type ReadonlySignal, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { sharedEngine } from "../engine/index.ts";
import { Lanes, type Part, Transport } from "../viewer/index.ts";
import { Problem } from "../viewer/lanes/refusal.tsx";
import { PlaygroundAddress } from "../viewer/parts/docs-link.tsx";
import { Icon } from "../viewer/parts/icon.tsx";
import { ChapterTrack } from "../workbench/story/chapter-track.tsx";
import { hasChapters, isFrozen } from "../workbench/story/chapters.ts";
import { describeDownload, useDownload } from "../workbench/ui/download.tsx";
import type { Runner } from "../workbench/workspace/runner.ts";
import { Drawer } from "./drawer.tsx";
import { GuessedFolder } from "./guessed-folder.tsx";
import { LaneIndex } from "./lane-index.tsx";
import { Lazy, loadExtras, loadLesson } from "./lazy.tsx";
import type { Options } from "./options.ts";
import type { LoadedScenario } from "./source.ts";

export type PlayerState =
  | { kind: "waiting" }
  | { kind: "failed"; message: string; retry: () => void }
  | { kind: "open"; runner: Runner; loaded: LoadedScenario };

interface PlayerProps {
  state: ReadonlySignal<PlayerState>;
  options: ReadonlySignal<Options>;
  site: string;
}

const PARTS: readonly Part[] = ["toolbar", "graph", "timeline", "charts", "legend"];
const MAX_PROBLEMS = 5;

export function Player({ state: { value: state }, options: { value: options }, site }: PlayerProps): JSX.Element {
  const { panels, controls, theme } = options;
  const playground = webAddress(options.playground) ?? site;
  return (
    <div class="embed pg-theme" data-theme={theme}>
      {state.kind === "waiting" && <Loading />}
      {state.kind === "failed" && <Failure {...state} />}
      {state.kind === "open" && (
        <PlaygroundAddress.Provider value={controls.includes("open") ? playground : null}>
          <LessonAndRun runner={state.runner} options={options} />
          {state.loaded.isGuessed && (
            <GuessedFolder paths={[...state.loaded.files.keys()].sort()} hasErrors={state.runner.viewer.stale.value} />
          )}
          <Drawer runner={state.runner} panels={panels}>
            {controls.includes("open") && <OpenLink {...state} site={playground} />}
          </Drawer>
        </PlaygroundAddress.Provider>
      )}
    </div>
  );
}

function LessonAndRun({ runner, options }: { runner: Runner; options: Options }): JSX.Element {
  const { open, hasText, asksFirst } = runner.lesson;
  const lesson = options.panels.includes("lesson") && hasText.value ? open.value : null;
  // The run must not show while the lesson's panel is still being downloaded.
  const hidesRuns = useMemo(() => signal(true), [runner]);

  return (
    <>
      {lesson && (
        <Lazy load={loadLesson}>
          {({ EmbeddedLesson }) => <EmbeddedLesson runner={runner} lesson={lesson} hidesRuns={hidesRuns} />}
        </Lazy>
      )}
      {!(lesson && asksFirst.value && hidesRuns.value) && <RunView runner={runner} options={options} />}
    </>
  );
}

function RunView({ runner, options: { panels, controls } }: { runner: Runner; options: Options }): JSX.Element {
  const { viewer } = runner;
  const failure = runner.failure.value;
  if (failure) return <Failure message={failure} retry={() => runner.retry()} />;
  const run = runner.run.value;
  if (!run) return viewer.stale.value ? <Errors runner={runner} /> : <Loading />;

  const shown: readonly string[] = [...panels, ...controls];

  const sliders = (_: unknown, lane: number): JSX.Element => (
    <Lazy load={loadExtras}>{({ LaneControls }) => <LaneControls runner={runner} lane={lane} />}</Lazy>
  );

  return (
    <>
      {hasChapters(run) && (
        <div class="story-bar">
          <ChapterTrack runner={runner} run={run} />
        </div>
      )}
      <LaneIndex viewer={viewer} />
      <div class="embed-lanes">
        <Lanes
          viewer={viewer}
          parts={PARTS.filter((part) => shown.includes(part))}
          laneControls={controls.includes("sliders") && !isFrozen(run) ? sliders : undefined}
        />
      </div>
      {controls.includes("transport") && <Transport viewer={viewer} />}
    </>
  );
}

function Loading(): JSX.Element {
  const download = useDownload();

  // A server that compresses the engine does not say how large it is unpacked, so the bar cannot show a percentage.
  return (
    <p class="embed-waiting" aria-busy="true">
      {download ? describeDownload(download) : "Planning…"}
      <progress aria-label="Loading" />
    </p>
  );
}

function Failure({ message, retry }: { message: string; retry: () => void }): JSX.Element {
  return (
    <div class="embed-failure pg-problem" role="alert">
      <strong>This scenario could not be shown</strong>
      <p>{message}</p>
      <button type="button" class="pg-button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}

function Errors({ runner }: { runner: Runner }): JSX.Element {
  const errors = runner.findings.value.diagnostics.filter(({ severity }) => severity === "error");
  return (
    <div class="embed-failure" role="alert">
      {errors.slice(0, MAX_PROBLEMS).map((diagnostic, at) => (
        <Problem key={at} viewer={runner.viewer} diagnostic={diagnostic} />
      ))}
      {errors.length > MAX_PROBLEMS && <p>And {errors.length - MAX_PROBLEMS} more.</p>}
    </div>
  );
}

/** A link that opens the scenario in the playground as it is now, with any changes that the reader has made. */
function OpenLink({
  runner,
  loaded,
  site,
}: {
  runner: Runner;
  loaded: LoadedScenario;
  site: string;
}): JSX.Element | null {
  const files = runner.workspace.files.value;
  const [fragment, setFragment] = useState<string>();
  useEffect(() => {
    if (files === loaded.files && loaded.fragment) return setFragment(loaded.fragment);

    let isOutdated = false;

    const show = (encoded?: string): void => {
      if (!isOutdated) setFragment(encoded);
    };

    sharedEngine()
      .encodeLink(Object.fromEntries(files))
      .then(show, () => show());

    return () => {
      isOutdated = true;
    };
  }, [files, loaded]);
  if (!fragment) return null;

  return (
    <a class="embed-open" href={`${site.replace(/#.*/, "")}#${fragment}`} target="_blank" rel="noopener">
      Open in the playground
      <Icon name="open" />
    </a>
  );
}

/** Resolves the `playground` attribute. Only http and https are accepted, so that it cannot run a script. */
function webAddress(text: string | null): string | undefined {
  const address = text && URL.canParse(text, document.baseURI) ? new URL(text, document.baseURI) : undefined;
  return address && /^https?:$/.test(address.protocol) ? address.href : undefined;
}
