// node tests/links/add.js NAME PATH [FLAGS OF share]: keeps a link with its results, for every later release to open.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, main, root } from "../../web/scripts/shell.js";
import { result } from "../conformance/runner/checks.js";
import { openLink } from "./open.js";

await main(async () => {
  const [name, path, ...flags] = process.argv.slice(2);
  if (!path) throw new Failure("Usage: node tests/links/add.js NAME PATH [--at TIME] [--variant NAME] ...");
  const file = join(root, "tests/links/golden", `${name}.json`);
  if (existsSync(file)) throw new Failure(`${file} exists, and a link that has been released never changes.`);
  const { link } = await result(".", "share", path, "--base", "https://example.com/", ...flags);
  writeFileSync(file, `${JSON.stringify({ link, ...(await openLink(link)) }, null, 2)}\n`);
});
