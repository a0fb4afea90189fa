// Makes a link of the open scenario, and makes it again whenever the sender changes a choice.

import { useState } from "preact/hooks";
import { type Focus, NO_CHOICES, type Packed, type ShareChoices } from "../../engine";
import { useAnswer } from "../../workbench/ui/use-answer";
import type { PanelProps } from "../extension";

/** Safari accepts addresses of up to 80,000 characters, and the other browsers accept more. */
export const MAX_LINK_LENGTH = 64_000;

/** A link that is being made, with the choices that its sender has made so far. */
export interface PendingLink {
  /** The latest answer. It stays on screen while the next is worked out. */
  packed?: Packed;
  /** What goes after the `#`. It is absent unless it reflects the present choices, so no stale link can be copied. */
  fragment?: string;
  /** Whether the engine has answered for the present choices, with a link or without one. */
  isSettled: boolean;
  error?: string;
  /** Files of the workspace that the scenario does not use. */
  unused: string[];
  choices: ShareChoices;
  choose: (changes: Partial<ShareChoices>) => void;
}

/** Packs the scenario as it stands. Choices last only as long as the dialog, so each link starts without secrets. */
export function useLink({ page, runner }: PanelProps, focus?: Partial<Focus>): PendingLink {
  const [choices, setChoices] = useState(NO_CHOICES);
  const files = runner.workspace.files.value;
  const pack = (): Promise<Packed> => page.engine.packLink(Object.fromEntries(files), focus, choices);
  const { value: packed, current, error } = useAnswer(pack, [files, focus, choices]);

  const used = new Set(packed?.bundle.files.map(({ name }) => name));
  return {
    packed,
    fragment: (current && packed?.fragment) || undefined,
    isSettled: current,
    error,
    unused: [...files.keys()].filter((name) => !used.has(name)),
    choices,
    choose: (changes) => setChoices({ ...choices, ...changes }),
  };
}

/** Gives the list with the item added to it, or removed from it. */
export function withItem(list: string[], item: string, isIn: boolean): string[] {
  return [...list.filter((other) => other !== item), ...(isIn ? [item] : [])];
}
