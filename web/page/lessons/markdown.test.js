// What a stranger's Markdown can put on the page.

import { expect, test } from "vitest";
import { linksIn, parseMarkdown } from "./markdown";
import { renderMarkdown } from "./render-markdown";

/** Every element that the Markdown renders to, with its attributes, and all of its text. */
function rendered(source) {
  const elements = [];
  const textOf = (node) => {
    if (typeof node === "string") return node;
    if (Array.isArray(node)) return node.map(textOf).join("");
    const { children, ...attributes } = node.props;
    elements.push({ tag: node.type, ...attributes });
    return textOf(children);
  };
  const text = textOf(renderMarkdown(parseMarkdown(source), (_, content) => content));
  return { elements, text };
}

test("ordinary Markdown keeps its structure", () => {
  const { elements, text } = rendered("A *b*\r\n**c** `<d>` &amp; \\*\n\n1. e\n\n> f\n\n#### g\n\n```hcl\nh\n```");
  expect(elements.map(({ tag }) => tag).join(" ")).toBe("p em strong code ol li blockquote p h4 pre");
  expect(text).toBe("A b c <d> & *efgh\n");
});

test.each([
  "<script>alert(1)</script>",
  '<img src="https://example.com/a.png" onerror="alert(1)">',
  'a <a href="https://example.com" style="position:fixed">b</a>',
  "<iframe src=x></iframe>",
  "<!-- hidden -->",
])("HTML is shown as text: %s", (source) => {
  expect(rendered(source)).toEqual({ elements: [{ tag: "p" }], text: source });
});

test.each(["![a cat](https://example.com/a.png)", "![a cat][1]\n\n[1]: a.png", "![a cat](data:image/png;base64,AAAA)"])(
  "only the description of an image is shown: %s",
  (source) => {
    expect(rendered(source)).toEqual({ elements: [{ tag: "p" }], text: "a cat" });
  },
);

test.each([
  "javascript:alert(1)",
  "JaVaScRiPt:alert(1)",
  "java&#9;script:alert(1)",
  "data:text/html,a",
  "blob:https://example.com/a",
  "file:///a",
  "vscode://a",
  "//example.com",
  "/a",
  "#/drafts/a",
  "https:a",
  "https://",
  "https://example.com@example.org/",
])("%s does not become a link", (target) => {
  for (const source of [`[a](${target})`, `[a]\n\n[a]: ${target}`]) {
    expect(rendered(source).elements.filter(({ tag }) => tag !== "p")).toEqual([]);
  }
});

test("a web link opens in a new tab, and its tooltip is its real address", () => {
  const address = "https://example.com/a";
  const link = {
    tag: "a",
    class: "pg-link",
    href: address,
    title: address,
    target: "_blank",
    rel: "noopener noreferrer",
  };
  for (const source of [`[a](${address} "https://example.org")`, `<${address}>`]) {
    expect(rendered(source).elements).toEqual([{ tag: "p" }, link]);
  }
});

test("the targets of a lesson's own links are kept as they were written", () => {
  const nodes = parseMarkdown('- **[`a` b](show:für/acme_vm.a["x"]@5s)** [c](case:d)');
  expect(linksIn(nodes, "show:")).toEqual([{ text: "a b", target: 'für/acme_vm.a["x"]@5s' }]);
});

test.each([
  ["emphasis", `${"*".repeat(50_000)}a${"*".repeat(50_000)}`],
  ["quotes", `a\n\n${">".repeat(50_000)} b`],
  ["lists", `a\n\n${"- ".repeat(50_000)}b`],
  ["brackets", `${"[".repeat(50_000)}a`],
  ["images", `${"![".repeat(5000)}a${"](b)".repeat(5000)}`],
])("deeply nested %s neither hang nor overflow the stack", (_, source) => {
  const { elements, text } = rendered(source);
  expect(text).toContain("a");
  expect(elements.length).toBeLessThan(50);
});
