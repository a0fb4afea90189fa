// The part of the Share, Embed and Export dialogs that lists what a link contains.

import type { JSX } from "preact";
import { countOf, formatCount } from "../../viewer";
import { Note } from "../../workbench/ui/note";
import { Secrets } from "./secrets";
import { type PendingLink, withItem } from "./use-link";

const MAX_ROWS = 200;

/** A link starts with the address of the site that made it, which others cannot reach if that is localhost. */
export function LocalSiteNote(): JSX.Element | null {
  if (!/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname)) return null;
  return (
    <Note tone="info">
      This address works only on this machine. For other people, replace it with the address of a published playground.
    </Note>
  );
}

/** Lists a link's secrets, its files, and the files that were left out. */
export function LinkContents({ link }: { link: PendingLink }): JSX.Element | null {
  const { packed, unused, choices, choose } = link;
  if (!packed) return null;

  const { files, hasErrors } = packed.bundle;
  const leftOut = unused.length + choices.leftOut.length;
  return (
    <>
      <Secrets link={link} />
      <details class="share-contents" open={files.length + unused.length <= 8}>
        <summary>
          Includes {countOf(files.length - choices.leftOut.length, "file")}
          {leftOut > 0 && `, and leaves out ${formatCount(leftOut)}`}
        </summary>
        <ul class="ui-list">
          {files.slice(0, MAX_ROWS).map(({ name, bytes }) => (
            <li key={name}>
              <label class="ui-row control-check">
                <input
                  type="checkbox"
                  aria-label={`Include ${name}`}
                  checked={!choices.leftOut.includes(name)}
                  onChange={(event) =>
                    choose({ leftOut: withItem(choices.leftOut, name, !event.currentTarget.checked) })
                  }
                />
                <span class="ui-grow ui-clip ui-mono">{name}</span>
                <span class="ui-muted">
                  {bytes < 1000 ? `${bytes} B` : `${formatCount(Math.round(bytes / 1000))} kB`}
                </span>
              </label>
            </li>
          ))}
          {files.length > MAX_ROWS && <li class="ui-muted">And {formatCount(files.length - MAX_ROWS)} more.</li>}
          {unused.slice(0, MAX_ROWS).map((name) => (
            <li key={name} class="ui-row ui-muted">
              <s class="ui-grow ui-clip ui-mono">{name}</s>
              not used by the scenario
            </li>
          ))}
        </ul>
        {hasErrors && (
          <p class="ui-muted">The scenario has errors, so these are the files that its root module refers to.</p>
        )}
      </details>
    </>
  );
}
