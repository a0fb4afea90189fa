// Collects the files that the user has dropped or chosen, and leaves out those that cannot matter.

/** A file that the user dropped or chose. Its path starts with the name of the folder that was picked, if any. */
export interface PickedFile {
  path: string;
  file: Blob;
}

const IGNORED_FOLDERS = new Set([
  ".git",
  ".hg",
  ".svn",
  ".idea",
  ".vscode",
  "__MACOSX",
  "node_modules",
  ".terragrunt-cache",
]);
/** What operating systems and editors leave behind, and Terraform's lock file and state backups. */
const IGNORED_FILE =
  /^(\.DS_Store|Thumbs\.db|desktop\.ini|\.terraform\.lock\.hcl|\._.*|\.#.*|#.*#|.*~|\..*\.sw[a-p]|.*\.tfstate\.backup)$/;

/** The records of `terraform init` that say which workspace is selected and where its state is. */
const INIT_RECORDS = ["environment", "terraform.tfstate"];

/**
 * Whether a file or folder is left out without being read. In `.terraform`, only the modules and `INIT_RECORDS` matter.
 */
export function isIgnored(path: string): boolean {
  const parts = path.split("/");
  const isUnusedData = (part: string, index: number): boolean =>
    parts[index - 1] === ".terraform" && part !== "modules" && !INIT_RECORDS.includes(part);
  return parts.some((part, index) => IGNORED_FOLDERS.has(part) || IGNORED_FILE.test(part) || isUnusedData(part, index));
}

/**
 * Whether a file is needed only while its folder is being opened. It is not kept, because the record of a backend can
 * contain credentials.
 */
export function isInitRecord(path: string): boolean {
  const [name, folder] = path.split("/").reverse();
  return folder === ".terraform" && INIT_RECORDS.includes(name);
}

export function chosenFiles(list: Iterable<File>): PickedFile[] {
  return [...list]
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(({ path }) => !isIgnored(path));
}

/** This must be called during the drop event, because the browser empties the transfer afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<PickedFile[]> {
  const pending = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (pending.length === 0) return chosenFiles(transfer.files);

  const picked: PickedFile[] = [];
  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    const path = entry.fullPath.replace(/^\//, "");
    if (isIgnored(path)) continue;

    if (entry.isFile) {
      const fileEntry = entry as FileSystemFileEntry;
      picked.push({ path, file: await new Promise<File>((resolve, reject) => fileEntry.file(resolve, reject)) });
    } else {
      for (const child of await children(entry as FileSystemDirectoryEntry)) pending.push(child);
    }
  }

  return picked;
}

async function children(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const all: FileSystemEntry[] = [];

  // The browser gives only about a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return all;
    all.push(...batch);
  }
}

/** Makes a picked folder the scenario's own folder, by dropping its name from every path. */
export function withoutCommonFolder(picked: readonly PickedFile[]): PickedFile[] {
  const top = `${picked[0]?.path.split("/")[0]}/`;
  const shared = top !== ".terraform/" && picked.every(({ path }) => path.startsWith(top));
  return picked.map(({ path, file }) => ({ path: shared ? path.slice(top.length) : path, file }));
}
