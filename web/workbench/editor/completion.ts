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
    if (!answer) return null;

    // A provider's prefix, such as aws_, leads to a list of its own, so the engine is asked again as it is typed.
    const isFinal = !answer.options.some(isPrefix);
    return { from: answer.from, options: answer.options.map(toOption), validFor: isFinal ? /^[\w-]*$/ : undefined };
  };
  return autocompletion({ override: [source], icons: false, activateOnCompletion: isPrefix });
}

function isPrefix({ label }: { label: string }): boolean {
  return label.endsWith("_");
}

function toOption({ label, kind, detail, snippet }: Suggestion): Completion {
  const option = { label, detail, boost: kind === "function" ? -1 : 0 };
  return snippet === null ? option : snippetCompletion(snippet, option);
}
