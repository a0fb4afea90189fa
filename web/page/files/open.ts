import { countOf } from "../../viewer";
import { contentOf, isBinary } from "../../workbench/workspace/content";
import { messageOf } from "../../workbench/workspace/runner";
import type { Content, Files } from "../../workbench/workspace/workspace";
import type { Page } from "../session/page";
import { type PickedFile, withoutCommonFolder } from "./gather";
import { askForRoot, openAt, possibleRoots } from "./root";

const MEGABYTE = 2 ** 20;
/** A binary file matters only to functions such as `filebase64sha256`. A big one is more likely a provider or a disk. */
const LARGEST_BINARY = 4 * MEGABYTE;
const LARGEST_TOTAL = 256 * MEGABYTE;

const BINARY_PLAN = "For a saved plan, choose what terraform show -json makes of it.";

/** Opens what the user dropped or chose. Whatever goes wrong, the open scenario stays. */
export async function openPicked(page: Page, picking: Promise<PickedFile[]> | PickedFile[]): Promise<void> {
  try {
    const picked = await picking;
    if (picked.length === 0) throw new Error("There are no files in that. Choose a folder with .tf files in it.");
    const inFolder = withoutCommonFolder(picked);
    const { files, skipped } = await read(page, inFolder);
    if (files.size === 0) throw new Error(`There is no text in ${listed(skipped)}. ${BINARY_PLAN}`);
    for (const opener of page.extensions.openers) if (await opener(files, page)) return;
    const folder = inFolder[0].path === picked[0].path ? undefined : picked[0].path.split("/")[0];
    const earlierNotice = page.notice.peek();
    await openOrAdd(page, files, folder);
    if (skipped.length > 0) {
      // The page has room for one notice, and opening may have just given one.
      const notice = page.notice.peek();
      const said = notice && notice !== earlierNotice ? `${notice.text} ` : "";
      page.notify(
        "warning",
        `${said}Left out ${countOf(skipped.length, "binary file")} over 4 MB: ${listed(skipped)}.`,
      );
    }
  } catch (error) {
    page.notify("error", messageOf(error));
  }
}

/** A configuration opens by itself. Other files, such as tfvars or a scenario.hcl, join the open one. */
async function openOrAdd(page: Page, files: Files, folder: string | undefined): Promise<void> {
  const paths = [...files.keys()];
  const opened = page.opened.peek();
  const roots = possibleRoots(files);
  // The engine rejects files that are meant for Terragrunt, and says what to do instead.
  if (roots.length === 0) await page.engine.readFolder(Object.fromEntries(files));

  if (roots.length > 1) {
    askForRoot(page, files, roots);
  } else if (roots.length === 1) {
    await openAt(page, files, roots[0], folder ?? listed(paths));
  } else if (folder === undefined && opened && paths.length > 0) {
    const { workspace } = opened.runner;
    const replaced = paths.filter((path) => workspace.files.peek().has(path));
    workspace.put(files);
    workspace.reveal({ file: paths[0], from: 0, to: 0 });
    const replacement = replaced.length > 0 ? `, in place of the earlier ${listed(replaced)}` : "";
    page.notify("info", `Added ${listed(paths)} to this scenario${replacement}. Undo takes that back.`);
  } else {
    throw new Error(
      `There is no .tf or .tofu file in ${folder ?? "that"}. Choose the folder that you run Terraform in.`,
    );
  }
}

async function read({ engine }: Page, picked: readonly PickedFile[]): Promise<{ files: Files; skipped: string[] }> {
  const files = new Map<string, Content>();
  const skipped: string[] = [];
  let total = 0;
  for (const { path, file } of picked) {
    if (file.size > LARGEST_BINARY && isBinary(await bytesOf(file.slice(0, 4096)))) {
      skipped.push(path);
      continue;
    }
    total += file.size;
    if (total > LARGEST_TOTAL)
      throw new Error("Those files come to over 256 MB. Choose only the configuration's folder.");
    const bytes = await bytesOf(file);
    // macOS may give a name with its accents apart, while every string in a configuration is composed.
    files.set(path.normalize("NFC"), await contentOf(engine, path, bytes));
  }
  return { files, skipped };
}

async function bytesOf(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

function listed(paths: readonly string[]): string {
  return paths.slice(0, 3).join(", ") + (paths.length > 3 ? ` and ${paths.length - 3} more` : "");
}
