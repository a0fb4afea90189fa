// Decides which of a scenario's files go into its draft, and which secrets the user has to be asked about first.

import type { DraftReview, DraftSecret } from "../../engine";
import type { Files } from "../../workbench/workspace/workspace";
import type { Reviewer } from "./review";

/** Where a scenario's files came from. */
export type Provenance =
  /** An example, a lesson or a stored draft. The browser has all of it already, so its draft keeps every file. */
  | "browser"
  /** A draft that was stored with its secrets. They count as new, so that the user can withdraw their consent. */
  | "consented"
  /** A link in the address bar. The browser's history holds its text already. */
  | "address"
  /** A folder, an import or a `.planground` file. */
  | "disk";

/** What a draft would hold. */
export interface CheckedFiles {
  files: Files;
  /** The secrets in those files that this browser does not hold already. */
  secrets: DraftSecret[];
}

const NOTHING_KNOWN: DraftReview = { paths: [], secrets: [], hasErrors: true };

/** Decides which of a scenario's files go into its draft, and which secrets the user has to be asked about first. */
export class DraftContents {
  readonly #original: Files;
  readonly #provenance: Provenance;
  readonly #review: Reviewer;
  #originalReview: Promise<DraftReview> | undefined;
  #latestReview: DraftReview | undefined;

  constructor(original: Files, provenance: Provenance, review: Reviewer) {
    this.#original = original;
    this.#provenance = provenance;
    this.#review = review;
  }

  /** `stored` is what the draft holds so far. Rejects if the engine cannot check the files. */
  async check(files: Files, stored: Files): Promise<CheckedFiles> {
    this.#originalReview ??= this.#review(this.#original, this.#alwaysKept(this.#original, new Map())).catch(
      () => NOTHING_KNOWN,
    );

    const original = await this.#originalReview;
    const earlier = this.#latestReview ?? original;

    const kept = this.#alwaysKept(files, stored);
    let review = await this.#review(files, kept);
    if (review.hasErrors) {
      // An error can hide a module call, or the `sensitive` that makes a value a secret. So what was known before the
      // error still applies.
      const hidden = earlier.paths.filter((path) => files.has(path) && !review.paths.includes(path));
      if (hidden.length > 0) review = await this.#review(files, [...kept, ...hidden]);
      review = withSecretsOf(earlier, review, files);
    }

    this.#latestReview = review;

    const secrets = review.secrets.filter((secret) => this.#isNewToBrowser(secret, original, stored));
    return { files: pickFiles(review.paths, files), secrets };
  }

  /** The files to store when the engine cannot check them, but the user wants them stored. */
  async unchecked(files: Files, stored: Files): Promise<Files> {
    const known = this.#latestReview ?? (await this.#originalReview) ?? NOTHING_KNOWN;
    return known === NOTHING_KNOWN ? files : pickFiles([...known.paths, ...this.#alwaysKept(files, stored)], files);
  }

  /** The original files that the scenario used, if they have been checked and hold no secret. */
  async usedOriginalWithoutSecrets(): Promise<Files | undefined> {
    const review = await this.#originalReview;
    const isClean = review && review !== NOTHING_KNOWN && review.secrets.length === 0;
    return isClean ? pickFiles(review.paths, this.#original) : undefined;
  }

  /**
   * A draft always keeps the files that the user edited. It also keeps those that it has already, because after a
   * reload it holds the page's only copy of them.
   */
  #alwaysKept(files: Files, stored: Files): string[] {
    const keepsAll = this.#provenance === "browser" || this.#provenance === "consented";
    const isKept = (path: string): boolean =>
      keepsAll || stored.has(path) || files.get(path) !== this.#original.get(path);
    return [...files.keys()].filter(isKept);
  }

  #isNewToBrowser({ text, certainty }: DraftSecret, original: DraftReview, stored: Files): boolean {
    const wasSecret = original.secrets.some((secret) => secret.text === text);
    const isInherited = wasSecret || contains(this.#original, JSON.stringify(text));
    if (isInherited && (this.#provenance === "browser" || this.#provenance === "address")) return false;

    // In the middle of an edit, a syntax error or a renamed variable makes harmless text look suspicious. That is no
    // reason to ask.
    const wasHarmless = !wasSecret && (contains(this.#original, text) || contains(stored, text));
    return certainty === "likely" || !wasHarmless;
  }
}

/** Whether the text occurs in the files, other than as a part of a longer word or number. */
export function contains(files: Files, text: string): boolean {
  const occursIn = (content: string): boolean => {
    for (let at = content.indexOf(text); at >= 0; at = content.indexOf(text, at + 1)) {
      if (!/\w/.test(content.charAt(at - 1) + content.charAt(at + text.length))) return true;
    }
    return false;
  };
  return text !== "" && [...files.values()].some((content) => typeof content === "string" && occursIn(content));
}

function pickFiles(paths: readonly string[], files: Files): Files {
  const wanted = new Set(paths);
  return new Map([...files].filter(([path]) => wanted.has(path)));
}

/** Adds the earlier secrets that are still in the files, with their earlier reasons, which are the better ones. */
function withSecretsOf(earlier: DraftReview, review: DraftReview, files: Files): DraftReview {
  const kept = pickFiles(review.paths, files);
  const remaining = earlier.secrets.filter(({ text, certainty }) => certainty === "likely" && contains(kept, text));
  const isFresh = ({ text, certainty }: DraftSecret): boolean =>
    certainty === "likely" || !remaining.some((secret) => secret.text === text);

  const fresh = review.secrets.filter(isFresh);
  const secrets = [...fresh, ...remaining.filter(({ text }) => !fresh.some((secret) => secret.text === text))];
  return { ...review, secrets };
}
