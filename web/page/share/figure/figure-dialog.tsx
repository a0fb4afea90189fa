// The dialog that exports a run as a figure that moves: an animated SVG, a GIF or a video. It is loaded when it opens.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Run } from "../../../engine";
import { DEFAULT_VIEWS } from "../../../viewer/figure/options";
import { PALETTES } from "../../../viewer/figure/themes";
import { formatCount, formatDuration } from "../../../viewer/format";
import { hasChapters } from "../../../workbench/story/chapters";
import { Dialog } from "../../../workbench/ui/dialog";
import { Icon } from "../../../workbench/ui/icon";
import { Note } from "../../../workbench/ui/note";
import { messageOf } from "../../../workbench/workspace/runner";
import type { PanelProps } from "../../extension";
import { download } from "../download";
import { type Choices, FigureChoices, type Format, optionsOf, themeOf } from "./choices";
import type { Film } from "./film";
import { pacer } from "./pace";
import { type Preview, usePreview } from "./use-preview";
import { useStory } from "./use-story";
import "./figure.css";

interface FigureDialogProps extends PanelProps {
  /** The run as it was when the dialog opened. */
  run: Run;
  format: Format;
}

export function FigureDialog({ page, runner, run, format }: FigureDialogProps): JSX.Element {
  // Files that have errors are not the ones that the run came from, so only the apply on screen is to be had then.
  const [storyFiles] = useState(() =>
    hasChapters(run) && !runner.viewer.stale.peek() ? runner.findings.peek().files : null,
  );
  const story = useStory(page.engine, storyFiles);
  const [areCaptionsTrue] = useState(() => runner.viewer.captions.fitFiles.peek() && !runner.viewer.stale.peek());

  const [choices, setChoices] = useState<Choices>(() => {
    const graph = runner.viewer.graph.showsOperations.peek() ? "operations" : "graph";
    const views = DEFAULT_VIEWS.map((view) => (view === "graph" ? graph : view));
    const variants = run.lanes.map(({ name }) => name);
    const apply = storyFiles ? "all" : run.story.position;
    const captions = areCaptionsTrue && runner.viewer.captions.isOn.peek();
    return { format, theme: "auto", size: "readme", speed: "auto", apply, variants, views, captions };
  });
  const { apply } = choices;
  const applies = storyFiles ? story.runs : [run];
  const runs = applies?.filter((each) => apply === "all" || each.story.position === apply);
  const theme = themeOf(choices, pageTheme());
  const { preview, error = story.error, isCurrent } = usePreview(runs, optionsOf(choices), theme);

  const [progress, setProgress] = useState<number | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const encoding = useRef<AbortController | null>(null);
  useEffect(() => () => encoding.current?.abort(), []);

  const save = async ({ figure, svg }: Preview): Promise<void> => {
    if (choices.format === "svg") return download(page, ".svg", svg);

    encoding.current = new AbortController();
    const { signal } = encoding.current;
    const pace = pacer(signal);
    const report = (share: number): Promise<void> => {
      setProgress(Math.floor(100 * share));
      return pace();
    };

    setFailure(null);
    setProgress(0);
    try {
      const blob = await encode(
        { figure, palette: PALETTES[theme === "dark" ? "dark" : "light"], report },
        choices.format,
      );
      if (!signal.aborted) download(page, `.${choices.format}`, blob);
    } catch (problem) {
      if (!signal.aborted) setFailure(messageOf(problem));
    }
    setProgress(null);
  };

  const choose = (change: Partial<Choices>): void => {
    setFailure(null);
    setChoices((earlier) => ({ ...earlier, ...change }));
  };
  const isEncoding = progress !== null;
  const ready = isCurrent ? preview : undefined;

  return (
    <Dialog title="Figure that moves" help="figures" holdsInput onClose={page.closeDialog}>
      <div class="figure-dialog">
        <div class="figure-preview" aria-busy={!isCurrent}>
          {preview && <img src={preview.url} alt={`Preview. ${preview.figure.description}`} />}
          <div role="alert">{error && <Note tone="error">{error}</Note>}</div>
        </div>
        <FigureChoices
          run={run}
          runs={runs ?? []}
          offersApplies={storyFiles !== null}
          offersCaptions={areCaptionsTrue && (runs ?? []).some(({ captions }) => captions.length > 0)}
          choices={choices}
          theme={theme}
          disabled={isEncoding}
          onChange={choose}
        />
        <div class="ui-row figure-actions">
          {isEncoding ? (
            <progress class="ui-grow" aria-label="Encoding" max={100} value={progress} />
          ) : (
            <span class={`ui-grow ${failure ? "ui-bad" : "ui-muted"}`} role="status">
              {failure ?? (ready ? summaryOf(ready, choices.format) : isCurrent ? "" : "Drawing…")}
            </span>
          )}
          <button
            type="button"
            class={isEncoding ? "pg-button" : "pg-button pg-primary"}
            disabled={!ready}
            onClick={() => (isEncoding ? encoding.current?.abort() : ready && save(ready))}
          >
            {!isEncoding && <Icon name="download" />}
            {isEncoding ? "Cancel" : "Download"}
          </button>
        </div>
      </div>
    </Dialog>
  );
}

async function encode(film: Film, format: Exclude<Format, "svg">): Promise<Blob> {
  if (format === "gif") return (await import("./gif")).encodeGif(film);
  return (await import("./video")).encodeVideo(film, format);
}

function summaryOf({ figure, svg }: Preview, format: Format): string {
  const facts = `${figure.width} × ${figure.height}, ${formatDuration(figure.playback.loopMs)} with its pauses`;
  if (format !== "svg") return `${facts}.`;
  return `${facts}, ${formatCount(Math.ceil(svg.size / 1000))} kB. It plays as a plain image, in a README or any web page.`;
}

function pageTheme(): "light" | "dark" {
  const chosen = document.documentElement.dataset.theme;
  if (chosen === "light" || chosen === "dark") return chosen;
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}
