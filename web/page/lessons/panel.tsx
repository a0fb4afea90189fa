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
import { LESSONS, LESSONS_ID, type Lesson } from "./lesson";
import { progress } from "./progress";
import { Explain, Goal, Predict } from "./steps";

interface Visit {
  lesson: Lesson;
  step: Signal<string>;
  guess: Signal<number | null>;
  /** The run of the lesson as it starts. */
  original?: Promise<Run | null>;
}

/** Outlives the panel, which is mounted anew when a lesson goes back to its own files. */
let latest: Visit | undefined;

export function LessonPanel({ page, runner, entry }: PanelProps & { entry: CollectionEntry }): JSX.Element {
  const lesson = entry as Lesson;
  const isDraft = page.opened.value?.autosave.isDraft.value === true;
  if (latest?.lesson !== lesson) latest = { lesson, step: signal(isDraft ? "goal" : "predict"), guess: signal(null) };
  const visit = latest;
  const { step, guess } = visit;
  const element = useRef<HTMLElement>(null);

  // The runs would give the answer away. Once seen, they stay.
  const seen = useRef(false);
  seen.current ||= step.value !== "predict" || isDraft;
  const veiled = !seen.current;
  useLayoutEffect(() => {
    if (!veiled) return undefined;
    page.veil.value = "The run is hidden until you have made your prediction.";
    return () => {
      page.veil.value = null;
    };
  }, [page, veiled]);

  // The text does the explaining, so the lanes get the room until something is selected.
  useLayoutEffect(() => {
    const before = page.detailsFolded.peek();
    page.detailsFolded.value = true;
    return () => {
      page.detailsFolded.value = before;
    };
  }, [page]);

  useLayoutEffect(() => {
    runner.viewer.view.value = lesson.view;
  }, [runner, lesson]);

  const original = useAnswer(() => (visit.original ??= runOnce(page, lesson)), [visit]).value;
  const run = runner.run.value;
  const verdict = run && original ? judge(lesson, run, original) : undefined;
  const met = verdict?.met === true;
  useEffect(() => {
    if (met) progress.solve(lesson.name);
  }, [lesson, met]);

  const advance = (to: string): void => {
    step.value = to;
    // The button that had the focus is about to go.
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
        onChoose={() => veiled && step.peek() !== "predict" && runner.viewer.clock.autoplay()}
        aside={
          <span class="lesson-status" role="status">
            {met && <Icon name="check" />}
            {met && "Goal met"}
          </span>
        }
      />
    </section>
  );
}

/** The title, under a row of marks that lead to every lesson and show which are solved. */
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
