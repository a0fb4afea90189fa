import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder, tooltips } from "@codemirror/view";
import { hcl } from "codemirror-lang-hcl";
import type { Runner } from "../workspace/runner";
import { completion } from "./completion";
import { marks } from "./marks";
import { editorTheme } from "./theme";

const HCL_FILE = /\.(tf|tofu|hcl|tfvars)$/;

// Tab is left to the browser, except in the list of completions, so that the editor never traps the keyboard.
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
  marks,
  editorTheme,
];

/** How the editor treats one file. */
export function extensionsFor({ session, workspace }: Runner, path: string): Extension {
  // The tabindex tells checkers that the scrolling text can be reached, which contenteditable alone does not.
  const named = [common, EditorView.contentAttributes.of({ "aria-label": path || "No file", tabindex: "0" })];
  const content = workspace.files.peek().get(path);
  if (typeof content !== "string") {
    const note = content
      ? "This is a binary file. Functions such as filebase64 can read it."
      : "Add a file with + above.";
    return [named, EditorState.readOnly.of(true), placeholder(note)];
  }
  if (!HCL_FILE.test(path)) return named;
  const invitation = path.endsWith(".tf") ? placeholder("Paste or type a Terraform configuration.") : [];
  return [named, hcl(), completion(session, path), invitation];
}
