// Shows the sections of a lesson: their text with its special links, their diffs and their footnotes.

import type { ComponentChildren, JSX } from "preact";
import type { LessonChange, LessonDiff, Markdown } from "../../engine";
import { Icon } from "../ui/icon";
import { loadLessonFiles, rootOf, show, watch } from "./actions";
import type { LessonProps } from "./host";
import { renderMarkdown } from "./render-markdown";

const DIFF_TAGS = { "+": "ins", "-": "del" } as const;

interface TextProps extends LessonProps {
  text: readonly Markdown[];
  cases?: readonly string[];
  /** The change after which the text describes the run. Without one, it describes the lesson's start. */
  change?: LessonChange;
  /** Whether its links leave the files as they are. A hint must not take away the attempt that it is helping with. */
  keepsFiles?: boolean;
}

/** Some of a lesson's text. Following one of its links first loads the files that it is about. */
export function LessonText({ text, cases, change, keepsFiles, ...props }: TextProps): JSX.Element {
  const onShow = async (pointer: string, event: Event): Promise<void> => {
    const root = rootOf(event);
    const runner = keepsFiles ? props.runner : await loadLessonFiles(props, change);
    if (runner) await show({ ...props, runner }, pointer, root);
  };
  return <>{renderMarkdown(text, { cases, onShow })}</>;
}

interface FoldProps {
  title: string;
  /** It opens when this becomes true, and otherwise stays as the reader leaves it. */
  opens?: boolean;
  children: ComponentChildren;
}

export function Fold({ title, opens, children }: FoldProps): JSX.Element {
  return (
    <details class="lesson-fold" ref={(element) => void (element && opens && element.toggleAttribute("open", true))}>
      <summary>
        {title}
        <Icon name="chevron" />
      </summary>
      {children}
    </details>
  );
}

/** An experiment or the solution. It starts collapsed, and has a button to apply its diffs if it has any. */
export function ChangeFold({
  change,
  cases,
  ...props
}: Omit<TextProps, "text"> & { change: LessonChange }): JSX.Element {
  const isApplied = props.runner.lesson.appliedChange(props.lesson) === change;

  const toggle = async (event: Event): Promise<void> => {
    const root = rootOf(event);
    const loaded = await loadLessonFiles(props, isApplied ? undefined : change);
    if (loaded) watch(loaded, root);
  };

  return (
    <Fold title={change.title} opens={isApplied}>
      {change.diffs.map((diff, at) => (
        <DiffView key={at} diff={diff} />
      ))}
      {change.written === null && <p class="ui-muted">This change does not fit the files that were opened.</p>}
      {change.written !== null && change.diffs.length > 0 && (
        <button type="button" class="pg-button" onClick={toggle}>
          {isApplied ? "Undo this change" : "Run this change"}
        </button>
      )}
      <LessonText {...props} text={change.text} cases={cases} change={change} />
    </Fold>
  );
}

function DiffView({ diff: { file, lines } }: { diff: LessonDiff }): JSX.Element {
  return (
    <figure class="lesson-diff">
      <figcaption>{file}</figcaption>
      <pre>
        {lines.map((line, at) => {
          const Tag = DIFF_TAGS[line[0] as "+" | "-"] ?? "span";
          return <Tag key={at}>{line}</Tag>;
        })}
      </pre>
    </figure>
  );
}

export function Footnotes({ cases }: { cases: readonly string[] }): JSX.Element {
  return (
    <div class="lesson-notes">
      <p>
        The cloud and its timings are simulated.
        {cases.length > 0 &&
          " For the numbered statements, the lesson cites these recordings of Terraform or OpenTofu:"}
      </p>
      {cases.length > 0 && (
        <ol>
          {cases.map((name) => (
            <li key={name}>{name}</li>
          ))}
        </ol>
      )}
    </div>
  );
}
