// What a feature in its own folder can add to the page. Each is listed in main.tsx.

import type { ComponentType } from "preact";
import type { Runner } from "../workbench/workspace/runner";
import type { Files } from "../workbench/workspace/workspace";
import type { Page } from "./session/page";

export interface Extensions {
  collections: readonly Collection[];
  /** The tabs under the lanes, in order. */
  tabs: readonly ResultTab[];
  /** Asked in order about dropped or chosen files. What none takes opens as a scenario folder. */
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
  /** An entry's line in the menu, by default its title. */
  labelOf?: (entry: CollectionEntry, index: number) => string;
  /** Stands before the editor and the lanes, under its own heading, for an entry and its drafts. It decides when to play. */
  Panel?: ComponentType<PanelProps & { entry: CollectionEntry }>;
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
  /** It needs more height than a few lines of text. */
  roomy?: boolean;
  /** Mounted only while its tab is the current one. */
  Panel: ComponentType<PanelProps>;
}

/**
 * Resolves to true if the files were its business. It opens its result with `page.openFiles` or `page.openLink`, and
 * may ask questions through `page.dialog`. The message of an error that it throws is shown to the user.
 */
export type Opener = (files: Files, page: Page) => Promise<boolean>;
