import { type Files, SCENARIO_FILE } from "../workspace/workspace";

export interface Example {
  name: string;
  title: string;
  /** The comment that opens its scenario.hcl. */
  summary: string;
  files: Files;
}

export const FIRST_EXAMPLE = "etcd";

const sources = import.meta.glob<string>("../../examples/*/**", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Every folder of web/examples. */
export const examples: readonly Example[] = readExamples();

function readExamples(): Example[] {
  const folders = new Map<string, Map<string, string>>();
  for (const [source, text] of Object.entries(sources)) {
    const [name = "", ...path] = source.replace("../../examples/", "").split("/");
    folders.set(name, (folders.get(name) ?? new Map()).set(path.join("/"), text));
  }
  return [...folders]
    .map(([name, files]) => {
      const scenario = files.get(SCENARIO_FILE) ?? "";
      const comment = /^(?:#.*\r?\n)*/.exec(scenario)?.[0] ?? "";
      const summary = comment.replace(/^#/gm, "").replace(/\s+/g, " ").trim();
      return { name, title: /^title\s*=\s*"(.*)"/m.exec(scenario)?.[1] ?? name, summary, files };
    })
    .sort((a, b) => Number(b.name === FIRST_EXAMPLE) - Number(a.name === FIRST_EXAMPLE));
}
