/** A file that the user dropped or chose, with its path from what they picked. */
export interface PickedFile {
  path: string;
  file: Blob;
}

const LITTER_FOLDERS = new Set([
  ".git",
  ".hg",
  ".svn",
  ".idea",
  ".vscode",
  "__MACOSX",
  "node_modules",
  ".terragrunt-cache",
]);
const LITTER_FILE =
  /^(\.DS_Store|Thumbs\.db|desktop\.ini|\.terraform\.lock\.hcl|\._.*|\.#.*|#.*#|.*~|\..*\.sw[a-p]|.*\.tfstate\.backup)$/;

/** The records of `terraform init` that say which workspace is selected and where its state is. */
const INIT_RECORDS = ["environment", "terraform.tfstate"];

/** Whether a file or folder is left out unread. Of `.terraform`, only the modules and two records matter. */
export function isLitter(path: string): boolean {
  const parts = path.split("/");
  const isUnusedData = (part: string, index: number): boolean =>
    parts[index - 1] === ".terraform" && part !== "modules" && !INIT_RECORDS.includes(part);
  return parts.some((part, index) => LITTER_FOLDERS.has(part) || LITTER_FILE.test(part) || isUnusedData(part, index));
}

/** Whether a file matters only while its folder is opened. The record of a backend can hold credentials. */
export function isInitRecord(path: string): boolean {
  const [name, folder] = path.split("/").reverse();
  return folder === ".terraform" && INIT_RECORDS.includes(name);
}

export function chosenFiles(list: Iterable<File>): PickedFile[] {
  return [...list]
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(({ path }) => !isLitter(path));
}

/** Must be called during the drop event, after which the browser empties the transfer. */
export async function droppedFiles(transfer: DataTransfer): Promise<PickedFile[]> {
  const pending = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (pending.length === 0) return chosenFiles(transfer.files);
  const picked: PickedFile[] = [];
  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    const path = entry.fullPath.replace(/^\//, "");
    if (isLitter(path)) continue;
    if (entry.isFile) {
      const fileEntry = entry as FileSystemFileEntry;
      picked.push({ path, file: await new Promise<File>((ok, fail) => fileEntry.file(ok, fail)) });
    } else {
      for (const child of await children(entry as FileSystemDirectoryEntry)) pending.push(child);
    }
  }
  return picked;
}

async function children(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const all: FileSystemEntry[] = [];
  // The browser hands over a hundred or so at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
    if (some.length === 0) return all;
    all.push(...some);
  }
}

/** Makes a picked folder the scenario's own folder, by dropping its name from every path. */
export function withoutCommonFolder(picked: readonly PickedFile[]): PickedFile[] {
  const top = `${picked[0]?.path.split("/")[0]}/`;
  const shared = top !== ".terraform/" && picked.every(({ path }) => path.startsWith(top));
  return picked.map(({ path, file }) => ({ path: shared ? path.slice(top.length) : path, file }));
}
