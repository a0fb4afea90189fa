import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openLink } from "./open.js";

const golden = new URL("golden/", import.meta.url);

test.each(readdirSync(golden))("%s opens as on the day it was made", async (name) => {
  const { link, ...promised } = JSON.parse(readFileSync(new URL(name, golden), "utf8"));
  const opened = await openLink(link);
  // A later release may report more figures.
  expect(opened).toMatchObject(promised);
  expect(opened.files).toEqual(promised.files);
});

test("a released link whose UTF-16 file has no byte order mark still runs", async () => {
  const link =
    "pg1.8EuDISoMdmX05LXfX0I7rk004ub41YkIl0ln5I6aWHLm5LuME7DfUCJ5fxxALptIt57Tc8ldGrVVu8555F75dSgRJ8ruMvKrswgFx6Rpj2BaVgBn6Tf2XCjjs";
  expect((await openLink(link)).variants).toMatchObject([{ status: "succeeded", completed: 12, duration_ms: 2000 }]);
});
