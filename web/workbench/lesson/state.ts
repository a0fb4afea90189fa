// The lesson of an open scenario, and the files from which it starts.

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Lesson, LessonChange, Session } from "../../engine";
import { type Content, type Files, LESSON_FILE, type Workspace } from "../workspace/workspace";

/** A lesson, together with the files that it was read from. */
export interface OpenLesson extends Lesson {
  start: Files;
}

/**
 * A learner's lesson starts from the files as they were opened. Whoever has changed lesson.md is writing the lesson, and
 * for them it starts from the present files, because those are what a link would give to a learner.
 */
export class LessonState {
  /** Null if the scenario has no lesson, and undefined until that is known. */
  readonly open = signal<OpenLesson | null | undefined>(undefined);
  readonly isWriting: ReadonlySignal<boolean>;
  /** Whether the files are those from which the lesson starts. */
  readonly isAtStart: ReadonlySignal<boolean>;
  /** Whether the lesson has anything to read, apart from its captions. */
  readonly hasText = computed(() => stepsOf(this.open.value).length > 0);
  /** Whether the lesson asks for a prediction, so that the run must not play by itself. */
  readonly asksFirst = computed(() => stepsOf(this.open.value).includes("predict"));

  readonly #workspace: Workspace;
  readonly #session: Session;
  /** An experiment that the author is trying. It must not become the start of the lesson. */
  readonly #trial = signal<{ before: Files; after: Files } | null>(null);
  readonly #start: ReadonlySignal<Files | null>;

  /** `original` is null if it is not known what the files were before the user's changes. */
  constructor(workspace: Workspace, session: Session, original: Files | null) {
    this.#workspace = workspace;
    this.#session = session;
    const text = computed(() => workspace.files.value.get(LESSON_FILE));
    this.isWriting = computed(() => text.value !== undefined && text.value !== original?.get(LESSON_FILE));

    // The first release kept the lesson.md of a built-in lesson out of its drafts.
    const borrowsText = text.peek() === undefined && original?.has(LESSON_FILE) === true;

    this.#start = computed((): Files | null => {
      if (text.value === undefined) return borrowsText ? original : null;
      if (!this.isWriting.value) return original;
      const trial = this.#trial.value;
      const isTrying = trial && this.hasFiles(trial.after);
      return isTrying ? new Map(trial.before).set(LESSON_FILE, text.value) : workspace.files.value;
    });
    this.isAtStart = computed(() => this.#start.value !== null && this.hasFiles(this.#start.value));
  }

  /** Asks the engine for the lesson, unless it is known already. The runner calls this before every run. */
  read(): void {
    const files = this.#start.peek();
    if (!files) this.open.value = null;
    if (!files || files === this.open.peek()?.start) return;

    const show = (lesson: Lesson | null): void => {
      if (lesson && files === this.#start.peek()) this.open.value = { ...lesson, start: files };
    };
    // If the engine cannot be loaded, the run fails too, and the runner reports that.
    this.#session.readLesson(Object.fromEntries(files)).then(show, () => {});
  }

  /** Whether the open files are exactly these, whatever their lesson.md says. */
  hasFiles(wanted: Files): boolean {
    const files = this.#workspace.files.value;
    const isSame = (path: string): boolean => path === LESSON_FILE || files.get(path) === wanted.get(path);
    return [...files.keys(), ...wanted.keys()].every(isSame);
  }

  /** The experiment or the solution whose files are open, if any. */
  appliedChange(lesson: OpenLesson): LessonChange | undefined {
    const changes = [...lesson.experiments, ...(lesson.solution ? [lesson.solution] : [])];
    return changes.find((change) => change.written?.length && this.hasFiles(filesAfter(lesson, change)));
  }

  /** Whether the open files hold something that the lesson itself did not put there. */
  hasOwnWork(lesson: OpenLesson): boolean {
    return !this.isWriting.value && !this.hasFiles(lesson.start) && !this.appliedChange(lesson);
  }

  /** Opens the lesson's files with this change and no other, as one step of undo. */
  load(lesson: OpenLesson, change?: LessonChange): void {
    const after = filesAfter(lesson, change);
    // The author may have typed more since the lesson was read.
    after.set(LESSON_FILE, this.#workspace.files.peek().get(LESSON_FILE) ?? lesson.start.get(LESSON_FILE) ?? "");

    // An author who is looking at lesson.md stays there.
    const open = this.#workspace.openPath.peek();
    const shown = open === LESSON_FILE ? open : (change?.diffs.at(-1)?.file ?? open);

    const label = change ? `running “${change.title}”` : "restoring the lesson's files";
    batch(() => {
      if (change) this.#trial.value = { before: lesson.start, after };
      this.#workspace.restore(label, after, shown);
    });
  }
}

function filesAfter({ start }: OpenLesson, change: LessonChange | undefined): Map<string, Content> {
  return new Map([...start, ...(change?.written ?? [])]);
}

export const STEPS = ["predict", "explain", "goal"] as const;
export type Step = (typeof STEPS)[number];

/** What each step shows. The introduction goes with whichever step comes first. */
export function contentsOf(lesson: Lesson): Record<Step, unknown[]> {
  const given = <Part>(part: Part | null): Part[] => (part ? [part] : []);
  const { predict, question, explain, experiments, terraform, goal, conditions, hint, solution } = lesson;
  return {
    predict: [...predict, ...given(question)],
    explain: [...explain, ...experiments, ...terraform, ...given(question !== null)],
    goal: [...goal, ...conditions, ...hint, ...given(solution)],
  };
}

/** The steps that the lesson has. Every section of a lesson is optional. */
export function stepsOf(lesson: Lesson | null | undefined): Step[] {
  if (!lesson) return [];
  const contents = contentsOf(lesson);
  const steps = STEPS.filter((step) => contents[step].length > 0);
  return steps.length === 0 && lesson.introduction.length > 0 ? ["explain"] : steps;
}
