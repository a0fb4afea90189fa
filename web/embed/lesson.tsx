// A lesson in an embed. This is a separate module, so that an embed downloads it only if its scenario has a lesson.

import { type Signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { LessonHost } from "../workbench/lesson/host.ts";
import lessonStyles from "../workbench/lesson/lesson.css?inline";
import { LessonPanel } from "../workbench/lesson/panel.tsx";
import type { OpenLesson } from "../workbench/lesson/state.ts";
import ui from "../workbench/ui/ui.css?inline";
import type { Runner } from "../workbench/workspace/runner.ts";

export const styles = [ui, lessonStyles];

interface EmbeddedLessonProps {
  runner: Runner;
  lesson: OpenLesson;
  hidesRuns: Signal<boolean>;
}

/** It stores no progress, because the browser's storage belongs to the host page. */
export function EmbeddedLesson({ runner, lesson, hidesRuns }: EmbeddedLessonProps): JSX.Element {
  const notice = useSignal<string | null>(null);
  const ownWork = useSignal<OpenLesson["start"] | null>(null);

  const host: LessonHost = {
    title: "Lesson",
    record: {},
    remember() {},
    hidesRuns,
    notify(text) {
      notice.value = text;
    },
    // The drawer opens Why? by itself when something is selected.
    showWhy() {},
    setWorkAside() {
      ownWork.value = runner.workspace.files.peek();
      notice.value = "Your own changes have been set aside.";
      return runner;
    },
  };

  const bringBack = (): void => {
    if (ownWork.value) runner.workspace.restore("bringing back your changes", ownWork.value);
    ownWork.value = null;
    notice.value = null;
  };

  return (
    <div class="embed-lesson" data-alone={hidesRuns.value}>
      <LessonPanel host={host} runner={runner} lesson={lesson} />
      <p role="status">
        {notice.value}
        {ownWork.value && (
          <button type="button" class="pg-button" onClick={bringBack}>
            Bring my changes back
          </button>
        )}
      </p>
    </div>
  );
}
