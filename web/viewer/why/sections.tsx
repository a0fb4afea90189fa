// Shows the engine's sections as the parts of an answer, and decides which of them matter most.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Lane, Section, Sentence, Topic } from "../../engine/wire.ts";
import type { Viewer } from "../viewer.ts";
import { Part, RANKS, type Rank } from "./part.tsx";
import { SentenceText } from "./sentence.tsx";
import { TimeSpent } from "./time-spent.tsx";

/** A leading section starts with what happens and why. Hints and sources follow, and may give way to a fix. */
const LEADING_SENTENCES = 2;
/** Folding fewer sentences than this would save too little to be worth a click. */
const MIN_FOLDED = 3;

export function rankOf(topic: Topic, isWholeLane: boolean): Rank {
  // What a whole lane is doing now stands above its graph already. Its section on order is a cycle.
  if (topic === "now") return isWholeLane ? "aside" : "lead";
  return topic === "outcome" || (topic === "order" && isWholeLane) ? "lead" : topic;
}

interface SectionProps {
  viewer: Viewer;
  section: Section;
  rank: Rank;
  /** The section on time starts with a bar for each of these. */
  lanes: readonly Lane[];
}

/** This is memoised, because a new run renders the panel before its answer arrives, with the same old sentences. */
export function SectionPart({ viewer, section, rank, lanes }: SectionProps): JSX.Element {
  return useMemo(() => {
    const { topic, heading, sentences } = section;
    const paragraph = (sentence: Sentence, at: number): JSX.Element => (
      <p key={at}>
        <SentenceText viewer={viewer} sentence={sentence} />
      </p>
    );

    // A real resource has so many unknown values and settings that they are worth reading only on request.
    const isBackground = topic === "unknown" || topic === "cloud";
    const shownCount = isBackground ? 1 : rank === "lead" ? LEADING_SENTENCES : sentences.length;
    const foldable = sentences.slice(shownCount).filter(({ guess }) => !guess);
    const rest = foldable.length < MIN_FOLDED ? [] : foldable;

    return (
      <Part heading={heading} rank={rank} topic={topic} hasGuess={sentences.some(({ guess }) => guess)}>
        {topic === "time" && <TimeSpent lanes={lanes} />}
        {sentences.filter((sentence) => !rest.includes(sentence)).map(paragraph)}
        {rest.length > 0 && (
          <details class="pg-rest" data-rank={isBackground ? undefined : RANKS.indexOf("restOfLead")}>
            <summary>{rest.length} more details</summary>
            {rest.map(paragraph)}
          </details>
        )}
      </Part>
    );
  }, [viewer, section, rank, lanes]);
}
