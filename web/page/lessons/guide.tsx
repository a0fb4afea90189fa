// The column of the page that shows the open scenario's lesson.

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { LessonHost } from "../../workbench/lesson/host";
import { LessonPanel } from "../../workbench/lesson/panel";
import type { OpenLesson } from "../../workbench/lesson/state";
import { Icon } from "../../workbench/ui/icon";
import { LESSON_FILE } from "../../workbench/workspace/workspace";
import type { OpenScenario, Page } from "../session/page";
import { draftRoute, entryRoute } from "../session/route";
import { LESSONS, LESSONS_ID, progress } from "./built-in";

interface GuideProps {
  page: Page;
  opened: OpenScenario;
}

const LAST_LESSON = "That was the last lesson. To try a configuration of your own, use the Open menu.";
const HAND_IN = "To hand in your answer, send the link that Share gives you.";

/** Whether the page has a column for a lesson. One that has only captions needs it only as the author's preview. */
export function isGuided({ runner, source }: OpenScenario): boolean {
  const { open, hasText } = runner.lesson;
  if (open.value === undefined) return source?.collection.id === LESSONS_ID;
  return hasText.value || runner.workspace.openPath.value === LESSON_FILE;
}

export function Guide({ page, opened }: GuideProps): JSX.Element {
  // The lesson's text does the explaining, so the details stay closed until something is selected.
  useLayoutEffect(() => {
    const before = page.detailsCollapsed.peek();
    page.detailsCollapsed.value = true;
    return () => {
      page.detailsCollapsed.value = before;
    };
  }, [page]);

  const lesson = opened.runner.lesson.open.value;
  return <div class="page-guide">{lesson && <HostedLesson page={page} opened={opened} lesson={lesson} />}</div>;
}

function HostedLesson({ page, opened, lesson }: GuideProps & { lesson: OpenLesson }): JSX.Element {
  const { runner, autosave, source } = opened;
  const isLearning = (): boolean => !runner.lesson.isWriting.value;
  const position = isLearning() && source ? LESSONS.indexOf(source.entry) : -1;
  const builtIn = position < 0 ? undefined : LESSONS[position];
  const next = builtIn && LESSONS[position + 1];
  const key = builtIn?.name ?? `#${lesson.id}`;

  const host: LessonHost = {
    title: opened.title,
    isChecked: builtIn !== undefined,
    navigation: builtIn && <Navigation page={page} current={builtIn.name} />,
    next: next && { title: next.title, open: () => page.go(entryRoute(LESSONS_ID, next.name)) },
    farewell: builtIn ? (next ? undefined : LAST_LESSON) : isLearning() ? HAND_IN : undefined,
    record: isLearning() ? progress.of(key) : {},
    remember: (changes) => isLearning() && progress.update(key, changes),
    hidesRuns: page.resultsHidden,
    notify: (text) => page.notify("info", text),
    showWhy() {
      page.resultTab.value = "why";
    },
    setWorkAside() {
      if (builtIn) page.go(entryRoute(LESSONS_ID, builtIn.name), { resumes: false });
      else page.reopen(lesson.start);
      page.notify("info", "Your own changes are kept as a draft, under Open › Drafts.");
      return page.opened.peek()?.runner;
    },
    resumeWork() {
      const { attempt } = host.record;
      if (!attempt || attempt === autosave.id.peek() || !page.registry.find(attempt)) return false;
      page.go(draftRoute(attempt));
      return true;
    },
  };

  const attempt = autosave.isDraft.value && runner.lesson.hasOwnWork(lesson) ? autosave.id.value : undefined;
  useLayoutEffect(() => {
    if (attempt) host.remember({ attempt });
  }, [key, attempt]);

  return <LessonPanel host={host} runner={runner} lesson={lesson} />;
}

/** A row of links that lead to every built-in lesson, and show which are solved. */
function Navigation({ page, current }: { page: Page; current: string }): JSX.Element {
  return (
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
            aria-current={name === current ? "page" : undefined}
            data-solved={solved}
            onClick={follow}
          >
            {solved ? <Icon name="check" /> : at + 1}
          </a>
        );
      })}
    </nav>
  );
}
