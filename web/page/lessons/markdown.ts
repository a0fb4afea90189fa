// Parses a lesson's Markdown into a small tree, with markdown-it.
//
// A lesson may come from anyone, so the tree can describe only text, links and the elements in `TAGS`. It has no way
// to hold HTML, an image or an attribute, and markdown-it's own renderer, which writes HTML, is never used.

import markdownIt, { type Token } from "markdown-it";

const TAGS = ["p", "em", "strong", "ul", "ol", "li", "blockquote", "br", "hr"] as const;

export type MarkdownNode =
  | { kind: "text" | "code"; text: string }
  /** `info` is what follows the opening fence, such as `diff main.tf`. */
  | { kind: "codeBlock"; info: string; text: string }
  | { kind: "heading"; level: number; children: MarkdownNode[] }
  /** The target is exactly as the author wrote it, and has not been checked. */
  | { kind: "link"; target: string; children: MarkdownNode[] }
  | { kind: "element"; tag: (typeof TAGS)[number]; children: MarkdownNode[] };

/** Deeper formatting is dropped and its text is kept, so that code which walks the tree cannot overflow the stack. */
const MAX_DEPTH = 30;

const parser = markdownIt("commonmark", { html: false });
// Most targets are not URLs but name an instance, such as `show:today/acme_vm.web[0]@5s`, and must not be escaped.
parser.normalizeLink = (target) => target;

export function parseMarkdown(source: string): MarkdownNode[] {
  const tokens = parser
    .parse(source, {})
    .flatMap((token) => (token.type === "inline" ? (token.children ?? []) : token));

  // The tokens are a flat list, in which each container has an opening and a closing token.
  const document: MarkdownNode[] = [];
  const openContainers = [document];
  for (const token of tokens) {
    const siblings = openContainers[openContainers.length - 1];

    if (token.nesting === -1) {
      openContainers.pop();
    } else if (token.nesting === 1) {
      const container = openContainers.length <= MAX_DEPTH ? containerFor(token) : undefined;
      if (container) siblings.push(container);
      openContainers.push(container?.children ?? siblings);
    } else {
      siblings.push(leafFor(token));
    }
  }

  return document;
}

function containerFor(token: Token): Extract<MarkdownNode, { children: unknown }> | undefined {
  if (token.type === "link_open") return { kind: "link", target: String(token.attrGet("href")), children: [] };
  if (token.type === "heading_open") return { kind: "heading", level: Number(token.tag.slice(1)), children: [] };

  // markdown-it marks the paragraphs in a compact list as hidden.
  const tag = TAGS.find((allowed) => allowed === token.tag);
  return tag && !token.hidden ? { kind: "element", tag, children: [] } : undefined;
}

function leafFor({ type, content, info }: Token): MarkdownNode {
  switch (type) {
    case "code_inline":
      return { kind: "code", text: content };
    case "fence":
    case "code_block":
      return { kind: "codeBlock", info: info.trim(), text: content };
    case "softbreak":
      return { kind: "text", text: " " };
    case "hardbreak":
      return { kind: "element", tag: "br", children: [] };
    case "hr":
      return { kind: "element", tag: "hr", children: [] };
    default:
      // The content of an image is its description, so that is all that remains of it.
      return { kind: "text", text: content };
  }
}

/** The text of some nodes, without their formatting. */
export function plainText(nodes: readonly MarkdownNode[]): string {
  return nodes.map((node) => ("children" in node ? plainText(node.children) : node.text)).join("");
}

/** The links whose targets start with `prefix`. Each comes with its text, and with the rest of its target. */
export function linksIn(nodes: readonly MarkdownNode[], prefix: string): { text: string; target: string }[] {
  return nodes.flatMap((node) => {
    if (node.kind === "link" && node.target.startsWith(prefix)) {
      return { text: plainText(node.children), target: node.target.slice(prefix.length) };
    }
    return "children" in node ? linksIn(node.children, prefix) : [];
  });
}
