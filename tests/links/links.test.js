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
