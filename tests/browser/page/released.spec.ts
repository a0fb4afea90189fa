// Each file in released/ is the local storage that a release wrote, with the durations that it showed for each draft.
// Add a file for a new release, but never edit one.

import { readdirSync, readFileSync } from "node:fs";
import { choose, durations, editor, expect, open, saved, storedDrafts, test } from "./support";

const FOLDER = "tests/browser/page/released";

for (const name of readdirSync(FOLDER)) {
  const release = JSON.parse(readFileSync(`${FOLDER}/${name}`, "utf8"));

  test(`the drafts and the lesson progress in ${name} open whole, and stay whole when edited`, async ({ page }) => {
    await open(page);
    await page.evaluate((storage) => Object.assign(localStorage, storage), release.storage);
    await choose(page, "Open", "Drafts");
    await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(Object.keys(release.durations).length);

    for (const [id, figures] of Object.entries(release.durations)) {
      const { files, openPath } = JSON.parse(release.storage[`planground.draft.${id}`]);
      await page.goto("about:blank");
      await open(page, `#/drafts/${id}`);
      expect(await durations(page)).toEqual(figures);

      await editor(page).press("ControlOrMeta+End");
      await page.keyboard.type("#");
      await saved(page);
      const edited = files.map(([path, content, ...rest]) => [path, content + (path === openPath ? "#" : ""), ...rest]);
      expect((await storedDrafts(page))[id].files).toEqual(edited);
    }

    await open(page, "#/lessons/cycles");
    await expect(page.getByRole("link", { name: /, solved$/ })).toHaveAccessibleName(
      "1. References decide the order, solved",
    );
  });
}
