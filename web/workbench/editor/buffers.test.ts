import { Transaction } from "@codemirror/state";
import { expect, test } from "vitest";
import { Workspace } from "../workspace/workspace";
import { Buffers } from "./buffers";

/** A workspace with one file, shown in as much of an editor as works without a document. */
function open(text) {
  const workspace = new Workspace(new Map([["f", text]]));
  const buffers = new Buffers(workspace, () => []);
  const view = {
    state: undefined,
    setState: (state) => Object.assign(view, { state }),
    update: (transactions) => view.setState(transactions.at(-1).state),
  };
  buffers.show(view, "f");

  const type = (at, insert, time = 0, userEvent = "input.type") => {
    const selection = { anchor: at + insert.length };
    const spec = { changes: { from: at, insert }, selection, userEvent, annotations: Transaction.time.of(time) };
    buffers.dispatchFromView([view.state.update(spec)], view);
  };
  return { workspace, view, type };
}

test("a burst of typing is one step; a pause, a jump or a paste starts another", () => {
  const { workspace, type } = open("--");
  type(0, "a", 0);
  type(1, "b", 400);
  type(2, "c", 2000);
  type(5, "d", 2100);
  type(6, "pasted", 2200, "input.paste");

  for (const text of ["abc--d", "abc--", "ab--", "--"]) {
    workspace.undo();
    expect(workspace.text("f")).toBe(text);
  }
});

test("the editor follows a splice, undo and redo in a file with CRLF", () => {
  const { workspace, view } = open("# é😀\r\n\r\nn = 1\r\n");
  workspace.rewrite("f", "# é😀\r\n\r\nn = 2\r\nm = 3\r\n");
  workspace.undo();
  expect(workspace.text("f")).toBe("# é😀\r\n\r\nn = 1\r\n");
  expect(view.state.doc.toString()).toBe("# é😀\n\nn = 1\n");
  workspace.redo();
  expect(view.state.doc.toString()).toBe("# é😀\n\nn = 2\nm = 3\n");
});

test("typing leaves the endings of other lines as they are", () => {
  const { workspace, type } = open("a\r\nb\nc\rd\r\n");
  type(7, "!\n");
  expect(workspace.text("f")).toBe("a\r\nb\nc\rd!\r\n\r\n");
});
