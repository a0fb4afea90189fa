import { expect, test } from "vitest";
import { decodeText } from "./decode";
import { isLitter } from "./gather";

const text = 'name = "café"\r\n';
const utf16 = (text) => Buffer.from(text, "utf16le");

test.each([
  ["UTF-8", Buffer.from(text)],
  ["UTF-8 with a byte order mark", Buffer.from(`\ufeff${text}`)],
  ["UTF-16LE", utf16(`\ufeff${text}`)],
  ["UTF-16LE without a byte order mark", utf16(text)],
  ["UTF-16BE", utf16(`\ufeff${text}`).swap16()],
  ["Windows-1252", Buffer.from(text, "latin1")],
])("%s gives the same text", (_, bytes) => {
  expect(decodeText(bytes)).toBe(text);
});

test("an archive is not text", () => {
  expect(decodeText(new Uint8Array([0x50, 0x4b, 3, 4, 0, 0]))).toBeUndefined();
});

test("litter and providers are left out, and downloaded modules are kept", () => {
  const kept = [
    "x/main.tf",
    "x/.terraform/modules/modules.json",
    "x/.terraform/modules/vpc/main.tf",
    "x/.terraform/environment",
    "x/.auto.tfvars",
  ];
  const litter = ["x/._main.tf", "x/main.tf~", "x/.main.tf.swp", "x/.git/config", "x/.terraform/providers/a/b"];
  expect([...litter, ...kept].filter((path) => !isLitter(path))).toEqual(kept);
});
