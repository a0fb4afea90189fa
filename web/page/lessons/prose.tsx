import type { JSX } from "preact";
import { Icon } from "../../workbench/ui/icon";
import type { PanelProps } from "../extension";
import { hasFiles, load, play, show } from "./actions";
import { type Lesson, withDiffs } from "./lesson";
import { type Diff, type Line, linksIn, type Section } from "./markup";

export interface LessonProps extends PanelProps {
  lesson: Lesson;
}

interface WordsProps {
  line: Line;
  /** The recorded cases that the footnotes list. */
  cases?: readonly string[];
  onShow?: (target: string) => void;
}

const DIFF_TAGS = { "+": "ins", "-": "del" } as const;

export function Words({ line, cases = [], onShow }: WordsProps): JSX.Element {
  const words = line.map((inline, at) => {
    if (inline.kind !== "link") {
      const Tag = inline.kind === "text" ? "span" : inline.kind;
      return <Tag key={at}>{inline.text}</Tag>;
    }
    const [content, [scheme, target]] = [<Words key={at} line={inline.content} />, inline.target.split(":")];
    if (scheme === "case") {
      return (
        <span key={at}>
          {content}
          <sup title={`Recorded from the real tool: ${target}`}>{cases.indexOf(target) + 1}</sup>
        </span>
      );
    }
    if (scheme !== "show") return content;
    // A button would not wrap with the words around it.
    const follow = (event: Event): void => {
      event.preventDefault();
      onShow?.(target);
    };
    return (
      <a key={at} class="pg-link" href={location.hash} onClick={follow}>
        {content}
      </a>
    );
  });
  return <>{words}</>;
}

/** A section's paragraphs. Its links point into the run that it speaks of, which they bring back if need be. */
export function Paragraphs({ page, runner, lesson, section, cases }: SectionProps): JSX.Element {
  const onShow = async (target: string): Promise<void> => {
    // A hint must not take away the attempt that it is helping with.
    const shown = section === lesson.hint ? runner : await load(page, lesson, section.diffs);
    if (shown) show(page, shown, target);
  };
  return (
    <>
      {section.paragraphs.map((line, at) => (
        <p key={at}>
          <Words line={line} cases={cases} onShow={onShow} />
        </p>
      ))}
    </>
  );
}

interface SectionProps extends LessonProps {
  section: Section;
  cases?: readonly string[];
}

/** An experiment, a hint or a solution: folded, with a button that runs its change if it has one. */
export function Fold(props: SectionProps): JSX.Element {
  const { page, runner, lesson, section } = props;
  const running = section.diffs.length > 0 && hasFiles(runner, withDiffs(lesson.files, section.diffs));
  const toggle = async (): Promise<void> => {
    const loaded = await load(page, lesson, running ? [] : section.diffs);
    if (loaded) play(loaded);
  };
  return (
    <details class="lesson-fold" ref={(element) => void (element && running && element.toggleAttribute("open", true))}>
      <summary>
        {section.title}
        <Icon name="chevron" />
      </summary>
      {section.diffs.map((diff, at) => (
        <DiffView key={at} diff={diff} />
      ))}
      {section.diffs.length > 0 && (
        <button type="button" class="pg-button" onClick={toggle}>
          {running ? "Take it back" : "Run this"}
        </button>
      )}
      <Paragraphs {...props} />
    </details>
  );
}

function DiffView({ diff: { file, lines } }: { diff: Diff }): JSX.Element {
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

export function casesIn(sections: readonly Section[]): string[] {
  const lines = sections.flatMap(({ paragraphs }) => paragraphs);
  return [...new Set(linksIn(lines, "case:").map(({ target }) => target))];
}

export function Footnotes({ cases }: { cases: readonly string[] }): JSX.Element {
  return (
    <div class="lesson-notes">
      <p>
        The cloud and its times are invented for this lesson.
        {cases.length > 0 && " Numbered statements were recorded from Terraform or OpenTofu, in these test cases:"}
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
