// Saves files to the user's disk, and opens the `.planground` files that were saved that way.

import type { Opener } from "../extension";
import type { Page } from "../session/page";

/** Such a file contains the scenario's link as text, so it opens in every later release, just as a link does. */
export const SCENARIO_EXTENSION = ".planground";

export const openScenarioFile: Opener = async (files, page) => {
  const [[name, content] = []] = files;
  // The name need not end with the extension, because a chat program or a browser may have added ".txt" or "(1)".
  if (files.size !== 1 || !name?.includes(SCENARIO_EXTENSION) || typeof content !== "string") return false;
  await page.openLink(content);
  return true;
};

/** Saves a file under the open scenario's title, followed by `suffix`. */
export function download(page: Page, suffix: string, content: Blob | string): void {
  const opened = page.opened.peek();
  const title = opened?.runner.run.peek()?.title ?? opened?.title ?? "";
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["scenario"];
  const link = document.createElement("a");
  link.download = words.join("-").slice(0, 60) + suffix;
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content]));
  link.click();

  // Some browsers read the address only after the user has chosen where to save the file.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
