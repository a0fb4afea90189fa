import { expect, test } from "vitest";
import { runSteps } from "./steps.js";

const exiting = (name, status, needs) => ({
  name,
  needs,
  command: [process.execPath, "-e", `process.exit(${status})`],
});
const statuses = (results) => results.map(({ name, status }) => `${name} ${status}`);

test("a failure skips what needs it, and nothing else", async () => {
  const build = exiting("build", 1);
  const tests = exiting("tests", 0, [build]);
  const missing = { name: "missing", command: ["no-such-program"] };

  const results = await runSteps([exiting("report", 0, [tests]), exiting("lint", 0), missing], 1);

  expect(statuses(results)).toEqual([
    "build FAILED",
    "tests skipped",
    "report skipped",
    "lint passed",
    "missing FAILED",
  ]);
});

test("a step that several need runs once, before them", async () => {
  const build = exiting("build", 0);

  const results = statuses(await runSteps([exiting("a", 0, [build]), exiting("b", 0, [build])], 4));

  expect(results[0]).toBe("build passed");
  expect(results.slice(1).sort()).toEqual(["a passed", "b passed"]);
});
