// The panel that leads a learner through a lesson. For the lesson's author it is the preview.

import { type Signal, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { GoalVerdict } from "../../engine";
import { Icon } from "../ui/icon";
import { Note } from "../ui/note";
import { Tabs } from "../ui/tabs";
import { useAnswer, useCostlyAnswer } from "../ui/use-answer";
import { LESSON_FILE } from "../workspace/workspace";
import { play, prepareForGoal } from "./actions";
import { AuthorNotes } from "./author-notes";
import { useKeptFocus } from "./focus";
import type { LessonProps } from "./host";
import { LessonText } from "./prose";
import { contentsOf, type Step, stepsOf } from "./state";
import { Explain, Goal, Predict } from "./steps";

const STEP_LABELS: Record<Step, string> = { predict: "Predict", explain: "Explain", goal: "Goal" };

export function LessonPanel(props: LessonProps): JSX.Element {
  const { host, runner, lesson } = props;
  const element = useRef<HTMLElement>(null);
  useKeptFocus(element);

  const steps = stepsOf(lesson);
  const startedWithWork = useRef(!runner.lesson.isAtStart.peek()).current;
  const chosenStep = useSignal<Step>(host.record.step ?? (startedWithWork ? "goal" : "predict"));
  const step = steps.includes(chosenStep.value) ? chosenStep.value : steps[0];
  const guess = useSignal(host.record.guess ?? null);
  useSignalEffect(() => {
    // Merely opening a lesson stores nothing.
    const isUntouched = chosenStep.value === "predict" && guess.value === null && !host.record.step;
    if (!isUntouched) host.remember({ step: chosenStep.value, guess: guess.value ?? undefined });
  });
  useStepOfEdit(props, chosenStep);

  // The runs are hidden at first, because they would give the answer away. Once they have been seen, they stay.
  const isAuthor = runner.lesson.isWriting.value || runner.workspace.openPath.value === LESSON_FILE;
  const hasSeenRuns = useSignal(false);
  const hidesRuns = step === "predict" && !hasSeenRuns.value && !isAuthor && runner.lesson.isAtStart.value;
  useLayoutEffect(() => {
    hasSeenRuns.value = !hidesRuns;
    host.hidesRuns.value = hidesRuns;
    return () => {
      host.hidesRuns.value = false;
    };
  }, [hidesRuns]);

  useLayoutEffect(() => runner.viewer.showView(lesson.view), [runner, lesson.view]);

  const verdict = useVerdict(props);
  // While the files have errors, the run is that of earlier ones.
  const isGoalMet = verdict?.met === true && !runner.viewer.stale.value;
  useEffect(() => {
    if (isGoalMet) host.remember({ solved: true });
  }, [isGoalMet]);

  const onStepChosen = (): void => {
    if (hidesRuns && chosenStep.peek() !== "predict") play(runner);
    if (chosenStep.peek() === "goal") prepareForGoal(props);
  };

  const advance = (to: Step): void => {
    chosenStep.value = to;
    onStepChosen();
    // On a phone the button was far below the top of the text, where the answer or the goal appears.
    requestAnimationFrame(() => {
      const top = element.current?.getBoundingClientRect().top ?? 0;
      if (top < 0) element.current?.scrollIntoView({ block: "start" });
    });
  };

  const reveal = (): void => {
    hasSeenRuns.value = true;
    if (steps.length > 1) advance(steps[1]);
    if (!hidesRuns || steps.length === 1) play(runner);
  };

  const renderStep = (id: Step): JSX.Element => (
    <div class="lesson-step">
      {id === steps[0] && <LessonText {...props} text={lesson.introduction} />}
      {id === "predict" && <Predict {...props} guess={guess} onDone={reveal} />}
      {id === "explain" && (
        <Explain {...props} guess={guess} onDone={steps.includes("goal") ? () => advance("goal") : undefined} />
      )}
      {id === "goal" && <Goal {...props} verdict={verdict} />}
    </div>
  );

  const status = (
    <span class="lesson-status" role="status">
      {isGoalMet && <Icon name="check" />}
      {isGoalMet && "Goal met"}
    </span>
  );

  return (
    <section ref={element} class="lesson" aria-label="Lesson">
      <div class="lesson-heading">
        {host.navigation}
        <h2>{lesson.title ?? runner.run.value?.title ?? host.title}</h2>
        {steps.length === 1 && status}
      </div>
      {isAuthor ? <AuthorNotes {...props} /> : !host.isChecked && <DoubtNote {...props} />}
      {steps.length > 1 && (
        <Tabs
          label="Steps of the lesson"
          tabs={steps.map((id) => ({ id, label: STEP_LABELS[id], render: () => renderStep(id) }))}
          current={chosenStep}
          onChoose={onStepChosen}
          aside={status}
        />
      )}
      {steps.length === 1 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div class="ui-tab-panel lesson-only-step" tabIndex={0}>
          {renderStep(steps[0])}
        </div>
      )}
    </section>
  );
}

/** Warns a reader of a lesson that is untrue of its files, as it is in the link that a learner hands in. */
function DoubtNote({ runner, lesson }: LessonProps): JSX.Element | null {
  const { value } = useCostlyAnswer(() => runner.session.checkLesson(Object.fromEntries(lesson.start)), [lesson]);
  if (!value?.diagnostics.some(({ severity }) => severity === "error")) return null;

  return (
    <Note tone="warning">
      This lesson does not fit the files that it came with, so its text may be wrong about the run. They may be
      someone's answer. Open lesson.md to see what differs.
    </Note>
  );
}

/** The latest verdict, which stays until the next one arrives. */
function useVerdict({ runner, lesson }: LessonProps): GoalVerdict | undefined {
  const run = runner.run.value;
  const hasConditions = lesson.conditions.length > 0;
  const judge = (): Promise<GoalVerdict | null> | undefined =>
    run && hasConditions ? runner.session.judge(run, Object.fromEntries(lesson.start)) : undefined;
  const { value } = useAnswer(judge, [lesson, run]);
  return hasConditions ? value : undefined;
}

/** Turns the preview to the step whose text the author has just changed. */
function useStepOfEdit({ lesson }: LessonProps, step: Signal<Step>): void {
  const previous = useRef(lesson);
  useLayoutEffect(() => {
    const isTextEdited = previous.current.start.get(LESSON_FILE) !== lesson.start.get(LESSON_FILE);
    const [before, now] = [previous.current, lesson].map(contentsOf);
    previous.current = lesson;

    const changed = stepsOf(lesson).filter((id) => JSON.stringify(before[id]) !== JSON.stringify(now[id]));
    if (isTextEdited && changed.length > 0 && !changed.includes(step.peek())) step.value = changed[0];
  }, [lesson, step]);
}
