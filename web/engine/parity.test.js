// The wasm in its worker against the native binary: every simulation case must give the same trace in both.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { Case, inScratchFolder, writeFile } from "../../tests/conformance/runner/cases.js";
import { planground } from "../../tests/conformance/runner/programs.js";
import { createEngine } from "./node.ts";

const CASES = fileURLToPath(new URL("../../tests/conformance/simulations", import.meta.url));
const ACTIONS = ["create", "update", "delete", "read", "refresh"];
const CLOCK_START = Date.parse("2000-01-01T00:00:00Z");

/** Every kind of chance at once, and sums of fractions that would show a difference in the last bit. */
const chancy = (seed) => ({
  "main.tf": ["normal", "uniform", "sampled"].map((type) => `resource "acme_${type}" "a" { count = 60 }`).join("\n"),
  "scenario.hcl": `
    seed = ${seed}
    simulate "*" {
      capacity = 7
      rate_limit { per_second = 0.7 }
      retry {
        attempts = 12
        factor   = 1.3
        jitter   = true
      }
      fail { rate = 0.05 }
    }
    simulate "acme_normal" { create = { median = "7s", p95 = "95s" } }
    simulate "acme_uniform" { create = { min = "1ms", max = "1h" } }
    simulate "acme_sampled" { create = ["1s", "3s", "17s"] }
    variant "random" { order = "random" }
    variant "longest" { order = "critical_path" }`,
});

const cases = [
  ...readdirSync(CASES).map((name) => [name, filesOf(Case.read(join(CASES, name)))]),
  ...[1, 2 ** 32 + 1, 2 ** 53 - 1].map((seed) => [`chance with seed ${seed}`, chancy(seed)]),
];

function filesOf({ files }) {
  return Object.fromEntries(files.map(({ name, text }) => [name, text]));
}

const engine = createEngine();
afterAll(() => engine.close());

const ascending = (numbers) => [...new Set([0, ...numbers])].sort((a, b) => a - b);

function traceOfLane({ operations, eventTimes }, picture) {
  const spans = [...operations.cell].flatMap((cell, id) => {
    const name = `${picture.cells.address[cell]} ${ACTIONS[operations.action[id]]}`;
    return operations.start[id] < 0
      ? []
      : [`${name} starts ${operations.start[id]}`, `${name} ends ${operations.end[id]}`];
  });
  return { spans: spans.sort(), moments: ascending(eventTimes) };
}

function traceOfLog(log) {
  const events = log.trim().split("\n").map(JSON.parse);
  const at = (event) => Date.parse(event["@timestamp"]) - CLOCK_START;
  const hooks = events.filter((event) => event.hook && !event.type.endsWith("progress"));
  const spans = hooks.map((event) => {
    const action = event.type.startsWith("refresh") ? "refresh" : event.hook.action;
    return `${event.hook.resource.addr} ${action} ${event.type.endsWith("start") ? "starts" : "ends"} ${at(event)}`;
  });
  return { spans: spans.sort(), moments: ascending([...hooks, ...events.filter((event) => event.simulation)].map(at)) };
}

test.each(cases)("%s", async (_, files) => {
  const session = engine.open();
  const { run } = await session.update(files);
  await inScratchFolder(async (folder) => {
    for (const [name, text] of Object.entries(files)) writeFile(join(folder, name), text);
    const { variants } = JSON.parse((await planground(folder, "compare")).output);
    expect(run.lanes.map((lane) => [lane.name, lane.status])).toEqual(variants.map((it) => [it.name, it.status]));

    for (const [index, lane] of run.lanes.entries()) {
      const { services, ...figures } = variants[index];
      for (const name of ["durationMs", "lowerBoundMs", "skipped", "throttled", "conflicts", "peakInFlight"]) {
        expect(lane.summary[name], name).toBe(figures[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)]);
      }
      expect(lane.summary.services.map((it) => it.downtimeMs)).toEqual(
        Object.values(services).map((it) => it.downtime_ms),
      );
      if (lane.status === "refused") continue;

      const native = traceOfLog((await planground(folder, "apply", "--variant", lane.name)).output);
      const wasm = traceOfLane(lane, run.picture);
      expect(wasm.spans).toEqual(native.spans);
      // The log has every refused attempt and readiness, but not the moment at which a retry is accepted.
      expect(wasm.moments).toEqual(expect.arrayContaining(native.moments.filter((at) => at <= lane.endMs)));
    }
  });
  session.close();
});
