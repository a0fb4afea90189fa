// What the author of a lesson sees above its preview: the result of checking it, and its captions.

import type { JSX } from "preact";
import type { Diagnostic } from "../../engine";
import { countOf } from "../../viewer";
import { DocsLink } from "../../viewer/parts/docs-link";
import { ProblemText } from "../editor/problem-text";
import { Icon } from "../ui/icon";
import { useCostlyAnswer } from "../ui/use-answer";
import { LESSON_FILE } from "../workspace/workspace";
import { loadLessonFiles } from "./actions";
import type { LessonProps } from "./host";
import { Fold, LessonText } from "./prose";

export function AuthorNotes(props: LessonProps): JSX.Element {
  const { runner, lesson } = props;
  const report = useCostlyAnswer(() => runner.session.checkLesson(Object.fromEntries(lesson.start)), [lesson]);
  const mistakes = runner.findings.value.diagnostics.filter(({ place }) => place?.file === LESSON_FILE);
  const problems = [...mistakes, ...(report.value?.diagnostics ?? [])];
  const applied = runner.lesson.isWriting.value ? runner.lesson.appliedChange(lesson) : undefined;

  const outcome = (): string => {
    if (problems.length > 0) return countOf(problems.length, "problem");
    return report.error ?? (report.value ? "No problems" : "Checking…");
  };

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="lesson-author" aria-label="Check of the lesson" aria-busy={!report.current} tabIndex={0}>
      <p>
        <strong>Preview</strong>
        <span class="ui-grow">{outcome()}</span>
        <DocsLink topic="lessons" class="pg-link">
          How to write it
        </DocsLink>
      </p>
      {applied && (
        <p>
          <span class="ui-grow">“{applied.title}” is applied. Undo it before you edit or share the files.</span>
          <button type="button" class="pg-button" onClick={() => loadLessonFiles(props)}>
            Undo it
          </button>
        </p>
      )}
      {problems.length > 0 && (
        <ul>
          {problems.map((problem, at) => (
            <Problem key={at} {...props} problem={problem} />
          ))}
        </ul>
      )}
      {report.value?.confirmed.length ? (
        <Fold title={`${countOf(report.value.confirmed.length, "check")} passed`}>
          <ul>
            {report.value.confirmed.map((sentence, at) => (
              <li key={at}>
                <Icon name="check" />
                {sentence}
              </li>
            ))}
          </ul>
        </Fold>
      ) : null}
      {lesson.captions.length > 0 && (
        <Fold title={countOf(lesson.captions.length, "caption")} opens={!runner.lesson.hasText.value}>
          <ol>
            {lesson.captions.map((caption, at) => (
              <li key={at}>
                <LessonText {...props} text={[caption]} />
              </li>
            ))}
          </ol>
        </Fold>
      )}
    </section>
  );
}

function Problem({ runner, problem }: LessonProps & { problem: Diagnostic }): JSX.Element {
  const { severity, place } = problem;
  return (
    <li data-severity={severity}>
      <Icon name={severity} />
      <div class="ui-grow">
        {place && (
          <button type="button" class="ui-link" onClick={() => runner.workspace.reveal(place)}>
            Line {place.line}
          </button>
        )}
        <ProblemText diagnostic={problem} />
      </div>
    </li>
  );
}
