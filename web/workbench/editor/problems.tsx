// The list of errors and warnings under the editor.

import type { JSX } from "preact";
import type { Place } from "../../engine";
import { countOf } from "../../viewer";
import { ProblemDocsLink } from "../../viewer/parts/docs-link";
import { Icon } from "../ui/icon";
import type { Runner } from "../workspace/runner";
import { ProblemText } from "./problem-text";

export const MAX_PROBLEMS = 100;

/** The list opens by itself if there are errors, but not for warnings alone. */
export function Problems({ runner }: { runner: Runner }): JSX.Element {
  const { diagnostics } = runner.findings.value;
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const warnings = diagnostics.filter(({ severity }) => severity !== "error");

  const counts = [
    errors.length > 0 && countOf(errors.length, "error"),
    warnings.length > 0 && countOf(warnings.length, "warning"),
  ];

  const heading = counts.filter(Boolean).join(", ");

  const link = (place: Place): JSX.Element => (
    <button type="button" class="ui-link ui-mono" onClick={() => runner.workspace.reveal(place)}>
      {place.file}:{place.line}:{place.column}
    </button>
  );

  return (
    <section aria-label="Problems">
      <span class="pg-unseen" role="status">
        {heading && `${heading}. ${(errors[0] ?? warnings[0]).summary}`}
      </span>
      {heading && (
        <details class="editor-problems" open={errors.length > 0}>
          <summary data-severity={errors.length > 0 ? "error" : "warning"}>
            <Icon name={errors.length > 0 ? "error" : "warning"} />
            <span>{heading}</span>
            <span class="ui-grow ui-clip ui-muted">{errors.length === 0 && warnings[0].summary}</span>
            <Icon name="chevron" />
          </summary>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <ul class="ui-list" tabIndex={0}>
            {[...errors, ...warnings].slice(0, MAX_PROBLEMS).map((diagnostic, index) => (
              <li key={index} data-severity={diagnostic.severity}>
                <Icon name={diagnostic.severity} />
                <div class="ui-grow">
                  {diagnostic.place && link(diagnostic.place)}
                  <ProblemText diagnostic={diagnostic} />
                  {diagnostic.related.map(({ message, place }) => (
                    <p key={`${place.file}:${place.from}`}>
                      {message} {link(place)}
                    </p>
                  ))}
                  <ProblemDocsLink diagnostic={diagnostic} />
                </div>
              </li>
            ))}
            {diagnostics.length > MAX_PROBLEMS && <li>And {diagnostics.length - MAX_PROBLEMS} more.</li>}
          </ul>
        </details>
      )}
    </section>
  );
}
