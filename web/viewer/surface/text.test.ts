import { expect, test } from "vitest";
import { fitResourceName } from "./text.ts";

const font = { size: 10, mono: true };

test.each([
  ["instance.frontend ×4", 20, "instance.frontend ×4"],
  ["instance.frontend ×4", 17, "insta…frontend ×4"],
  ['record.site["a.example"]', 21, 'rec…site["a.example"]'],
  ["instance.frontend ×4", 9, "inst…d ×4"],
  ["slot 1,000", 7, "slo…000"],
])("%s in %i characters is %s", (label, characters, expected) => {
  expect(fitResourceName(label, characters * 6.1 + 0.1, font)).toBe(expected);
});
