import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder } from "../conformance/runner/cases.js";
import { result } from "../conformance/runner/checks.js";

/** @param {Record<string, unknown>} run */
const figuresOf = ({ diagnostics: _, ...figures }) => figures;

/**
 * All that a link promises: its files, its focus and its figures. The wording of diagnostics may change.
 * @param {string} link
 */
export function openLink(link) {
  return inScratchFolder(async (folder) => {
    const { format, profiles, focus, files } = await result(folder, "unpack", link, "--out", "out");
    /** @param {string} name */
    const sha256 = (name) =>
      createHash("sha256")
        .update(readFileSync(join(folder, "out", name)))
        .digest("hex");
    /** @type {{ variants: { applies: Record<string, unknown>[] }[] }} */
    const { variants } = await result(folder, "compare", link);
    return {
      format,
      profiles,
      focus,
      files: Object.fromEntries(files.map((/** @type {string} */ name) => [name, sha256(name)])),
      variants: variants.map((variant) => ({ ...figuresOf(variant), applies: variant.applies.map(figuresOf) })),
    };
  });
}
