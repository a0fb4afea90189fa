import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ImportNote } from "../../engine";
import { countOf } from "../../viewer";
import { Dialog } from "../../workbench/ui/dialog";
import { Icon } from "../../workbench/ui/icon";
import { Note } from "../../workbench/ui/note";
import { useAnswer } from "../../workbench/ui/use-answer";
import { messageOf } from "../../workbench/workspace/runner";
import type { PickedFile } from "../files/gather";
import { openPicked } from "../files/open";
import { openAt } from "../files/root";
import type { Page } from "../session/page";
import type { Choice, Part } from "./choice";
import { type Chosen, runImport } from "./chosen";
import { Slot } from "./slot";

export function ImportDialog({ page, choice }: { page: Page; choice: Choice }): JSX.Element {
  const { chosen, offered } = choice;
  const { plan, log, folder } = chosen.value;
  const [anonymize, setAnonymize] = useState(false);
  const answer = useAnswer(() => runImport(page.engine, chosen.value, anonymize), [chosen.value, anonymize]);
  const imported = plan && answer.value;
  const error = plan && answer.current ? answer.error : undefined;

  const pick = (part: "plan" | "log") => (picked: PickedFile[]) => {
    const [{ path, file }] = picked;
    file.arrayBuffer().then(
      (bytes) => choice.set(part, { path, content: new Uint8Array(bytes) }),
      (problem) => page.notify("error", messageOf(problem)),
    );
  };
  const slotOf = (part: Part) => ({
    chosen: describe(chosen.value[part]),
    offered: describe(offered.value[part]),
    onAccept: () => choice.set(part, offered.value[part]),
    onRemove: () => choice.set(part, undefined),
  });
  const openFolder = ({ files, path }: NonNullable<Chosen["folder"]>): void => {
    // The engine calls the top folder ".", and the page gives it no name.
    openAt(page, files, path === "." ? "" : path, "Configuration").catch((problem) => {
      choice.problem.value = messageOf(problem);
    });
  };
  const finish = (): void => {
    if (imported && answer.current) page.openFiles(new Map(Object.entries(imported.files)), "Imported plan");
  };

  return (
    <Dialog title="Import a real plan" wide holdsInput={Boolean(plan || log || folder)} onClose={page.closeDialog}>
      <div class="ui-stack">
        <p class="ui-muted">Drop or choose what Terraform printed. Nothing leaves your browser.</p>
        <ul class="ui-list import-slots">
          <Slot label="Plan" gives="for the actions" onPick={pick("plan")} {...slotOf("plan")}>
            <code>terraform plan -out=tfplan</code>
            <code>terraform show -json tfplan &gt; plan.json</code>
          </Slot>
          <Slot label="Log" gives="optional, for real times" onPick={pick("log")} {...slotOf("log")}>
            <code>terraform apply -json tfplan &gt; apply.jsonl</code>
            <span class="ui-muted">The ordinary text, from a terminal or from CI, works too.</span>
          </Slot>
          <Slot
            label="Folder"
            gives="optional, for exact edges"
            folder
            onPick={(picked) => void choice.pickFolder(() => openPicked(page, picked))}
            {...slotOf("folder")}
          >
            <span class="ui-muted">Where you ran Terraform. Only names and references are kept.</span>
          </Slot>
        </ul>
        <div aria-live="polite" aria-busy={plan !== undefined && !answer.current}>
          {choice.problem.value && <Note tone="warning">{choice.problem.value}</Note>}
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
            <button type="button" class="pg-button" onClick={() => openFolder(folder)}>
              Open the folder instead
            </button>
          )}
          <button
            type="button"
            class="pg-button pg-primary"
            autofocus={plan !== undefined}
            aria-disabled={!imported || !answer.current}
            onClick={finish}
          >
            Import
          </button>
        </div>
      </div>
    </Dialog>
  );
}

function describe(part: Chosen[Part]): string | undefined {
  return part && ("files" in part ? countOf(part.files.size, "file") : part.path);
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
