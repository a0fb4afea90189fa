// The client against the real wasm in a real worker.

import { afterEach, expect, test } from "vitest";
import { Engine } from "./engine.ts";
import { node } from "./node.ts";
import { progressAt, stateAt } from "./tracks.ts";
import { State } from "./wire.ts";

const machines = (count, parallelism = 10) => ({
  "main.tf": `resource "acme_vm" "web" { count = ${count} }`,
  "scenario.hcl": `variant "a" { parallelism = ${parallelism} } # mine\n`,
});
const CELL = { kind: "cell", index: 2 };

let engine;
afterEach(() => engine.close());

/** `tamper` may change each request on its way to the worker. Returns the workers that get started. */
function start({ tamper = (request) => request, platform = node, ...options } = {}) {
  const workers = [];
  const spawn = (onReply, onFailure) => {
    const port = platform.spawn(onReply, onFailure);
    workers.push(port);
    return { ...port, send: (request) => port.send(tamper(request)) };
  };
  engine = new Engine({ ...platform, spawn }, options);
  return workers;
}

test("a run arrives as typed arrays, with the time of each phase", async () => {
  start();
  const { run, timings } = await engine.open().update(machines(3, 2));
  const { tracks } = run.lanes[0].cells;
  expect([tracks.first, tracks.at, tracks.state].map((column) => column.constructor)).toEqual([
    Uint32Array,
    Float64Array,
    Uint8Array,
  ]);
  expect([500, 1250, 2000].map((ms) => stateAt(tracks, 2, ms))).toEqual([State.Ready, State.Running, State.Done]);
  expect(progressAt(tracks, 2, 1250)).toBe(0.25);
  expect(timings.map((timing) => timing.phase)).toEqual(["planning", "ordering", "simulating", "drawing"]);
  expect(timings[0].ms).toBeGreaterThan(0);
});

test("of many updates, the overtaken are dropped and the picture is kept", async () => {
  start();
  const session = engine.open();
  const outcomes = await Promise.all([1, 2, 3, 6].map((parallelism) => session.update(machines(6, parallelism))));
  expect(outcomes.map((outcome) => outcome?.run.endMs)).toEqual([6000, undefined, undefined, 1000]);
  expect(outcomes[3].run.picture).toBe(outcomes[0].run.picture);
  expect(await session.explain(outcomes[0].run, 0, CELL, 0)).toBeNull();
});

test("an error leaves the last good run to be explained, and sessions do not mix", async () => {
  start();
  const session = engine.open();
  const { run } = await session.update(machines(3));
  await engine.open().update(machines(1));
  const broken = await session.update(machines("var.n"));
  expect(broken).toMatchObject({
    stale: true,
    diagnostics: [{ severity: "error", place: { file: "main.tf", line: 1 } }],
  });
  expect(broken.run).toBe(run);
  expect((await session.explain(run, 0, CELL, 0)).title).toBe("acme_vm.web[2]");
  expect((await session.log(run, 0)).lines).toContain("acme_vm.web[2]: Creating...");
  expect((await engine.review(machines(3))).paths).toEqual(["main.tf", "scenario.hcl"]);
  expect(await session.exportText(run, "dot", 0)).toContain("acme_vm.web");
});

test("an edit is counted in UTF-16 units, and a refusal restarts nothing", async () => {
  const workers = start();
  const session = engine.open();
  const seed = (value) => [{ kind: "set", path: [], name: "seed", value }];
  expect((await session.edit("# 😀\nseed = 1\n", seed({ number: 22 }))).changes).toEqual([
    { from: 12, to: 13, insert: "22" },
  ]);
  await expect(session.edit("seed = ", seed({ number: 2 }))).rejects.toMatchObject({ kind: "refused" });
  await expect(session.edit("", seed("two"))).rejects.toMatchObject({ kind: "refused" });
  expect((await session.complete("scenario.hcl", "se", 2)).options.map((option) => option.label)).toContain("seed");
  expect(workers).toHaveLength(1);
});

test("a link gives its files back byte for byte", async () => {
  start();
  const files = { "main.tf": "\ufeff# é😀\r\n", "../a.bin": Uint8Array.of(255, 0), "utf16.txt": Uint8Array.of(35, 0) };
  const focus = { atMs: 72_000, variant: "a", selection: 'a.b["c"]', view: "table", operation: "create", apply: "b" };
  const link = await engine.encodeLink(files, focus);
  expect(await engine.decodeLink(`https://example.com/#${link}`)).toEqual({ files, focus });
  await expect(engine.decodeLink(link.slice(0, -9))).rejects.toMatchObject({ kind: "refused" });
});

test("only source files are decoded, and only by their byte order mark", async () => {
  start();
  const marked = Uint8Array.of(255, 254, 35, 0);
  expect(await engine.decodeSource("main.tf", marked)).toBe("#");
  expect(await engine.decodeSource("main.tf", marked.slice(2))).toBeUndefined();
  expect(await engine.decodeSource("boot.ps1", marked)).toBeUndefined();
});

test("after the wasm is cut short, a new worker answers about the same run", async () => {
  // Without its arguments, a call throws from the middle of Rust.
  const workers = start({
    tamper: (request) =>
      request.method === "planText" ? { ...request, method: "update", args: [1, null, []] } : request,
  });
  const session = engine.open();
  const { run } = await session.update(machines(3));
  const before = await session.explain(run, 0, CELL, 0);
  await expect(session.planText(run, 0)).rejects.toMatchObject({
    kind: "crashed",
    message: expect.stringContaining("was restarted"),
  });
  expect(await session.explain(run, 0, CELL, 0)).toEqual(before);
  expect(workers).toHaveLength(2);
});

test("a long update reports progress, and is abandoned for a newer one", async () => {
  const workers = start({ patienceMs: 0 });
  const { promise: progress, resolve } = withResolvers();
  let abandoned = 0;
  const session = engine.open({ onProgress: resolve, onAbandoned: () => abandoned++ });
  const variants = Array.from({ length: 50 }, (_, n) => `variant "v${n}" {\n change { variables = { n = ${n} } }\n}`);
  const long = session.update({
    "main.tf": `variable "n" {}\nresource "acme_vm" "web" { count = 100000 + var.n }`,
    "scenario.hcl": variants.join("\n"),
  });
  expect((await progress).variant).toMatch(/^v\d+$/);
  const { run } = await session.update(machines(3));
  expect([await long, abandoned, workers.length, run.picture.cells.address.length]).toEqual([null, 1, 2, 3]);
});

test("an engine that did not load says so, and tries again", async () => {
  let attempts = 0;
  start({ platform: { ...node, load: () => (attempts++ === 0 ? Promise.reject(new Error("offline")) : node.load()) } });
  const session = engine.open();
  await expect(session.update(machines(1))).rejects.toMatchObject({
    kind: "unavailable",
    message: expect.stringContaining("offline"),
  });
  expect((await session.update(machines(1))).run.endMs).toBe(1000);
});

/** Node 20 lacks `Promise.withResolvers`. */
function withResolvers() {
  let resolve;
  const promise = new Promise((given) => {
    resolve = given;
  });
  return { promise, resolve };
}
