// The three steps of a lesson: Predict, Explain and Goal.

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import type { GoalVerdict, Stock } from "../../engine";
import { Icon } from "../ui/icon";
import { loadLessonFiles, rootOf, startAgain, watch } from "./actions";
import type { LessonProps } from "./host";
import { ChangeFold, Fold, Footnotes, LessonText } from "./prose";
import { casesIn, renderMarkdown } from "./render-markdown";

const STOCK_LABELS: Record<Stock, string> = {
  yes: "stock Terraform",
  partly: "with a workaround",
  no: "needs the proposal",
};

interface StepProps extends LessonProps {
  /** The index of the answer that the learner chose. */
  guess: Signal<number | null>;
  /** Goes on to what follows, if anything does. */
  onDone?: () => void;
}

export function Predict({ guess, onDone, ...props }: StepProps): JSX.Element {
  const { predict, question } = props.lesson;
  const lacksGuess = question !== null && guess.value === null;

  const submit = (event: Event): void => {
    event.preventDefault();
    onDone?.();
  };

  return (
    <form onSubmit={submit}>
      <LessonText {...props} text={predict} />
      {question && (
        <fieldset class="lesson-answers">
          <legend>{renderMarkdown(question.text)}</legend>
          {question.choices.map((choice, at) => (
            <label key={at}>
              <input
                type="radio"
                name="guess"
                checked={guess.value === at}
                onChange={() => {
                  guess.value = at;
                }}
              />
              <span>{renderMarkdown(choice)}</span>
            </label>
          ))}
        </fieldset>
      )}
      <button type="submit" class={lacksGuess ? "pg-button" : "pg-button pg-primary"}>
        {lacksGuess ? "Run it without a guess" : "Run it and see"}
      </button>
    </form>
  );
}

export function Explain({ guess, onDone, ...props }: StepProps): JSX.Element {
  const { runner, lesson } = props;
  const { question, explain, experiments, terraform, stock } = lesson;
  const cases = casesIn([...explain, ...experiments.flatMap(({ text }) => text), ...terraform]);
  const isCorrect = guess.value === question?.answer;

  return (
    <>
      {question && (
        <p class="lesson-banner" data-good={isCorrect}>
          <Icon name={isCorrect ? "check" : "info"} />
          <span>
            <strong>
              {guess.value === null ? "The answer:" : isCorrect ? "As you predicted:" : "Not quite. The answer:"}
            </strong>{" "}
            {renderMarkdown(question.choices[question.answer])}
          </span>
        </p>
      )}
      <button type="button" class="pg-button lesson-watch" onClick={(event) => watch(runner, rootOf(event))}>
        Watch the run
      </button>
      <LessonText {...props} text={explain} cases={cases} />
      {experiments.length > 0 && <h3>Experiments</h3>}
      {experiments.map((change, at) => (
        <ChangeFold key={at} {...props} change={change} cases={cases} />
      ))}
      {terraform.length > 0 && (
        <h3>
          In Terraform today
          {stock && (
            <span class="pg-tag" data-proposed={stock !== "yes" || undefined}>
              {STOCK_LABELS[stock]}
            </span>
          )}
        </h3>
      )}
      <LessonText {...props} text={terraform} cases={cases} />
      <div class="lesson-buttons">
        {onDone && (
          <button type="button" class="pg-button pg-primary" onClick={onDone}>
            Your turn
          </button>
        )}
        {!runner.lesson.isAtStart.value && (
          <button type="button" class="pg-button" onClick={() => loadLessonFiles(props)}>
            Restore the lesson's files
          </button>
        )}
      </div>
      <Footnotes cases={cases} />
    </>
  );
}

export function Goal({ verdict, ...props }: LessonProps & { verdict: GoalVerdict | undefined }): JSX.Element {
  const { host, runner, lesson } = props;
  const { goal, hint, solution } = lesson;
  const cases = casesIn([...goal, ...hint, ...(solution?.text ?? [])]);
  const stale = runner.viewer.stale.value;
  const isSolved = verdict?.met === true && !stale;

  return (
    <>
      <LessonText {...props} text={goal} cases={cases} />
      {lesson.conditions.length > 0 && (verdict || stale) && (
        <Checklist verdict={stale ? undefined : verdict} requiredVariant={lesson.variant} />
      )}
      {isSolved && (
        <p class="lesson-banner" data-good="true">
          <Icon name="check" />
          <span>
            <strong>Solved.</strong> {host.farewell}
          </span>
        </p>
      )}
      <div class="lesson-buttons">
        {host.next && isSolved && (
          <button type="button" class="pg-button pg-primary" onClick={host.next.open}>
            Next: {host.next.title}
          </button>
        )}
        {!runner.lesson.isAtStart.value && (
          <button type="button" class="pg-button" onClick={() => startAgain(props)}>
            Start again
          </button>
        )}
      </div>
      {hint.length > 0 && (
        <Fold title="Hint">
          <LessonText {...props} text={hint} cases={cases} keepsFiles />
        </Fold>
      )}
      {solution && <ChangeFold {...props} change={solution} cases={cases} />}
      <Footnotes cases={cases} />
    </>
  );
}

interface ChecklistProps {
  /** Absent while the files have errors. */
  verdict: GoalVerdict | undefined;
  requiredVariant: string | null;
}

function Checklist({ verdict, requiredVariant }: ChecklistProps): JSX.Element {
  const caption = (): JSX.Element => {
    if (!verdict) return <>The goal will be checked once the errors are fixed.</>;
    if (verdict.variant === null) return <>This goal needs a variant named {requiredVariant}.</>;

    return (
      <>
        {requiredVariant || verdict.met ? "In the variant" : "Any variant may meet the goal. The closest so far is"}{" "}
        <strong>{verdict.variant}</strong>:
      </>
    );
  };
  return (
    <div class="lesson-checks">
      <p>{caption()}</p>
      <ul aria-label="Conditions">
        {verdict?.checks.map(({ text, met, actual, changes }, at) => (
          <li key={at} data-met={met}>
            <Icon name={met ? "check" : "close"} />
            <span class="pg-unseen">{met ? "Met:" : "Not met:"}</span>
            <span class="ui-grow">
              {text}
              {changes.map((change) => (
                <small key={change} class="lesson-change">
                  {change}
                </small>
              ))}
            </span>
            {actual && <small>now {actual}</small>}
          </li>
        ))}
      </ul>
    </div>
  );
}
