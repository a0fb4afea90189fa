import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ImportNote } from "../../engine";
import { countOf } from "../../viewer";
import type { PickedFile } from "../files/gather";
import { openPicked } from "../files/open";
import type { Page } from "../session/page";
import { Dialog } from "../ui/dialog";
import { Icon } from "../ui/icon";
import { Note } from "../ui/note";
import { useAnswer } from "../ui/use-answer";
import { messageOf } from "../workspace/runner";
import type { Files } from "../workspace/workspace";
import { type Chosen, runImport } from "./chosen";
import { Slot } from "./slot";

export function ImportDialog({ page, chosen }: { page: Page; chosen: Signal<Chosen> }): JSX.Element {
  const { plan, log, folder } = chosen.value;
  const [anonymize, setAnonymize] = useState(false);
  const answer = useAnswer(() => runImport(page.engine, chosen.value, anonymize), [chosen.value, anonymize]);
  const imported = plan && answer.value;
  const error = plan && answer.current ? answer.error : undefined;

  const pick = (part: "plan" | "log") => (picked: PickedFile[]) => {
    const [{ path, file }] = picked;
    file.arrayBuffer().then(
      (bytes) => {
        chosen.value = { ...chosen.value, [part]: { path, content: new Uint8Array(bytes) } };
      },
      (problem) => page.notify("error", messageOf(problem)),
    );
  };
  const remove = (part: keyof Chosen) => () => {
    chosen.value = { ...chosen.value, [part]: undefined };
  };
  const open = (files: Files, title: string): void => {
    page.closeDialog();
    page.openFiles(files, title);
  };

  return (
    <Dialog title="Import a real plan" wide onClose={page.closeDialog}>
      <div class="ui-stack">
        <p class="ui-muted">Drop or choose what Terraform printed. Nothing leaves your browser.</p>
        <ul class="ui-list import-slots">
          <Slot
            label="Plan"
            gives="for the actions"
            chosen={plan?.path}
            onPick={pick("plan")}
            onRemove={remove("plan")}
          >
            <code>terraform plan -out=tfplan</code>
            <code>terraform show -json tfplan &gt; plan.json</code>
          </Slot>
          <Slot
            label="Log"
            gives="optional, for real times"
            chosen={log?.path}
            onPick={pick("log")}
            onRemove={remove("log")}
          >
            <code>terraform apply -json tfplan &gt; apply.jsonl</code>
            <span class="ui-muted">The ordinary text, from a terminal or from CI, works too.</span>
          </Slot>
          <Slot
            label="Folder"
            gives="optional, for exact edges"
            chosen={folder && countOf(folder.files.size, "file")}
            folder
            onPick={(picked) => void openPicked(page, picked)}
            onRemove={remove("folder")}
          >
            <span class="ui-muted">Where you ran Terraform. Only names and references are kept.</span>
          </Slot>
        </ul>
        <div aria-live="polite" aria-busy={plan !== undefined && !answer.current}>
          {error && <Note tone="error">{error}</Note>}
          {imported && <Notes notes={imported.notes} />}
          {plan && !imported && !error && <p class="ui-muted">Reading…</p>}
        </div>
        <label class="ui-row control-check">
          <input type="checkbox" checked={anonymize} onChange={() => setAnonymize(!anonymize)} />
          <span>Replace names and keys by numbers, for sharing in public</span>
        </label>
        <div class="ui-row ui-end import-actions">
          {folder && (
            <button type="button" class="pg-button" onClick={() => open(folder.files, "Configuration")}>
              Open the folder instead
            </button>
          )}
          <button
            type="button"
            class="pg-button pg-primary"
            autofocus={plan !== undefined}
            aria-disabled={!imported || !answer.current}
            onClick={() => imported && answer.current && open(new Map(Object.entries(imported.files)), "Imported plan")}
          >
            Import
          </button>
        </div>
      </div>
    </Dialog>
  );
}

function Notes({ notes }: { notes: readonly ImportNote[] }): JSX.Element {
  return (
    <dl class="import-notes">
      {notes.map(({ topic, text, caution, examples }) => (
        <div key={text} data-caution={caution}>
          <dt>
            <Icon name={caution ? "warning" : "check"} />
            {topic}
          </dt>
          <dd>
            {text}
            {examples.length > 0 && <div class="ui-mono ui-muted">{examples.join(", ")}</div>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
