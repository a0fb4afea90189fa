// The ways in which a feature can add to the page. Each feature has a folder of its own, and is listed in main.tsx.

import type { ComponentType } from "preact";
import type { Runner } from "../workbench/workspace/runner";
import type { Files } from "../workbench/workspace/workspace";
import type { Page } from "./session/page";

export interface Extensions {
  collections: readonly Collection[];
  /** The tabs beside the lanes, in order. */
  tabs: readonly ResultTab[];
  /** These are offered dropped or chosen files, in order. Files that none accepts are opened as a scenario folder. */
  openers: readonly Opener[];
}

export interface PanelProps {
  page: Page;
  /** The open scenario: its workspace, run, viewer and engine session. A panel is remounted when another opens. */
  runner: Runner;
}

/** Ready-made scenarios, with a menu in the header and the addresses `#/ID/NAME`. */
export interface Collection {
  id: string;
  label: string;
  entries: readonly CollectionEntry[];
  /** Gives an entry's label in the menu. By default that is its title. */
  labelOf?: (entry: CollectionEntry, index: number) => string;
  /** Gives the id of a draft to open in place of an entry, so that the user goes on where they left off. */
  resumes?: (entry: CollectionEntry) => string | undefined;
  /** An item at the end of the menu. */
  action?: { label: string; detail: string; perform: (page: Page) => void };
}

export interface CollectionEntry {
  name: string;
  title: string;
  summary: string;
  files: Files;
}

interface ResultTab {
  id: string;
  label: string;
  /** Whether the tab needs more height than a few lines of text. */
  roomy?: boolean;
  /** Mounted only while its tab is the current one. */
  Panel: ComponentType<PanelProps>;
}

/**
 * Resolves to true if it has dealt with the files. It opens its result with `page.openFiles` or `page.openLink`, and
 * may ask questions through `page.dialog`. If it throws an error, the message is shown to the user.
 */
export type Opener = (files: Files, page: Page) => Promise<boolean>;
