import type { ComponentChildren, JSX } from "preact";
import type { Link, Sentence } from "../../engine/wire.ts";
import type { Viewer } from "../viewer.ts";

interface LinkedProps {
  viewer: Viewer;
  link: Link | null;
  children: ComponentChildren;
}

/** A link, where there is somewhere for it to lead. */
export function Linked({ viewer, link, children }: LinkedProps): JSX.Element {
  const outward = link?.kind === "source" || link?.kind === "setting";
  if (!link || (outward && !viewer.onLink)) return <span>{children}</span>;
  return (
    <button type="button" class="pg-link" onClick={() => viewer.follow(link)}>
      {children}
    </button>
  );
}

export function SentenceText({ viewer, sentence }: { viewer: Viewer; sentence: Sentence }): JSX.Element {
  return (
    <>
      {sentence.parts.map(({ text, code, link }, at) => (
        <Linked key={at} viewer={viewer} link={link}>
          {code ? <code>{text}</code> : text}
        </Linked>
      ))}
      {sentence.guess && (
        <>
          {" "}
          <span class="pg-tag" title="This rests on a guess or an assumed figure.">
            assumed
          </span>
        </>
      )}
    </>
  );
}
