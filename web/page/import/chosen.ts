import type { Engine, Imported } from "../../engine";
import type { Content, Files } from "../../workbench/workspace/workspace";

interface ChosenFile {
  path: string;
  content: Content;
}

/** What the user has brought so far. It stays in memory, and only while the dialog is open. */
export interface Chosen {
  plan?: ChosenFile;
  log?: ChosenFile;
  /** `path` is the root module's folder among `files`. */
  folder?: { path: string; files: Files };
}

/** The parts that these files have. */
export async function chooseFrom(engine: Engine, files: Files): Promise<Chosen> {
  const { plan, log, folder } = await engine.selectImport(Object.fromEntries(files));
  const chosen: Chosen = {};
  for (const [path, content] of files) {
    if (path === plan) chosen.plan = { path, content };
    if (path === log) chosen.log = { path, content };
  }
  if (folder !== null) {
    chosen.folder = { path: folder, files: new Map([...files].filter(([path]) => path !== plan && path !== log)) };
  }
  return chosen;
}

export function runImport(engine: Engine, chosen: Chosen, anonymize: boolean): Promise<Imported> | undefined {
  const { plan, log, folder } = chosen;
  if (!plan) return undefined;
  // They come from separate drops, so each has a folder of its own.
  const files: [string, Content][] = [[`plan/${plan.path}`, plan.content]];
  if (log) files.push([`log/${log.path}`, log.content]);
  for (const [path, content] of folder?.files ?? []) files.push([`folder/${path}`, content]);
  return engine.importPlan(Object.fromEntries(files), {
    plan: `plan/${plan.path}`,
    log: log ? `log/${log.path}` : null,
    folder: folder ? `folder/${folder.path}` : null,
    anonymize,
  });
}
