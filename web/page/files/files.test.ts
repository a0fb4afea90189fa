import { expect, test } from "vitest";
import { contentOf, isBinary } from "../../workbench/workspace/content";
import { isIgnored } from "./gather";

const text = 'name = "café"\r\n';
const utf16 = (text) => Buffer.from(text, "utf16le");

const engine = { decodeSource: async () => undefined };

test.each([
  ["UTF-8", Buffer.from(text), "string"],
  ["UTF-8 with a byte order mark", Buffer.from(`\ufeff${text}`), "string"],
  ["UTF-16", utf16(`\ufeff${text}`), "object"],
  ["Windows-1252", Buffer.from(text, "latin1"), "object"],
])("a script in %s keeps its bytes", async (_, bytes, type) => {
  const content = await contentOf(engine, "boot.ps1", bytes);
  expect([typeof content, Buffer.from(content)]).toEqual([type, bytes]);
});

test("an archive is binary, and UTF-16 text is not", () => {
  expect([isBinary(Uint8Array.of(0x50, 0x4b, 3, 4, 0, 0)), isBinary(utf16(`\ufeff${text}`))]).toEqual([true, false]);
});

test("temporary files and providers are left out, and downloaded modules are kept", () => {
  const kept = [
    "x/main.tf",
    "x/.terraform/modules/modules.json",
    "x/.terraform/modules/vpc/main.tf",
    "x/.terraform/environment",
    "x/.auto.tfvars",
  ];
  const ignored = ["x/._main.tf", "x/main.tf~", "x/.main.tf.swp", "x/.git/config", "x/.terraform/providers/a/b"];
  expect([...ignored, ...kept].filter((path) => !isIgnored(path))).toEqual(kept);
});
