// Chooses CodeMirror's extensions for each file.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder, tooltips } from "@codemirror/view";
import { hcl } from "codemirror-lang-hcl";
import { frozenCopyOf } from "../workspace/paths";
import type { Runner } from "../workspace/runner";
import { LESSON_FILE } from "../workspace/workspace";
import { completion } from "./completion";
import { editMarks } from "./edit-marks";
import { highlights } from "./highlights";
import { replacementMarks } from "./replacement-marks";
import { editorTheme } from "./theme";

const HCL_FILE = /\.(tf|tofu|hcl|tfvars)$/;

// Tab moves the focus as usual, except in the list of completions, so that the editor never traps the keyboard.
const common: Extension = [
  lineNumbers(),
  highlightSpecialChars(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  tooltips({ position: "fixed" }),
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    { key: "F8", run: nextDiagnostic },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
  ]),
  highlights,
  editorTheme,
];

export function extensionsFor(runner: Runner, path: string): Extension {
  const { session, workspace } = runner;
  // Accessibility checkers need the tabindex to see that the scrolling text can be reached with the keyboard.
  const base: Extension[] = [
    common,
    EditorView.contentAttributes.of({ "aria-label": path || "No file", tabindex: "0" }),
  ];
  const content = workspace.files.peek().get(path);
  if (typeof content !== "string") {
    const note = content
      ? "This is a binary file, so it cannot be edited. Functions such as filebase64 can still read it."
      : "There are no files. Add one with the + button above.";
    return [base, EditorState.readOnly.of(true), placeholder(note)];
  }
  if (frozenCopyOf(path, workspace.files.peek()) !== undefined) {
    return [base, EditorState.readOnly.of(true), HCL_FILE.test(path) ? hcl() : []];
  }

  if (path === LESSON_FILE) return [base, EditorView.lineWrapping];

  base.push(editMarks(runner, path));
  if (!HCL_FILE.test(path)) return base;

  const emptyFileHint = path.endsWith(".tf") ? placeholder("Paste or type a Terraform configuration.") : [];
  const marks = /\.(tf|tofu)$/.test(path) ? replacementMarks(session, path) : [];
  return [base, hcl(), completion(session, path), emptyFileHint, marks];
}
