import type { JSX } from "preact";
import { IconButton } from "../../workbench/ui/icon";
import { Note } from "../../workbench/ui/note";
import type { Page } from "../session/page";
import { SecretsQuestion } from "./draft-status";

/** Messages that belong to no line of text. Each stays until it is dismissed or no longer true. */
export function Notices({ page }: { page: Page }): JSX.Element {
  const { runner, autosave } = page.opened.value ?? {};
  const [notice, left] = [page.notice.value, page.leftUnsaved.value];
  const dismiss = (message: { value: unknown }): JSX.Element => (
    <IconButton
      icon="close"
      label="Dismiss"
      onClick={() => {
        message.value = null;
      }}
    />
  );
  return (
    <div class="page-notices" role="alert">
      {notice && (
        <Note tone={notice.tone}>
          <span class="ui-grow">{notice.text}</span>
          {dismiss(page.notice)}
        </Note>
      )}
      {left && page.shelf.unsaved.value.includes(left) && (
        <Note tone="warning">
          <span class="ui-grow">
            Your changes to “{left.title}” are not saved. They stay under Open › Drafts until you close this page.
          </span>
          {dismiss(page.leftUnsaved)}
        </Note>
      )}
      {runner?.refusal.value && (
        <Note tone="warning">
          <span class="ui-grow">{runner.refusal.value}</span>
          {dismiss(runner.refusal)}
        </Note>
      )}
      {runner?.failure.value && (
        <Note tone="error">
          <span class="ui-grow">{runner.failure.value}</span>
          <span class="ui-muted">Your files are safe.</span>
          <button type="button" class="pg-button" onClick={() => runner.retry()}>
            Run again
          </button>
        </Note>
      )}
      {autosave && <SecretsQuestion page={page} autosave={autosave} />}
    </div>
  );
}
