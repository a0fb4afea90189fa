// Shows the secrets that were found in a link, and lets the sender decide about each.

import type { JSX } from "preact";
import type { Secret, Treatment } from "../../engine";
import { countOf, formatCount } from "../../viewer";
import { Note } from "../../workbench/ui/note";
import { type PendingLink, withItem } from "./use-link";

const MAX_ROWS = 200;

const STATUS: Record<Treatment, string> = {
  replaced: "Replaced",
  replacedInForm: "Replaced, keeping its length or form",
  decidesRun: "Decides the run",
  included: "Included in the link",
  leftOut: "Left out with its file",
};

/** Explains why there is no link yet, or warns of the consequences of the sender's choices. */
export function LinkWarnings({ link: { packed, error, choices, choose } }: { link: PendingLink }): JSX.Element | null {
  if (error) return <Note tone="error">{error}</Note>;
  if (!packed) return null;

  const count = (wanted: Treatment): number => packed.treatments.filter((treatment) => treatment === wanted).length;
  const deciding = count("decidesRun");
  const included = count("included");
  return (
    <>
      {deciding > 0 && (
        <Note tone="warning">
          <div>
            <strong>
              {deciding === 1 ? "A secret decides the run." : `${formatCount(deciding)} secrets decide the run.`}
            </strong>
            <p>
              With a stand-in instead of the real value, the link would show a different run from yours.
              {!choices.allowDifferentRun && " To get a link, put the value back below or replace it anyway."}
            </p>
            <label class="ui-row control-check">
              <input
                type="checkbox"
                checked={choices.allowDifferentRun}
                onChange={(event) => choose({ allowDifferentRun: event.currentTarget.checked })}
              />
              Replace anyway, and share a different run
            </label>
          </div>
        </Note>
      )}
      {deciding === 0 && !packed.isSameRun && (
        <Note tone="warning">The scenario needs a file that you left out, so the link gives a different run.</Note>
      )}
      {included > 0 && (
        <Note tone="warning">Whoever gets the link can read the {countOf(included, "secret")} that you put back.</Note>
      )}
    </>
  );
}

/** Lists the secrets that the search found, and what happens to each in the link. */
export function Secrets({ link }: { link: PendingLink }): JSX.Element | null {
  const { packed } = link;
  if (!packed) return null;

  const rows = packed.bundle.secrets.map((secret, index) => ({ secret, treatment: packed.treatments[index] }));
  if (rows.length === 0) {
    return (
      <p class="ui-muted">No secret was found. The search can miss things, so check the files before you share them.</p>
    );
  }

  // A secret that waits for a choice must not be among the rows that are cut off.
  const shown = rows.filter(({ treatment }, index) => index < MAX_ROWS || treatment === "decidesRun");
  const replaced = rows.filter(({ treatment }) => treatment.startsWith("replaced")).length;
  return (
    <details class="share-contents share-secrets" open>
      <summary>
        {countOf(rows.length, "secret")} found, {replaced === rows.length ? "" : `${formatCount(replaced)} `}replaced
        with {replaced === 1 ? "a stand-in value" : "stand-in values"}
        {replaced > 0 && packed.isSameRun && `. The run is the same`}.
      </summary>
      <ul class="ui-list">
        {shown.map(({ secret, treatment }) => (
          <SecretRow key={secret.id} link={link} secret={secret} treatment={treatment} />
        ))}
        {rows.length > shown.length && <li class="ui-muted">And {formatCount(rows.length - shown.length)} more.</li>}
      </ul>
      <p class="ui-muted">The search can miss things, so check the files before you share them.</p>
    </details>
  );
}

interface SecretRowProps {
  link: PendingLink;
  secret: Secret;
  treatment: Treatment;
}

function SecretRow({ link: { choices, choose }, secret, treatment }: SecretRowProps): JSX.Element {
  return (
    <li class="share-secret" data-treatment={treatment}>
      <span class="ui-clip ui-mono">{secret.location}</span>
      <span class="share-secret-status">{STATUS[treatment]}</span>
      <label class="ui-row control-check">
        <input
          type="checkbox"
          aria-label={`Put back the secret at ${secret.location}`}
          checked={choices.included.includes(secret.id)}
          disabled={treatment === "leftOut"}
          onChange={(event) => choose({ included: withItem(choices.included, secret.id, event.currentTarget.checked) })}
        />
        Put back
      </label>
      <span class="ui-muted share-secret-reason">This is {secret.reason}.</span>
    </li>
  );
}
