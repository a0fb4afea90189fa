// The words of one error or warning.

import type { JSX } from "preact";
import type { Diagnostic } from "../../engine";

export function ProblemText({ diagnostic }: { diagnostic: Diagnostic }): JSX.Element {
  const { summary, detail, hints, variants } = diagnostic;
  return (
    <div class="editor-problem-text">
      <strong>{summary}</strong>
      {variants.length > 0 && <span class="ui-muted"> in {variants.join(", ")}</span>}
      {detail && <p>{detail}</p>}
      {hints.map((hint) => (
        <p key={hint} class={hint.includes("\n") ? "editor-hint ui-mono" : "editor-hint"}>
          {hint}
        </p>
      ))}
    </div>
  );
}
