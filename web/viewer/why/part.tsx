// One part of an answer: a heading, and text that is folded away if the panel has no room for it.

import type { ComponentChildren, JSX } from "preact";
import { AssumedTag } from "./sentence.tsx";

/** The parts of an answer from the most important to the least. They stand in this order, and fold from the end. */
export const RANKS = [
  "lead",
  "change",
  "fixes",
  "restOfLead",
  "aftermath",
  "order",
  "time",
  "criticalPath",
  "history",
  "unknown",
  "cloud",
  "aside",
] as const;
export type Rank = (typeof RANKS)[number];

interface PartProps {
  heading: string;
  rank: Rank;
  topic?: string;
  /** Whether any of the text rests on a guess. The heading says so while the text is folded. */
  hasGuess?: boolean;
  children: ComponentChildren;
}

export function Part({ heading, rank, topic, hasGuess, children }: PartProps): JSX.Element {
  return (
    <details class="pg-part" data-rank={RANKS.indexOf(rank)} data-topic={topic}>
      <summary>
        {heading} {hasGuess && <AssumedTag />}
      </summary>
      <div>{children}</div>
    </details>
  );
}
