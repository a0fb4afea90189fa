import { expect, test } from "vitest";
import { PANELS, readOptions } from "./options.ts";
import { splitSections } from "./sections.ts";
import { embedSnippet } from "./snippet.ts";

const optionsOf = (attributes) => readOptions((name) => attributes[name] ?? null);

test("attributes choose panels and controls, and unknown words are passed over", () => {
  expect(optionsOf({})).toMatchObject({ panels: PANELS, theme: "auto", autoplay: false });
  expect(
    optionsOf({ panels: "Timeline, graph hologram", controls: "none", theme: "sepia", autoplay: "" }),
  ).toMatchObject({
    panels: ["graph", "timeline"],
    controls: [],
    theme: "auto",
    autoplay: true,
  });
  expect(optionsOf({ controls: "", autoplay: "false" })).toEqual(optionsOf({}));
});

test("text is split into files, without the indentation of the page around it", () => {
  const text = "\n    a = <<EOT\n      kept\n    EOT\n\n    -- scenario.hcl --\n    seed = 2\n  ";
  expect(splitSections(text, "main.tf")).toEqual([
    ["main.tf", "a = <<EOT\n  kept\nEOT\n\n"],
    ["scenario.hcl", "seed = 2\n"],
  ]);
});

test("headers are found in text saved on Windows", () => {
  const files = splitSections("-- a.tf --\r\nx = 1\r\n-- m/b.tf --\r\ny = 2\r\n", "main.tf");
  expect(files.map(([name, text]) => [name, text.trim()])).toEqual([
    ["a.tf", "x = 1"],
    ["m/b.tf", "y = 2"],
  ]);
});

test("a snippet names the site's own files and keeps a title as text", () => {
  const options = { panels: ["graph", "why"], controls: [], autoplay: true, title: '"><b>{{x}}' };
  expect(embedSnippet("element", "https://example.org/p/", "abc", options)).toBe(
    '<script type="module" src="https://example.org/p/embed.js"></script>\n' +
      '<plan-ground panels="graph why" controls="none" autoplay link="abc"></plan-ground>',
  );
  const frame = embedSnippet("iframe", "https://example.org/p/", "abc", options);
  expect(frame).toContain('src="https://example.org/p/embed.html?panels=graph,why&amp;controls=none&amp;autoplay#abc"');
  expect(frame).toContain('title="&#34;&#62;&#60;b&#62;&#123;&#123;x&#125;&#125;"');
});
