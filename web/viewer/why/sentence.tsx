// Shows the engine's sentences, whose parts can link to an instance, a moment, a setting or a line of source.

import type { ComponentChildren, JSX } from "preact";
import type { Link, Sentence } from "../../engine/wire.ts";
import type { Viewer } from "../viewer.ts";

interface LinkedProps {
  viewer: Viewer;
  link: Link | null;
  children: ComponentChildren;
}

/** Shows its children as a link if the link can be followed here, and otherwise as plain text. */
export function Linked({ viewer, link, children }: LinkedProps): JSX.Element {
  const leavesViewer = link?.kind === "source" || link?.kind === "setting";
  if (!link || (leavesViewer && !viewer.onLink)) return <span>{children}</span>;

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    (event.currentTarget as HTMLElement).click();
  };

  return (
    // biome-ignore lint/a11y/useSemanticElements: a real button cannot wrap with the sentence around it
    <span role="button" tabIndex={0} class="pg-link" onClick={() => viewer.follow(link)} onKeyDown={onKeyDown}>
      {children}
    </span>
  );
}

export function SentenceText({ viewer, sentence }: { viewer: Viewer; sentence: Sentence }): JSX.Element {
  return (
    <>
      {sentence.parts.map(({ text, code, link }, at) => (
        <Linked key={at} viewer={viewer} link={link}>
          {code ? (
            <code>
              <Breakable address={text} />
            </code>
          ) : (
            text
          )}
        </Linked>
      ))}
      {sentence.guess && (
        <>
          {" "}
          <AssumedTag />
        </>
      )}
    </>
  );
}

/** An address of more characters than this may not fit in one line of a narrow panel. */
const LONG_ADDRESS = 36;

/** Lets a long address wrap after a dot or before a key, and not in the middle of a name. */
export function Breakable({ address }: { address: string }): JSX.Element {
  const steps = address.length > LONG_ADDRESS ? address.split(/(?<=\.)|(?=\[")/) : [address];
  return <>{steps.flatMap((step, at) => (at === 0 ? [step] : [<wbr key={at} />, step]))}</>;
}

export function AssumedTag(): JSX.Element {
  return (
    <span class="pg-tag" title="This depends on a guess about the provider, or on a figure that was not measured.">
      assumed
    </span>
  );
}
