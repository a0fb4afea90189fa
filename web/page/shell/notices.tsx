import type { JSX } from "preact";
import type { Page } from "../session/page";
import { IconButton } from "../ui/icon";
import { Note } from "../ui/note";

/** Messages that belong to no line of text. Each stays until it is dismissed or no longer true. */
export function Notices({ page }: { page: Page }): JSX.Element {
  const runner = page.opened.value?.runner;
  const notice = page.notice.value;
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
    </div>
  );
}
