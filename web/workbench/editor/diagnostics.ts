// Turns the engine's diagnostics into CodeMirror's underlines.

import type { Diagnostic as EditorDiagnostic } from "@codemirror/lint";
import { h, render } from "preact";
import type { Diagnostic } from "../../engine";
import { toEditorPosition } from "./offsets";
import { ProblemText } from "./problem-text";
import { MAX_PROBLEMS } from "./problems";

export function underlines(diagnostics: readonly Diagnostic[], path: string, text: string): EditorDiagnostic[] {
  const inFile = diagnostics.flatMap((diagnostic) =>
    diagnostic.place?.file === path ? [{ diagnostic, place: diagnostic.place }] : [],
  );
  return inFile.slice(0, MAX_PROBLEMS).map(({ diagnostic, place }) => ({
    from: toEditorPosition(text, place.from),
    to: toEditorPosition(text, place.to),
    severity: diagnostic.severity,
    message: diagnostic.summary,
    renderMessage: () => {
      const element = document.createElement("div");
      render(h(ProblemText, { diagnostic }), element);
      return element;
    },
  }));
}
