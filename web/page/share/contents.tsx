import type { JSX } from "preact";
import { countOf, formatCount } from "../../viewer";
import { Note } from "../ui/note";
import type { Packed } from "./pack";

const MOST_ROWS = 200;

/** What deserves a second thought before a link goes out. */
export function Warnings({ packed }: { packed: Packed }): JSX.Element {
  const risky = packed.files.filter(({ warnings }) => warnings.length > 0);
  return (
    <>
      {packed.broken && (
        <Note tone="warning">
          The scenario has errors, so files that it needs may be left out, and new text has not been checked for
          credentials. Look it over first.
        </Note>
      )}
      {risky.length > 0 && (
        <Note tone="warning">
          <div>
            <strong>Whoever gets the link can read all of this.</strong>
            {risky.slice(0, MOST_ROWS).map(({ name, warnings }) => (
              <p key={name}>
                <span class="ui-mono">{name}</span>: {warnings.join(" ")}
              </p>
            ))}
          </div>
        </Note>
      )}
    </>
  );
}

/** A link names the site that it was made on, which others cannot reach if it is served from this machine. */
export function LocalSite(): JSX.Element | null {
  if (!/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname)) return null;
  return (
    <Note tone="info">
      This address works only on this machine. Other people need a published playground's address in its place.
    </Note>
  );
}

/** The files in a link, and those left out. */
export function Contents({ packed: { files, unused } }: { packed: Packed }): JSX.Element {
  return (
    <details class="share-contents" open={files.length + unused.length <= 8}>
      <summary>
        Includes {countOf(files.length, "file")}
        {unused.length > 0 && `, and leaves out ${formatCount(unused.length)} not in use`}
      </summary>
      <ul class="ui-list">
        {files.slice(0, MOST_ROWS).map(({ name, bytes }) => (
          <li key={name} class="ui-row">
            <span class="ui-grow ui-clip ui-mono">{name}</span>
            <span class="ui-muted">{bytes < 1000 ? `${bytes} B` : `${formatCount(Math.round(bytes / 1000))} kB`}</span>
          </li>
        ))}
        {files.length > MOST_ROWS && <li class="ui-muted">And {formatCount(files.length - MOST_ROWS)} more.</li>}
        {unused.slice(0, MOST_ROWS).map((name) => (
          <li key={name} class="ui-row ui-muted">
            <s class="ui-grow ui-clip ui-mono">{name}</s>
            left out
          </li>
        ))}
      </ul>
    </details>
  );
}
