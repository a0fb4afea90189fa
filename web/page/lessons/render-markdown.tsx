// Turns parsed Markdown into Preact nodes. Text stays text, and nothing is loaded from elsewhere.

import type { ComponentChildren, JSX } from "preact";
import type { MarkdownNode } from "./markdown";

/** Renders a link that is not a web address. It must not put the target in an `href`. */
export type LinkRenderer = (target: string, content: ComponentChildren) => ComponentChildren;

export function renderMarkdown(nodes: readonly MarkdownNode[], renderOtherLink: LinkRenderer): ComponentChildren {
  return nodes.map((node) => renderNode(node, renderOtherLink));
}

function renderNode(node: MarkdownNode, renderOtherLink: LinkRenderer): ComponentChildren {
  switch (node.kind) {
    case "text":
      return node.text;
    case "code":
      return <code>{node.text}</code>;
    case "codeBlock":
      return <pre class="lesson-code">{node.text}</pre>;
    case "heading":
      // The panel's own headings take the levels above this one.
      return <h4>{renderMarkdown(node.children, renderOtherLink)}</h4>;
    case "element":
      return <node.tag>{renderMarkdown(node.children, renderOtherLink)}</node.tag>;
    case "link": {
      const content = renderMarkdown(node.children, renderOtherLink);
      const address = webAddressOf(node.target);
      return address ? webLink(address, content) : renderOtherLink(node.target, content);
    }
  }
}

/** Accepts only a complete http or https address. One with a user name is refused, since that can disguise the host. */
function webAddressOf(target: string): string | undefined {
  if (!/^https?:\/\//i.test(target) || !URL.canParse(target)) return undefined;

  const { href, username, password } = new URL(target);
  return username === "" && password === "" ? href : undefined;
}

/** Opens in a new tab, so that unsaved work stays, and tells the other site nothing about this page. */
function webLink(address: string, content: ComponentChildren): JSX.Element {
  return (
    <a class="pg-link" href={address} title={address} target="_blank" rel="noopener noreferrer">
      {content}
    </a>
  );
}
