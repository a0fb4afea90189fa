/** Instance keys that mean something in DOT, Mermaid, Markdown or HTML. */
export const AWKWARD_KEYS = [
  'say "hi"',
  "a]b[c",
  "(x) {y} |z|",
  "back\\slash\\N\\",
  "<b>&amp;</b>",
  "#quot; %% ; --> end",
  "**bold** _it_ `code` $$x$$",
  "direction TB",
  "style a fill:#fff;",
  "größe 日本",
];

export const AWKWARD_CONFIGURATION = `resource "acme_net" "main" {}
resource "acme_vm" "web" {
  for_each = toset(${JSON.stringify(AWKWARD_KEYS)})
  net      = acme_net.main.id
}
`;

export const AWKWARD_LABELS = [
  "create acme_net.main",
  ...AWKWARD_KEYS.map((key) => `create acme_vm.web[${JSON.stringify(key)}]`),
].sort();
