// Turns a lesson's parsed Markdown into Preact nodes. Text stays text, and nothing is loaded from elsewhere.

import type { ComponentChildren, JSX } from "preact";
import type { Markdown } from "../../engine";

export interface LessonLinks {
  /** The test cases that the footnotes list, which give the footnotes their numbers. */
  cases?: readonly string[];
  /** Receives the pointer of a `show:` link that was clicked. */
  onShow?: (pointer: string, event: Event) => void;
}

export function renderMarkdown(nodes: readonly Markdown[], links: LessonLinks = {}): ComponentChildren {
  return nodes.map((node) => renderNode(node, links));
}

function renderNode(node: Markdown, links: LessonLinks): ComponentChildren {
  if (node.kind === "text") return node.text;

  const content = renderMarkdown(node.children, links);
  switch (node.kind) {
    case "element":
      return <node.tag>{node.tag === "table" ? <tbody>{content}</tbody> : content}</node.tag>;
    case "numbered":
      return <ol start={node.start}>{content}</ol>;
    case "web":
      return webLink(node.address, content);
    case "case": {
      const number = (links.cases ?? []).indexOf(node.name) + 1;
      return [content, number > 0 && <sup title={`Cites the test case ${node.name}`}>{number}</sup>];
    }
    case "show": {
      const onClick = (event: Event): void => {
        event.preventDefault();
        links.onShow?.(node.pointer, event);
      };
      // This is a link and not a button, because a button would not wrap with the words around it.
      return (
        <a class="pg-link" href={globalThis.location?.hash || "#"} onClick={onClick}>
          {content}
        </a>
      );
    }
  }
}

/**
 * Opens in a new tab, so that unsaved work stays, and tells the other site nothing about this page. The host is shown
 * after the text, which may claim to lead anywhere. An address with a user name could disguise the host, so it is no link.
 */
function webLink(address: string, content: ComponentChildren): JSX.Element | ComponentChildren {
  if (!URL.canParse(address)) return content;
  const { href, protocol, host, username, password } = new URL(address);
  if (!/^https?:$/.test(protocol) || username !== "" || password !== "") return content;

  return (
    <a class="pg-link" href={href} title={href} data-host={host} target="_blank" rel="noopener noreferrer">
      {content}
    </a>
  );
}

/** The test cases that some text cites, in the order of their footnotes. */
export function casesIn(nodes: readonly Markdown[]): string[] {
  const namesIn = (node: Markdown): string[] =>
    node.kind === "text" ? [] : [...(node.kind === "case" ? [node.name] : []), ...node.children.flatMap(namesIn)];
  return [...new Set(nodes.flatMap(namesIn))];
}
