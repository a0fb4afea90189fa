// Completion in the editor. The suggestions come from the engine, which knows the references and the settings.

import { autocompletion, type Completion, type CompletionSource, snippetCompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import type { Session, Completion as Suggestion } from "../../engine";

export function completion(session: Session, path: string): Extension {
  const source: CompletionSource = async (context) => {
    const typed = context.matchBefore(/[\w."-]+$/)?.text ?? "";
    // No suggestions appear by themselves while a number is being typed.
    if (!context.explicit && /^[\d.-]*$/.test(typed) && typed !== ".") return null;
    const answer = await session.complete(path, context.state.doc.toString(), context.pos).catch(() => null);
    return answer && { from: answer.from, options: answer.options.map(toOption), validFor: /^[\w-]*$/ };
  };
  return autocompletion({ override: [source], icons: false });
}

function toOption({ label, kind, detail, snippet }: Suggestion): Completion {
  const option = { label, detail, boost: kind === "function" ? -1 : 0 };
  return snippet === null ? option : snippetCompletion(snippet, option);
}
