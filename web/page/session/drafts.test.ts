import { expect, test, vi } from "vitest";
import { Drafts } from "./drafts";
import { Shelf } from "./shelf";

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

test("without storage, writing says that it failed", () => {
  const drafts = new Drafts(() => {
    throw new Error("blocked");
  });
  expect(drafts.write(draft)).toBe(false);
  expect(drafts.list()).toEqual([]);
});

/** Finds the word "secret", and answers only when the test lets it. */
function slowReviewer() {
  const waiting = [];
  const review = (files) => {
    const holdsSecret = files.get("main.tf").includes("secret");
    const secrets = holdsSecret ? [{ location: "main.tf:1", reason: "", text: "secret", certainty: "likely" }] : [];
    return new Promise((resolve) => waiting.push(() => resolve({ paths: ["main.tf"], secrets, hasErrors: false })));
  };
  const answer = async () => {
    await vi.waitUntil(() => waiting.length > 0, { interval: 1 });
    waiting.shift()();
  };
  return { review, answer };
}

function begin(storage, review) {
  const shelf = new Shelf(new Drafts(() => storage), review);
  return { shelf, autosave: shelf.begin({ files: new Map([["main.tf", ""]]), title: "Mine", provenance: "disk" }) };
}

const storedText = (storage) => [...storage.items.values()].join();

test("what is stored is the version that was checked, not what was typed during the check", async () => {
  const [storage, { review, answer }] = [storageWith(), slowReviewer()];
  const { autosave } = begin(storage, review);
  autosave.workspace.rewrite("main.tf", "harmless");
  const first = autosave.flush();
  await answer();
  autosave.workspace.rewrite("main.tf", "harmless secret");
  expect(storedText(storage)).toBe("");

  await answer();
  await first;
  expect(storedText(storage)).toContain('"harmless"');
  expect(autosave.isUnsaved.value).toBe(true);

  await Promise.all([autosave.flush(), answer()]);
  expect(autosave.obstacle.value).toBe("secrets");
  expect(storedText(storage)).toContain('"harmless"');
});

test("files that cannot be checked are stored only with consent", async () => {
  const storage = storageWith();
  const { autosave } = begin(storage, () => Promise.reject(new Error("out of memory")));
  autosave.workspace.rewrite("main.tf", "anything");
  await autosave.flush();
  expect([autosave.obstacle.value, storedText(storage)]).toEqual(["unchecked", ""]);

  await autosave.decide(true);
  expect(storedText(storage)).toContain("anything");
  await autosave.decide(false);
  expect(storedText(storage)).toBe("");
});

test("a draft that full storage refused is stored once another is deleted", async () => {
  const storage = storageWith({ "planground.draft.a": VERSION_1 });
  storage.setItem = (key, value) => {
    if (storage.items.size > 0) throw new Error("full");
    return storage.items.set(key, value);
  };
  const { shelf, autosave } = begin(storage, async () => ({ paths: ["main.tf"], secrets: [], hasErrors: false }));
  autosave.workspace.rewrite("main.tf", "new work");
  await autosave.flush();
  expect(shelf.list().map(({ isUnsaved }) => isUnsaved)).toEqual([true, false]);

  await shelf.remove(draft);
  await vi.waitUntil(() => shelf.unsaved.value.length === 0);
  expect(storedText(storage)).toContain("new work");
  expect(shelf.restore(shelf.deleted.value[0])).toBe(false);
  expect(shelf.deleted.value).toHaveLength(1);
});
