import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Draft } from "../session/drafts";
import type { Page } from "../session/page";
import { draftRoute } from "../session/route";
import { Dialog } from "../ui/dialog";
import { IconButton } from "../ui/icon";

/** The drafts in this browser, to open or delete. */
export function DraftsDialog({ page }: { page: Page }): JSX.Element {
  const [deleted, setDeleted] = useState<Draft[]>([]);
  const list = useRef<HTMLUListElement>(null);
  const drafts = page.drafts.list();
  const lastDeleted = deleted.at(-1);
  const remove = (id: string): void => {
    list.current?.focus();
    setDeleted(deleted.concat(page.drafts.read(id) ?? []));
    page.drafts.remove(id);
  };
  const restore = (draft: Draft): void => {
    list.current?.focus();
    page.drafts.write(draft);
    setDeleted(deleted.slice(0, -1));
  };
  return (
    <Dialog title="Drafts" onClose={page.closeDialog}>
      <div class="ui-stack">
        <p class="ui-muted">Whatever you change is kept as a draft, in this browser only.</p>
        <ul ref={list} class="ui-list ui-entries" tabIndex={-1}>
          {drafts.map(({ id, title, savedAt }) => (
            <li key={id}>
              <button type="button" class="ui-entry ui-grow ui-row" onClick={() => page.go(draftRoute(id))}>
                <span class="ui-grow ui-clip">{title}</span>
                <span class="ui-muted">
                  {new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
                </span>
              </button>
              {id === page.draftId.value ? (
                <span class="page-draft-open ui-muted">open</span>
              ) : (
                <IconButton icon="trash" label={`Delete the draft ${title}`} onClick={() => remove(id)} />
              )}
            </li>
          ))}
        </ul>
        {drafts.length === 0 && <p>There are none yet.</p>}
        <div role="status">
          {lastDeleted && (
            <div class="ui-row">
              <span class="ui-grow ui-clip">Deleted {lastDeleted.title}.</span>
              <button type="button" class="pg-button" onClick={() => restore(lastDeleted)}>
                Restore
              </button>
            </div>
          )}
        </div>
      </div>
    </Dialog>
  );
}
