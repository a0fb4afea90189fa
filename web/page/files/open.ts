// Opens the files or the folder that the user has dropped or chosen.

import { countOf } from "../../viewer";
import { contentOf, isBinary } from "../../workbench/workspace/content";
import { messageOf } from "../../workbench/workspace/runner";
import type { Content, Files } from "../../workbench/workspace/workspace";
import type { Page } from "../session/page";
import { type PickedFile, withoutCommonFolder } from "./gather";
import { askForRoot, openAt, possibleRoots } from "./root";

const MEGABYTE = 2 ** 20;
/**
 * A binary file matters only to functions such as `filebase64sha256`. A large one is more likely a provider or a disk
 * image.
 */
const MAX_BINARY_SIZE = 4 * MEGABYTE;
const MAX_TOTAL_SIZE = 256 * MEGABYTE;

const BINARY_PLAN_ADVICE = "For a saved plan, convert it with terraform show -json and choose the result.";

/** Opens what the user dropped or chose. Whatever goes wrong, the open scenario stays. */
export async function openPicked(page: Page, pendingFiles: Promise<PickedFile[]> | PickedFile[]): Promise<void> {
  try {
    const picked = await pendingFiles;
    if (picked.length === 0) throw new Error("No files were found there. Choose a folder that contains .tf files.");

    const inFolder = withoutCommonFolder(picked);
    const { files, skipped } = await readFiles(page, inFolder);
    if (files.size === 0) throw new Error(`There is no text in ${listPaths(skipped)}. ${BINARY_PLAN_ADVICE}`);

    for (const opener of page.extensions.openers) if (await opener(files, page)) return;
    const folder = inFolder[0].path === picked[0].path ? undefined : picked[0].path.split("/")[0];
    const earlierNotice = page.notice.peek();
    await openOrAdd(page, files, folder);

    if (skipped.length > 0) {
      // The page shows only one notice at a time, so this one includes any that opening the files has just given.
      const notice = page.notice.peek();
      const earlierText = notice && notice !== earlierNotice ? `${notice.text} ` : "";
      page.notify(
        "warning",
        `${earlierText}Left out ${countOf(skipped.length, "binary file")} over 4 MB: ${listPaths(skipped)}.`,
      );
    }
  } catch (error) {
    page.notify("error", messageOf(error));
  }
}

/**
 * Opens a configuration as a scenario of its own. Other files, such as a .tfvars file or a scenario.hcl, are added to
 * the open scenario.
 */
async function openOrAdd(page: Page, files: Files, folder: string | undefined): Promise<void> {
  const paths = [...files.keys()];
  const opened = page.opened.peek();
  const roots = possibleRoots(files);

  // The engine rejects files that are meant for Terragrunt, and says what to do instead.
  if (roots.length === 0) await page.engine.readFolder(Object.fromEntries(files));

  if (roots.length > 1) {
    askForRoot(page, files, roots);
  } else if (roots.length === 1) {
    await openAt(page, files, roots[0], folder ?? listPaths(paths));
  } else if (folder === undefined && opened && paths.length > 0) {
    const { workspace } = opened.runner;
    const replaced = paths.filter((path) => workspace.files.peek().has(path));
    workspace.put(files);
    workspace.reveal({ file: paths[0], from: 0, to: 0 });
    const replacement = replaced.length > 0 ? `, in place of the earlier ${listPaths(replaced)}` : "";
    page.notify("info", `Added ${listPaths(paths)} to this scenario${replacement}. You can undo this.`);
  } else {
    throw new Error(
      `There is no .tf or .tofu file in ${folder ?? "what you chose"}. Choose the folder that you run Terraform in.`,
    );
  }
}

async function readFiles(
  { engine }: Page,
  picked: readonly PickedFile[],
): Promise<{ files: Files; skipped: string[] }> {
  const files = new Map<string, Content>();
  const skipped: string[] = [];
  let total = 0;
  for (const { path, file } of picked) {
    if (file.size > MAX_BINARY_SIZE && isBinary(await bytesOf(file.slice(0, 4096)))) {
      skipped.push(path);
      continue;
    }

    total += file.size;
    if (total > MAX_TOTAL_SIZE) {
      throw new Error("Those files add up to more than 256 MB. Choose only the folder with the configuration.");
    }

    const bytes = await bytesOf(file);
    // macOS may store the accents in a name as separate characters, but Terraform composes every string (NFC).
    files.set(path.normalize("NFC"), await contentOf(engine, path, bytes));
  }

  return { files, skipped };
}

async function bytesOf(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

function listPaths(paths: readonly string[]): string {
  return paths.slice(0, 3).join(", ") + (paths.length > 3 ? ` and ${paths.length - 3} more` : "");
}
