import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatCount, formatDuration } from "../../viewer";
import { CopyButton } from "../../workbench/ui/copy-button";
import { Dialog } from "../../workbench/ui/dialog";
import { Icon } from "../../workbench/ui/icon";
import { Note } from "../../workbench/ui/note";
import type { PanelProps } from "../extension";
import { siteAddress } from "../session/route";
import { Contents, LocalSite } from "./contents";
import { download, SCENARIO_EXTENSION } from "./download";
import { Verdict } from "./secrets";
import { LONGEST_LINK, useLink } from "./use-link";

/** Chat programs and issue trackers start to cut messages off at about this length. */
const LONG_LINK = 4000;

export function ShareDialog({ page, runner }: PanelProps): JSX.Element {
  const [focus] = useState(() => runner.viewer.focus());
  // Someone who has paused part of the way through is pointing at something.
  const [pointing, setPointing] = useState(() => {
    const { playing, time, end } = runner.viewer.clock;
    return !playing.peek() && time.peek() > 0 && time.peek() < end.peek();
  });
  const draft = useLink({ page, runner }, pointing ? focus : undefined);
  const link = draft.fragment && `${siteAddress()}#${draft.fragment}`;
  const length = draft.packed?.fragment ? siteAddress().length + 1 + draft.packed.fragment.length : 0;
  const fits = length <= LONGEST_LINK;
  const field = useRef<HTMLInputElement>(null);
  // The field has the focus before it has the link, which should be ready for Ctrl+C.
  useLayoutEffect(() => {
    if (document.activeElement === field.current) field.current?.setSelectionRange(0, length, "backward");
  }, [link]);

  return (
    <Dialog title="Share" wide onClose={page.closeDialog}>
      <div class="ui-stack">
        <p class="ui-muted">
          The whole scenario is in the link, so no server sees it. Whoever has it can read its files.
        </p>
        <Verdict link={draft} />
        {fits ? (
          <div class="ui-row">
            <input
              ref={field}
              type="text"
              class="pg-input ui-grow ui-mono"
              aria-label="Link"
              readOnly
              value={link ?? ""}
              placeholder={draft.packed?.fragment === null ? "No link until you choose" : "Packing…"}
              onFocus={(event) => event.currentTarget.select()}
            />
            <CopyButton class="pg-button pg-primary" label="Copy link" text={link ? () => link : undefined} />
          </div>
        ) : (
          <Note tone="info">
            This scenario is too big for a link ({formatCount(length)} characters). Send it as one file, which opens
            when dropped on this page.
          </Note>
        )}
        {fits && <LocalSite />}
        <label class="ui-row control-check">
          <input type="checkbox" checked={pointing} onChange={() => setPointing(!pointing)} />
          <span>
            Open paused at {formatDuration(focus.atMs ?? 0)}
            {focus.selection && (
              <>
                , with <span class="ui-mono">{focus.selection}</span> selected
              </>
            )}
          </span>
        </label>
        <Contents link={draft} />
        <div class="ui-row share-foot">
          <span class="ui-grow ui-muted">
            {length > 0 && fits && `${formatCount(length)} characters.`}
            {fits && length > LONG_LINK && " A chat program may cut it off; a file is safer."}
          </span>
          <button
            type="button"
            class={fits ? "pg-button" : "pg-button pg-primary"}
            aria-disabled={!link}
            onClick={() => link && download(page, SCENARIO_EXTENSION, `${link}\n`)}
          >
            <Icon name="download" />
            Download as a file
          </button>
        </div>
      </div>
    </Dialog>
  );
}
