import { expect, test } from "vitest";
import { Drafts } from "./drafts";

function storageWith(entries = {}) {
  const items = new Map(Object.entries(entries));
  return {
    items,
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index],
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

const draft = {
  id: "a",
  title: "Mine",
  origin: "/examples/etcd",
  savedAt: 5,
  openPath: "main.tf",
  files: new Map([
    ["main.tf", "# é\r\n"],
    ["f.zip", new Uint8Array([0, 255])],
  ]),
};

// Every later release must read this text.
const VERSION_1 = String.raw`{"version":1,"title":"Mine","origin":"/examples/etcd","savedAt":5,"openPath":"main.tf","files":[["main.tf","# é\r\n"],["f.zip","AP8=","base64"]]}`;

test("a draft of version 1 opens whole", () => {
  const storage = storageWith({ "planground.draft.a": VERSION_1 });
  expect(new Drafts(() => storage).read("a")).toEqual(draft);
});

test("a draft comes back as it was written", () => {
  const storage = storageWith();
  new Drafts(() => storage).write(draft);
  expect(new Drafts(() => storage).read("a")).toEqual(draft);
});

test("damaged drafts and those of a later release are not listed, and stay stored", () => {
  const storage = storageWith({
    "planground.draft.a": VERSION_1,
    "planground.draft.b": VERSION_1.slice(0, 40),
    "planground.draft.c": VERSION_1.replace('"version":1', '"version":2'),
  });
  expect(new Drafts(() => storage).list().map(({ id }) => id)).toEqual(["a"]);
  expect(storage.items.size).toBe(3);
});

test("without storage a draft is held in memory, and known to be at risk", () => {
  const drafts = new Drafts(() => {
    throw new Error("blocked");
  });
  drafts.write(draft);
  expect(drafts.read("a")).toEqual(draft);
  expect(drafts.atRisk.value).toBe(true);
});
