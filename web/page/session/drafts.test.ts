import { expect, test, vi } from "vitest";
import { DraftStorage } from "./draft-storage";
import { DraftRegistry } from "./registry";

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
  expect(new DraftStorage(() => storage).read("a")).toEqual(draft);
});

test("a draft comes back as it was written", () => {
  const storage = storageWith();
  new DraftStorage(() => storage).write(draft);
  expect(new DraftStorage(() => storage).read("a")).toEqual(draft);
});

test("damaged drafts and those of a later release are not listed, and stay stored", () => {
  const storage = storageWith({
    "planground.draft.a": VERSION_1,
    "planground.draft.b": VERSION_1.slice(0, 40),
    "planground.draft.c": VERSION_1.replace('"version":1', '"version":2'),
  });
  expect(new DraftStorage(() => storage).list().map(({ id }) => id)).toEqual(["a"]);
  expect(storage.items.size).toBe(3);
});

test("without storage, writing says that it failed", () => {
  const drafts = new DraftStorage(() => {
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
  const registry = new DraftRegistry(new DraftStorage(() => storage), review);
  return {
    registry,
    autosave: registry.begin({ files: new Map([["main.tf", ""]]), title: "Mine", provenance: "disk" }),
  };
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

  await autosave.setStoresSecrets(true);
  expect(storedText(storage)).toContain("anything");
  await autosave.setStoresSecrets(false);
  expect(storedText(storage)).toBe("");
});

test("a draft that full storage refused is stored once another is deleted", async () => {
  const storage = storageWith({ "planground.draft.a": VERSION_1 });
  storage.setItem = (key, value) => {
    if (storage.items.size > 0) throw new Error("full");
    return storage.items.set(key, value);
  };
  const { registry, autosave } = begin(storage, async () => ({ paths: ["main.tf"], secrets: [], hasErrors: false }));
  autosave.workspace.rewrite("main.tf", "new work");
  await autosave.flush();
  expect(registry.list().map(({ isUnsaved }) => isUnsaved)).toEqual([true, false]);

  await registry.remove(draft);
  await vi.waitUntil(() => registry.unsaved.value.length === 0);
  expect(storedText(storage)).toContain("new work");
  expect(registry.restore(registry.deleted.value[0])).toBe(false);
  expect(registry.deleted.value).toHaveLength(1);
});
