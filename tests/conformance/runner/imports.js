// Records a case for `imports/`: what a user would bring from the last step of a case.

import { dirname, join } from "node:path";
import { Failure } from "../../../web/scripts/shell.js";
import { Case, inScratchFolder, writeFile } from "./cases.js";
import { stringify } from "./json.js";
import { observeRealStep } from "./real.js";

/**
 * Writes the configuration, the plan, its order and both kinds of log beside a `.steps` file, which has the form of a
 * `.case`. One apply prints one kind of log, so the steps run twice.
 * @param {string} path
 */
export async function recordImport(path) {
  const [written, out] = [Case.read(path), dirname(path)];
  const [tool = "terraform"] = written.all("oracle");
  for (const asText of [true, false]) {
    await inScratchFolder(async (folder) => {
      for (const [index, flags] of written.steps().entries()) {
        written.write(folder, index + 1);
        written.write(out, index + 1);
        const keep = (/** @type {string} */ plan, /** @type {string} */ log) => {
          writeFile(join(out, "plan.json"), plan);
          writeFile(join(out, asText ? "apply.txt" : "apply.jsonl"), log);
        };
        const step = await observeRealStep(tool, folder, flags, { asText, keep });
        if (!("order" in step)) throw new Failure(`Step ${index + 1} cannot be planned: ${stringify(step.errors)}`);
        writeFile(join(out, "order.json"), `${stringify(step.order, 1)}\n`);
      }
    });
  }
  return out;
}
