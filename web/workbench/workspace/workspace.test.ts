import { expect, test } from "vitest";
import { Workspace } from "./workspace";

const make = () =>
  new Workspace(new Map(Object.entries({ "main.tf": "a", "modules/app/main.tf": "b", "modules/app/x.tf": "c" })));

test("renaming a folder moves its files and keeps the open one open", () => {
  const workspace = make();
  workspace.openPath.value = "modules/app/x.tf";
  expect(workspace.rename("modules/app", "web")).toBeUndefined();
  expect(Object.fromEntries(workspace.files.value)).toEqual({ "main.tf": "a", "web/main.tf": "b", "web/x.tf": "c" });
  expect(workspace.openPath.value).toBe("web/x.tf");
});

test.each([
  ["main.tf", "main.tf already exists."],
  ["modules", "modules is a folder."],
  ["main.tf/x.tf", "main.tf is a file, not a folder."],
  ["a//b.tf", "Use a path inside the scenario, such as modules/app/main.tf."],
])("renaming to %s is refused and changes nothing", (path, reason) => {
  const workspace = make();
  const before = workspace.files.value;
  expect(workspace.rename("modules/app/x.tf", path)).toBe(reason);
  expect(workspace.files.value).toBe(before);
});

test("removing a folder removes its files and opens another", () => {
  const workspace = make();
  workspace.openPath.value = "modules/app/x.tf";
  workspace.remove("modules");
  expect([...workspace.files.value.keys()]).toEqual(["main.tf"]);
  expect(workspace.openPath.value).toBe("main.tf");
});
