// The Why? panel, which shows the engine's explanation of the selection.

import { useComputed, useSignal } from "@preact/signals";
import type { ComponentChildren, ComponentProps, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Episode } from "../../engine/wire.ts";
import { formatDuration } from "../format.ts";
import { toggleOpen } from "../graph/keys.ts";
import { lookOf } from "../looks.ts";
import { ToolButton } from "../parts/icon.tsx";
import { Glyph } from "../parts/swatch.tsx";
import type { Viewer } from "../viewer.ts";
import { type Answer, keepExplaining } from "./answer.ts";
import { keepFitted } from "./fitting.ts";
import { Part, type Rank } from "./part.tsx";
import { rankOf, SectionPart } from "./sections.tsx";
import { Breakable, Linked, SentenceText } from "./sentence.tsx";

interface WhyProps {
  viewer: Viewer;
  /** Shown beside the title. */
  actions?: ComponentChildren;
  /** Further parts, which follow the leading ones. */
  children?: ComponentChildren;
}

/** Explains the selection at the clock's time, or else the whole lane. The answer is folded to fit its parent. */
export function Why({ viewer, actions, children }: WhyProps): JSX.Element | null {
  const answer = useSignal<Answer | null>(null);
  useLayoutEffect(() => keepExplaining(viewer, answer), [viewer]);
  const run = viewer.run.value;
  if (!run || !answer.value) return null;

  const { explanation, subject, run: answeredRun } = answer.value;
  if (typeof explanation === "string") return <p class="pg-why">{explanation}</p>;

  const { title, place, sections, history } = explanation;
  const isWholeLane = subject.kind === "lane";
  const sectionsRanked = (ranks: Rank[]): JSX.Element[] =>
    ranks.flatMap((rank) =>
      sections
        .filter(({ topic }) => rankOf(topic, isWholeLane) === rank)
        .map((section) => (
          <SectionPart key={section.heading} viewer={viewer} section={section} rank={rank} lanes={answeredRun.lanes} />
        )),
    );

  return (
    // Links hold indices into the answer's run, so clicks are ignored until the answer for a newer run has arrived.
    <Fitted
      about={title}
      onClickCapture={(event) => answer.peek()?.run !== viewer.run.peek() && event.stopPropagation()}
    >
      <div class="pg-why-heading">
        <strong class="pg-why-title">
          <Breakable address={title} />
        </strong>
        {place && !isWholeLane && (
          <Linked viewer={viewer} link={{ kind: "source", place }}>
            {place.file}:{place.line}
          </Linked>
        )}
        {!isWholeLane && run.lanes.length > 1 && (
          <span class="pg-muted">in {answeredRun.lanes[answer.value.lane].name}</span>
        )}
        {isWholeLane && <span class="pg-muted">Click a box or a bar to see what it waits for.</span>}
        <span class="pg-spacer" />
        {subject.kind === "frame" && <CollapseButton viewer={viewer} />}
        <span class="pg-why-actions">{actions}</span>
        {!isWholeLane && <ToolButton icon="cross" label="Clear the selection" onClick={() => viewer.select(null)} />}
      </div>
      {sectionsRanked(["lead", "change"])}
      {children}
      {sectionsRanked(["order", "time", "criticalPath"])}
      {history.length > 0 && <History viewer={viewer} answer={answer.value} episodes={history} />}
      {sectionsRanked(["unknown", "cloud", "aside"])}
    </Fitted>
  );
}

/** The root of an answer, which keeps it within its panel. That starts afresh for each thing that it is `about`. */
function Fitted({ about, children, ...props }: { about: string } & ComponentProps<"div">): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => keepFitted(element.current as HTMLElement), [about]);
  return (
    <div ref={element} class="pg-why" {...props}>
      {children}
    </div>
  );
}

function CollapseButton({ viewer }: { viewer: Viewer }): JSX.Element | null {
  const node = viewer.graph.scenes.value[viewer.activeLane.value]?.nodes[viewer.graph.selectedNode.value ?? -1];
  if (!node) return null;

  return (
    <button type="button" class="pg-button" onClick={() => toggleOpen(viewer, node)}>
      {node.frame ? "Collapse" : "Open"}
    </button>
  );
}

interface HistoryProps {
  viewer: Viewer;
  answer: Answer;
  episodes: readonly Episode[];
}

/** Lists the states that the selection goes through, and highlights those that apply at the clock's time. */
function History({ viewer, answer, episodes }: HistoryProps): JSX.Element {
  const shown = useSignal(episodes);
  shown.value = episodes;

  // One digit for each episode. A string compares by value, so this renders only when the highlight moves.
  const currentFlags = useComputed(() => {
    const ms = viewer.clock.time.value;
    return shown.value.map(({ fromMs, toMs }) => Number(fromMs <= ms && ms < toMs)).join("");
  });

  const { action } = answer.run.lanes[answer.lane].operations;
  return (
    <Part heading="History" rank="history">
      <ol class="pg-history">
        {episodes.map(({ fromMs, operation, state, sentence }, at) => (
          <li key={at} aria-current={currentFlags.value[at] === "1" ? "time" : undefined}>
            <Linked viewer={viewer} link={{ kind: "moment", ms: fromMs }}>
              {formatDuration(fromMs)}
            </Linked>
            <Glyph look={lookOf(state, action[operation])} />
            <span>
              <SentenceText viewer={viewer} sentence={sentence} />
            </span>
          </li>
        ))}
      </ol>
    </Part>
  );
}
