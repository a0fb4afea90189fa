import { expect, test } from "vitest";
import { distinctNames } from "./names.ts";

/** Each row is an instance's address and its box, which is [type, name]. */
function namesOf(boxes, rows) {
  const cells = { address: rows.map(([address]) => address), box: rows.map(([, box]) => box) };
  const picture = { boxes: boxes.map(([resourceType, name]) => ({ resourceType, name })), cells };
  return distinctNames(picture, [...rows.keys()]);
}

test("a name gains its type, or else its module, only where it must", () => {
  const [vm, disk] = [
    ["acme_vm", "web"],
    ["acme_disk", "web"],
  ];
  expect(
    namesOf(
      [vm],
      [
        ["acme_vm.web[0]", 0],
        ["acme_vm.web[1]", 0],
      ],
    ),
  ).toEqual(["web[0]", "web[1]"]);
  expect(
    namesOf(
      [vm, disk],
      [
        ["acme_vm.web[0]", 0],
        ["acme_disk.web", 1],
      ],
    ),
  ).toEqual(["vm.web[0]", "disk.web"]);
  expect(
    namesOf(
      [vm],
      [
        ["module.a.acme_vm.web", 0],
        ['module.a["x.y"].acme_vm.web', 0],
      ],
    ),
  ).toEqual(["a.web", 'a["x.y"].web']);
});
