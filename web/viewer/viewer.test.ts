import { afterAll, expect, test } from "vitest";
import { graphProblems } from "../../tests/viewer/graph-problems.ts";
import { Action } from "../engine/index.ts";
import { createEngine } from "../engine/node.ts";
import { examples } from "../page/examples.ts";
import { commentaryAt } from "./commentary.ts";
import { leaderAt } from "./readings.ts";
import { Viewer } from "./viewer.ts";

const engine = createEngine();
afterAll(() => engine.close());

async function view(files) {
  const session = engine.open();
  const viewer = new Viewer(session);
  const update = async (changed = {}) => {
    viewer.run.value = (await session.update({ ...files, ...changed })).run;
  };
  await update();
  return { viewer, update };
}

const filesOf = (name) => Object.fromEntries(examples.entries.find((entry) => entry.name === name).files);

test.each(examples.entries.map(({ name }) => name))("no boxes overlap and no edge dangles in %s", async (name) => {
  const { viewer } = await view(filesOf(name));
  expect(viewer.graph.scenes.value[0].nodes.length).toBeGreaterThan(0);
  expect(graphProblems(viewer.run.value)).toEqual([]);
});

test("a selection holds in every lane and outlives an edit that renumbers everything", async () => {
  const files = filesOf("etcd");
  const { viewer, update } = await view(files);
  const selected = () =>
    viewer.subjects.value.map(({ index }, lane) => {
      const { picture, lanes } = viewer.run.value;
      return [picture.cells.address[lanes[lane].operations.cell[index]], lanes[lane].operations.action[index]];
    });
  const { picture, lanes } = viewer.run.value;
  const { cell, action } = lanes[1].operations;
  const index = cell.findIndex(
    (own, at) => picture.cells.address[own] === "acme_vm.etcd[1]" && action[at] === Action.Create,
  );
  viewer.select({ kind: "operation", index }, 1);
  const expected = Array(2).fill(["acme_vm.etcd[1]", Action.Create]);
  expect(selected()).toEqual(expected);

  await update({ "a.tf": 'resource "acme_vm" "a" {\n count = 5\n image = var.image\n}' });
  expect(viewer.subject.value.index).not.toBe(index);
  expect(selected()).toEqual(expected);
  expect(viewer.focus()).toEqual({
    atMs: 0,
    apply: null,
    variant: "rolling",
    selection: "acme_vm.etcd[1]",
    view: null,
    operation: "create",
  });
  viewer.view.value = "table";
  const focus = viewer.focus();
  viewer.view.value = "resources";
  viewer.reset();
  viewer.reset(focus);
  expect([viewer.view.value, selected()]).toEqual(["table", expected]);

  const withOne = (name) => [name, files[name].replace("count = 3", "count = 1")];
  await update(Object.fromEntries(["main.tf", "before/main.tf"].map(withOne)));
  expect(viewer.subjects.value).toEqual([null, null]);
});

test.each(["edge", "operationEdge"])("a link keeps a selected %s", async (kind) => {
  const { viewer } = await view(filesOf("etcd"));
  viewer.select({ kind, index: 0 });
  const focus = viewer.focus();
  viewer.reset();
  expect(viewer.subject.value).toBeNull();
  viewer.reset(focus);
  expect(viewer.subject.value).toEqual({ kind, index: 0 });
});

test.each(["resources", "operations"])("a setting moves neither the boxes nor the camera: %s", async (kind) => {
  const files = filesOf("etcd");
  const { viewer, update } = await view(files);
  viewer.view.value = kind;
  viewer.graph.move({ factor: 2, byX: 30 });
  const [{ layout }, camera] = [viewer.graph.scenes.value[0], viewer.graph.cameraIn(0)];
  await update({ "scenario.hcl": files["scenario.hcl"].replace("parallelism = 1", "parallelism = 3") });
  expect(viewer.run.value.lanes[0].summary.durationMs).toBe(70_000);
  expect(viewer.graph.scenes.value[0].layout).toBe(layout);
  expect(viewer.graph.cameraIn(0)).toEqual(camera);
});

test("the commentary says what runs, what waits for what, and in the end what took the time", async () => {
  const { viewer } = await view(filesOf("etcd"));
  const { picture, lanes } = viewer.run.value;
  const said = (lane, seconds) =>
    commentaryAt(picture, lanes[lane], seconds * 1000).map(({ label, items }) => `${label}: ${items.join("; ")}`);

  expect(said(0, 5)).toEqual([
    "Running: destroy vm.etcd[0]",
    "Waiting: vm.etcd[1] and 3 more for a free slot; vm.etcd[0] for its destroy",
  ]);
  expect(said(1, 60)).toEqual([
    "Running: create vm.etcd[0]",
    "Waiting: vm.etcd[1] and 3 more for a turn in the rollout",
  ]);
  expect(said(0, 210)).toEqual(["Took longest: vm.etcd ×3 3m; destroy vm.etcd ×3 30s", "Result: 3 replaced"]);
  expect([0, 60_000, 270_000].map((ms) => leaderAt(lanes, ms)?.name)).toEqual([undefined, "today", "today"]);
});

test("the commentary counts the time that operations wait for each other's lock only once", async () => {
  const { viewer } = await view(filesOf("conflicting-subnets"));
  const { picture, lanes } = viewer.run.value;
  for (const lane of lanes) {
    const [{ items }] = commentaryAt(picture, lane, lane.summary.durationMs);
    const seconds = items.map((item) => Number(item.match(/(\d+)s$/)[1]));
    expect(seconds.reduce((sum, each) => sum + each) * 1000).toBeLessThanOrEqual(lane.summary.durationMs);
  }
});
