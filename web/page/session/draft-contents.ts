import type { DraftReview, DraftSecret } from "../../engine";
import type { Files } from "../../workbench/workspace/workspace";
import type { Reviewer } from "./review";

/** Where a scenario's files came from. */
export type Provenance =
  /** An example, a lesson or a stored draft. Its draft keeps every file, and nothing in it is news to this browser. */
  | "browser"
  /** A draft that was stored with its secrets. They count as news, so that the user can take their consent back. */
  | "consented"
  /** A link in the address bar. The browser's history holds its text already. */
  | "address"
  /** A folder, an import or a `.planground` file. */
  | "disk";

/** What a draft would hold. */
export interface Contents {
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
  #ofOriginal: Promise<DraftReview> | undefined;
  #latest: DraftReview | undefined;

  constructor(original: Files, provenance: Provenance, review: Reviewer) {
    this.#original = original;
    this.#provenance = provenance;
    this.#review = review;
  }

  /** `stored` is what the draft holds so far. Rejects if the engine cannot check the files. */
  async of(files: Files, stored: Files): Promise<Contents> {
    this.#ofOriginal ??= this.#review(this.#original, this.#keptAnyway(this.#original, new Map())).catch(
      () => NOTHING_KNOWN,
    );
    const original = await this.#ofOriginal;
    const earlier = this.#latest ?? original;

    const kept = this.#keptAnyway(files, stored);
    let review = await this.#review(files, kept);
    if (review.hasErrors) {
      // An error can hide a module call, or the mark that makes a value sensitive. What was known before still holds.
      const hidden = earlier.paths.filter((path) => files.has(path) && !review.paths.includes(path));
      if (hidden.length > 0) review = await this.#review(files, [...kept, ...hidden]);
      review = withSecretsOf(earlier, review, files);
    }
    this.#latest = review;

    const secrets = review.secrets.filter((secret) => this.#isNews(secret, original, stored));
    return { files: only(review.paths, files), secrets };
  }

  /** The files to store when the engine cannot check them, but the user wants them stored. */
  async unchecked(files: Files, stored: Files): Promise<Files> {
    const known = this.#latest ?? (await this.#ofOriginal) ?? NOTHING_KNOWN;
    return known === NOTHING_KNOWN ? files : only([...known.paths, ...this.#keptAnyway(files, stored)], files);
  }

  /** What the user edited stays, and so does what is stored: after a reload the draft has the page's only copy. */
  #keptAnyway(files: Files, stored: Files): string[] {
    const keepsAll = this.#provenance === "browser" || this.#provenance === "consented";
    const isKept = (path: string): boolean =>
      keepsAll || stored.has(path) || files.get(path) !== this.#original.get(path);
    return [...files.keys()].filter(isKept);
  }

  #isNews({ text, certainty }: DraftSecret, original: DraftReview, stored: Files): boolean {
    const wasSecret = original.secrets.some((secret) => secret.text === text);
    const isInherited = wasSecret || contains(this.#original, JSON.stringify(text));
    if (isInherited && (this.#provenance === "browser" || this.#provenance === "address")) return false;

    // Half-way through an edit, a syntax error or a renamed variable casts doubt on text that was harmless before.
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

function only(paths: readonly string[], files: Files): Files {
  const wanted = new Set(paths);
  return new Map([...files].filter(([path]) => wanted.has(path)));
}

/** Adds the earlier secrets that are still in the files, with their earlier reasons, which are the better ones. */
function withSecretsOf(earlier: DraftReview, review: DraftReview, files: Files): DraftReview {
  const kept = only(review.paths, files);
  const lasting = earlier.secrets.filter(({ text, certainty }) => certainty === "likely" && contains(kept, text));
  const isFresh = ({ text, certainty }: DraftSecret): boolean =>
    certainty === "likely" || !lasting.some((secret) => secret.text === text);

  const fresh = review.secrets.filter(isFresh);
  const secrets = [...fresh, ...lasting.filter(({ text }) => !fresh.some((secret) => secret.text === text))];
  return { ...review, secrets };
}
