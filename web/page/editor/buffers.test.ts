import { expect, test } from "vitest";
import { Workspace } from "../workspace/workspace";
import { Buffers } from "./buffers";

function open(text) {
  const workspace = new Workspace(new Map([["f", text]]));
  const replace = (old, insert, gesture?) => {
    const from = workspace.text("f").indexOf(old);
    workspace.splice("f", [{ from, to: from + old.length, insert }], gesture);
  };
  return { workspace, replace, buffers: new Buffers(workspace, () => []) };
}

test("one drag is one step of undo, and two drags are two", () => {
  const { workspace, replace, buffers } = open("n = 1\n");
  const [first, second] = [{}, {}];
  replace("1", "2", first);
  replace("2", "3", first);
  replace("3", "4", second);
  buffers.undo();
  expect(workspace.text("f")).toBe("n = 3\n");
  buffers.undo();
  expect(workspace.text("f")).toBe("n = 1\n");
  buffers.redo();
  expect(workspace.text("f")).toBe("n = 3\n");
});

test("a file with CRLF keeps it through a splice, undo and redo", () => {
  const { workspace, replace, buffers } = open("# é😀\r\n\r\nn = 1\r\n");
  replace("1", "2\r\nm = 3");
  buffers.undo();
  expect(workspace.text("f")).toBe("# é😀\r\n\r\nn = 1\r\n");
  buffers.redo();
  expect(workspace.text("f")).toBe("# é😀\r\n\r\nn = 2\r\nm = 3\r\n");
});
