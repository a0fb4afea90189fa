import type { ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { sharedEngine, watchDownload } from "../engine/index.ts";
import { Lanes, type Part, Transport } from "../viewer/index.ts";
import { Problem } from "../viewer/lanes/refusal.tsx";
import { Icon } from "../viewer/parts/icon.tsx";
import type { Runner } from "../workbench/workspace/runner.ts";
import { Drawer } from "./drawer.tsx";
import { Lazy, loadExtras } from "./lazy.tsx";
import type { Options } from "./options.ts";
import type { Loaded } from "./source.ts";

export type Showing =
  | { kind: "waiting" }
  | { kind: "failed"; message: string; retry: () => void }
  | { kind: "open"; runner: Runner; loaded: Loaded };

interface PlayerProps {
  showing: ReadonlySignal<Showing>;
  options: ReadonlySignal<Options>;
  site: string;
}

const PARTS: readonly Part[] = ["toolbar", "graph", "timeline", "charts", "legend"];
const MOST_PROBLEMS = 5;

/** All that an embed shows. */
export function Player({ showing: { value: showing }, options: { value: options }, site }: PlayerProps): JSX.Element {
  const { panels, controls, theme } = options;
  return (
    <div class="embed pg-theme" data-theme={theme}>
      {showing.kind === "waiting" && <Waiting />}
      {showing.kind === "failed" && <Failure {...showing} />}
      {showing.kind === "open" && (
        <>
          <Result runner={showing.runner} options={options} />
          <Drawer runner={showing.runner} panels={panels}>
            {controls.includes("open") && <OpenLink {...showing} site={webAddress(options.playground) ?? site} />}
          </Drawer>
        </>
      )}
    </div>
  );
}

function Result({ runner, options: { panels, controls } }: { runner: Runner; options: Options }): JSX.Element {
  const { viewer } = runner;
  const failure = runner.failure.value;
  if (failure) return <Failure message={failure} retry={() => runner.retry()} />;
  if (!runner.run.value) return viewer.stale.value ? <Errors runner={runner} /> : <Waiting />;
  const shown: readonly string[] = [...panels, ...controls];
  const sliders = (_: unknown, lane: number): JSX.Element => (
    <Lazy load={loadExtras}>{({ LaneControls }) => <LaneControls runner={runner} lane={lane} />}</Lazy>
  );
  return (
    <>
      <div class="embed-lanes">
        <Lanes
          viewer={viewer}
          parts={PARTS.filter((part) => shown.includes(part))}
          laneControls={controls.includes("sliders") ? sliders : undefined}
        />
      </div>
      {controls.includes("transport") && <Transport viewer={viewer} />}
    </>
  );
}

function Waiting(): JSX.Element {
  const [bytes, setBytes] = useState<number>();
  useEffect(() => watchDownload(setBytes), []);

  // A server that compresses the engine does not say how large it is unpacked, so the bar has no end to fill up to.
  return (
    <p class="embed-waiting" aria-busy="true">
      {bytes === undefined ? "Planning…" : `Loading the planner… ${(bytes / 1e6).toFixed(1)} MB`}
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
      {errors.slice(0, MOST_PROBLEMS).map((diagnostic, at) => (
        <Problem key={at} viewer={runner.viewer} diagnostic={diagnostic} />
      ))}
      {errors.length > MOST_PROBLEMS && <p>And {errors.length - MOST_PROBLEMS} more.</p>}
    </div>
  );
}

/** Leads to the scenario as it is now, a reader's changes included. */
function OpenLink({ runner, loaded, site }: { runner: Runner; loaded: Loaded; site: string }): JSX.Element | null {
  const files = runner.workspace.files.value;
  const [fragment, setFragment] = useState<string>();
  useEffect(() => {
    if (files === loaded.files && loaded.fragment) return setFragment(loaded.fragment);
    let outdated = false;
    const show = (encoded?: string): void => void (outdated || setFragment(encoded));
    sharedEngine()
      .encodeLink(Object.fromEntries(files))
      .then(show, () => show());
    return () => {
      outdated = true;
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

function webAddress(text: string | null): string | undefined {
  const address = text && URL.canParse(text, document.baseURI) ? new URL(text, document.baseURI) : undefined;
  return address && /^https?:$/.test(address.protocol) ? address.href : undefined;
}
