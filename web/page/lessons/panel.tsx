// The panel beside the editor that leads the learner through a lesson.

import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Run } from "../../engine";
import { Icon } from "../../workbench/ui/icon";
import { type Tab, Tabs } from "../../workbench/ui/tabs";
import { useAnswer } from "../../workbench/ui/use-answer";
import type { CollectionEntry, PanelProps } from "../extension";
import type { Page } from "../session/page";
import { entryRoute } from "../session/route";
import { play } from "./actions";
import { judge } from "./goal";
import { LESSONS, LESSONS_ID, type Lesson, type LessonEntry } from "./lesson";
import { progress } from "./progress";
import { Explain, Goal, Predict } from "./steps";

/** How far the learner has got in a lesson. */
interface Visit {
  lesson: Lesson;
  step: Signal<string>;
  guess: Signal<number | null>;
  /** The run of the lesson as it starts. */
  originalRun?: Promise<Run | null>;
}

/** This is kept outside the component, which is mounted again whenever a lesson goes back to its own files. */
let currentVisit: Visit | undefined;

export function LessonPanel({ page, runner, entry }: PanelProps & { entry: CollectionEntry }): JSX.Element {
  const lesson = (entry as LessonEntry).read();
  const isDraft = page.opened.value?.autosave.isDraft.value === true;
  if (currentVisit?.lesson !== lesson) {
    currentVisit = { lesson, step: signal(isDraft ? "goal" : "predict"), guess: signal(null) };
  }

  const visit = currentVisit;
  const { step, guess } = visit;
  const element = useRef<HTMLElement>(null);

  // The runs are hidden at first, because they would give the answer away. Once they have been seen, they stay.
  const hasSeenRuns = useRef(false);
  hasSeenRuns.current ||= step.value !== "predict" || isDraft;
  const hidesRuns = !hasSeenRuns.current;
  useLayoutEffect(() => {
    if (!hidesRuns) return undefined;
    page.resultsHiddenNote.value = "The run is hidden until you have made your prediction.";
    return () => {
      page.resultsHiddenNote.value = null;
    };
  }, [page, hidesRuns]);

  // The lesson's text does the explaining, so the tabs under the lanes stay collapsed until something is selected.
  useLayoutEffect(() => {
    const before = page.detailsCollapsed.peek();
    page.detailsCollapsed.value = true;
    return () => {
      page.detailsCollapsed.value = before;
    };
  }, [page]);

  useLayoutEffect(() => {
    runner.viewer.view.value = lesson.view;
  }, [runner, lesson]);

  const originalRun = useAnswer(() => (visit.originalRun ??= runOnce(page, lesson)), [visit]).value;
  const run = runner.run.value;
  const judged = useAnswer(
    () => (run && originalRun ? judge(lesson, runner.session, run, originalRun) : undefined),
    [lesson, run, originalRun],
  ).value;
  // An answer stays until the next one arrives, and must not count for another lesson meanwhile.
  const verdict = judged?.lesson === lesson ? judged : undefined;
  const isGoalMet = verdict?.met === true;

  useEffect(() => {
    if (isGoalMet) progress.solve(lesson.name);
  }, [lesson, isGoalMet]);

  const advance = (to: string): void => {
    step.value = to;
    // The button that had the focus is about to disappear.
    requestAnimationFrame(() => {
      element.current?.querySelector<HTMLElement>("[role=tabpanel]")?.focus({ preventScroll: true });
      if (to === "goal") element.current?.scrollIntoView({ block: "start" });
    });
  };

  const reveal = (): void => {
    advance("explain");
    play(runner);
  };

  const props = { page, runner, lesson };
  const tabs: Tab[] = [
    { id: "predict", label: "Predict", render: () => <Predict {...props} guess={guess} onDone={reveal} /> },
    {
      id: "explain",
      label: "Explain",
      render: () => <Explain {...props} guess={guess} onDone={() => advance("goal")} />,
    },
    { id: "goal", label: "Goal", render: () => <Goal {...props} verdict={verdict} /> },
  ];

  return (
    <section ref={element} class="lesson" aria-label="Lesson">
      <Heading page={page} lesson={lesson} />
      <Tabs
        label="Steps of the lesson"
        tabs={tabs}
        current={step}
        onChoose={() => hidesRuns && step.peek() !== "predict" && runner.viewer.clock.autoplay()}
        aside={
          <span class="lesson-status" role="status">
            {isGoalMet && <Icon name="check" />}
            {isGoalMet && "Goal met"}
          </span>
        }
      />
    </section>
  );
}

/** The lesson's title, under a row of links that lead to every lesson and show which are solved. */
function Heading({ page, lesson }: { page: Page; lesson: Lesson }): JSX.Element {
  return (
    <div class="lesson-heading">
      <nav aria-label="Lessons">
        {LESSONS.map(({ name, title }, at) => {
          const solved = progress.isSolved(name);
          const label = `${at + 1}. ${title}${solved ? ", solved" : ""}`;
          const route = entryRoute(LESSONS_ID, name);

          const follow = (event: MouseEvent): void => {
            if (event.ctrlKey || event.metaKey || event.shiftKey) return;
            event.preventDefault();
            page.go(route);
          };

          return (
            <a
              key={name}
              href={`#${route}`}
              title={label}
              aria-label={label}
              aria-current={name === lesson.name ? "page" : undefined}
              data-solved={solved}
              onClick={follow}
            >
              {solved ? <Icon name="check" /> : at + 1}
            </a>
          );
        })}
      </nav>
      <h2>{lesson.title}</h2>
    </div>
  );
}

async function runOnce({ engine }: Page, { files }: Lesson): Promise<Run | null> {
  const session = engine.open();
  try {
    return (await session.update(Object.fromEntries(files)))?.run ?? null;
  } finally {
    session.close();
  }
}
