// Says which files of a folder were run. A web server does not list a folder, so an embed cannot know that it has them
// all, and the plan of a part must not pass for the plan of the whole.

import type { JSX } from "preact";
import { DocsLink } from "../viewer/parts/docs-link.tsx";
import { SHARE_ADVICE } from "./fetching.ts";

/** The cause and the remedy. It follows every error too, since a file that was not found can cause almost any. */
export const GUESSED_FOLDER_ADVICE =
  "A web server does not list a folder, so only files with usual names, such as main.tf, and the files that they " +
  `refer to were loaded. Any other .tf or .auto.tfvars file is missing. ${SHARE_ADVICE}`;

const MAX_NAMES_IN_SUMMARY = 4;

export function GuessedFolder({ paths, hasErrors }: { paths: readonly string[]; hasErrors: boolean }): JSX.Element {
  const isLong = paths.length > MAX_NAMES_IN_SUMMARY;
  const list = new Intl.ListFormat("en-GB").format(paths);
  return (
    <details class="embed-guessed" open={hasErrors}>
      <summary>
        {hasErrors ? "A missing file may be the cause. " : "The folder may hold more files. "}
        This run uses only {isLong ? `the ${paths.length} that were found` : list}.
      </summary>
      {isLong && <p>They are {list}.</p>}
      <p>
        {GUESSED_FOLDER_ADVICE} <DocsLink topic="embeddedFolders">Read about embedding a folder</DocsLink>
      </p>
    </details>
  );
}
