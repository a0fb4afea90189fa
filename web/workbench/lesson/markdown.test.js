// What a stranger's Markdown can put on the page.

import { afterAll, expect, test } from "vitest";
import { createEngine } from "../../engine/node.ts";
import { renderMarkdown } from "./render-markdown";

const engine = createEngine();
afterAll(() => engine.close());

/** Every element that the Markdown renders to, with its attributes, and all of its text. */
async function rendered(source) {
  const elements = [];
  const textOf = (node) => {
    if (typeof node === "string") return node;
    if (Array.isArray(node)) return node.map(textOf).join("");
    const { children, ...attributes } = node.props;
    elements.push({ tag: node.type, ...attributes });
    return textOf(children);
  };
  const { introduction } = await engine.open().readLesson({ "lesson.md": source });
  const text = textOf(renderMarkdown(introduction));
  return { elements, text };
}

test("ordinary Markdown keeps its structure", async () => {
  const { elements, text } = await rendered(
    "A *b*\r\n**c** `<d>` &amp; \\*\n\n1. e\n\n> f\n\n#### g\n\n```hcl\nh\n```",
  );
  expect(elements.map(({ tag }) => tag).join(" ")).toBe("p em strong code ol li blockquote p h4 pre");
  expect(text).toBe("A b c <d> & *efgh\n");
});

test.each([
  "<script>alert(1)</script>",
  '<img src="https://example.com/a.png" onerror="alert(1)">',
  'a <a href="https://example.com" style="position:fixed">b</a>',
  "<iframe src=x></iframe>",
  "<!-- hidden -->",
])("HTML is shown as text: %s", async (source) => {
  expect(await rendered(source)).toEqual({ elements: [{ tag: "p" }], text: source });
});

test.each(["![a cat](https://example.com/a.png)", "![a cat][1]\n\n[1]: a.png", "![a cat](data:image/png;base64,AAAA)"])(
  "only the description of an image is shown: %s",
  async (source) => {
    expect(await rendered(source)).toEqual({ elements: [{ tag: "p" }], text: "a cat" });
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
])("%s does not become a link", async (target) => {
  for (const source of [`[a](${target})`, `[a]\n\n[a]: ${target}`]) {
    expect((await rendered(source)).elements.filter(({ tag }) => tag !== "p")).toEqual([]);
  }
});

test("a web link opens in a new tab, and its tooltip is its real address", async () => {
  const address = "https://example.com/a";
  const link = {
    tag: "a",
    class: "pg-link",
    href: address,
    title: address,
    "data-host": "example.com",
    target: "_blank",
    rel: "noopener noreferrer",
  };
  for (const source of [`[a](${address} "https://example.org")`, `<${address}>`]) {
    expect((await rendered(source)).elements).toEqual([{ tag: "p" }, link]);
  }
});

test.each([
  ["emphasis", `${"*".repeat(20_000)}a${"*".repeat(20_000)}`],
  ["quotes", `a\n\n${">".repeat(20_000)} b`],
  ["lists", `a\n\n${"- ".repeat(20_000)}b`],
  ["brackets", `${"[".repeat(20_000)}a`],
  ["images", `${"![".repeat(5000)}a${"](b)".repeat(5000)}`],
])("deeply nested %s neither hang nor overflow the stack", async (_, source) => {
  const { elements, text } = await rendered(source);
  expect(text).toContain("a");
  expect(elements.length).toBeLessThan(50);
});
