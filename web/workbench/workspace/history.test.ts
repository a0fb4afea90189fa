import { expect, test } from "vitest";
import { Workspace } from "./workspace";

const filesOf = (workspace) => Object.fromEntries(workspace.files.value);
const make = (files) => new Workspace(new Map(Object.entries(files)));

test("every kind of change is undone and redone in order, across files", () => {
  const workspace = make({ "main.tf": "a", "app/main.tf": "b", "app/f.zip": new Uint8Array([0, 1]) });
  const changes = [
    () => workspace.type("main.tf", [{ from: 1, to: 1, insert: "!" }], {}),
    () => workspace.rewrite("scenario.hcl", "seed = 2"),
    () => workspace.rename("app", "web"),
    () => workspace.type("web/main.tf", [{ from: 0, to: 1, insert: "c" }], {}),
    () => workspace.remove("main.tf"),
    () => workspace.add("main.tf"),
    () => workspace.put(new Map([["scenario.hcl", new Uint8Array([255])]])),
    () => workspace.remove("web"),
  ];
  const states = [filesOf(workspace)];
  for (const change of changes) {
    change();
    expect(filesOf(workspace)).not.toEqual(states.at(-1));
    states.push(filesOf(workspace));
  }

  for (const state of states.slice(0, -1).reverse()) {
    workspace.undo();
    expect(filesOf(workspace)).toEqual(state);
  }
  expect(workspace.history.undoable.value).toBeUndefined();

  for (const state of states.slice(1)) {
    workspace.redo();
    expect(filesOf(workspace)).toEqual(state);
  }
});

test("undo opens the file that it changes or brings back", () => {
  const workspace = make({ "main.tf": "a", "b.tf": "b", "c.tf": "c" });
  workspace.rewrite("b.tf", "B");
  workspace.remove("c.tf");
  expect(workspace.openPath.value).toBe("main.tf");
  workspace.undo();
  expect(workspace.openPath.value).toBe("c.tf");
  workspace.undo();
  expect(workspace.openPath.value).toBe("b.tf");
});

test("a gesture is one step, even over two files, and ends at an undo", () => {
  const workspace = make({ a: "1", b: "1" });
  const gesture = {};
  workspace.rewrite("a", "2");
  workspace.rewrite("a", "3", gesture);
  workspace.rewrite("b", "3", gesture);
  workspace.rewrite("a", "4", gesture);
  workspace.undo();
  expect(filesOf(workspace)).toEqual({ a: "2", b: "1" });

  workspace.rewrite("a", "5", gesture);
  expect(workspace.history.redoable.value).toBeUndefined();
  workspace.undo();
  expect(filesOf(workspace)).toEqual({ a: "2", b: "1" });
});

test("what changes nothing is not a step", () => {
  const workspace = make({ a: "1" });
  const gesture = {};
  workspace.rename("a", "a");
  workspace.rewrite("a", "2", gesture);
  workspace.rewrite("a", "1", gesture);
  expect(workspace.history.undoable.value).toBeUndefined();
});

test("only the versions of a very large file make the oldest steps go", () => {
  const stepsKept = (size) => {
    const workspace = make({ f: new Uint8Array(size) });
    for (let step = 0; step < 300; step++) workspace.put(new Map([["f", new Uint8Array(size)]]));
    let steps = 0;
    for (; workspace.history.undoable.value; steps++) workspace.undo();
    return steps;
  };
  expect(stepsKept(10_000)).toBe(300);
  expect(stepsKept(1_000_000)).toBe(100);
});
