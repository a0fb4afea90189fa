// Shrinking works on the text of a case, so it serves written cases as well as generated ones.

/**
 * @typedef {{path: string, blocks: string[]}} File One version of a file, cut at its blank lines.
 * @typedef {{header: string[], files: File[]}} Case
 */

const isStep = (/** @type {string} */ line) => line.startsWith("step:");
const firstStep = (/** @type {File} */ { path }) => Number(path.match(/^(\d+)\//)?.[1] ?? 1);
const pathOnDisk = (/** @type {File} */ { path }) => path.replace(/^\d+\//, "");

/**
 * @param {string} text
 * @returns {Case}
 */
function parse(text) {
  const [head, ...rest] = text.split(/^-- (\S+) --\n/m);
  const files = [];
  for (let index = 0; index < rest.length; index += 2) {
    const blocks = rest[index + 1].trimEnd().split(/\n\n(?=\S)/);
    files.push({ path: rest[index], blocks: blocks.filter(Boolean) });
  }
  return { header: head.trimEnd().split("\n"), files };
}

/** @param {Case} parsed */
function print({ header, files }) {
  const sections = files.map(({ path, blocks }) => `-- ${path} --\n${blocks.map((block) => `${block}\n`).join("\n")}`);
  return `${header.join("\n")}\n${sections.join("")}`;
}

/**
 * What a block is recognised by from one step to the next.
 * @param {string} block
 */
function identity(block) {
  return block.match(/^\w+( "[^"]*")+|^locals \{\n\s*\w+/)?.[0] ?? block;
}

/**
 * Rewrites one block in every version of its file. An empty result removes it.
 * @param {Case} parsed
 * @param {File} file
 * @param {string} block
 * @param {(block: string) => string} change
 * @returns {Case}
 */
function rewrite({ header, files }, file, block, change) {
  const changed = (/** @type {File} */ { path, blocks }) => ({
    path,
    blocks: blocks.map((other) => (identity(other) === identity(block) ? change(other) : other)).filter(Boolean),
  });
  return { header, files: files.map((other) => (pathOnDisk(other) === pathOnDisk(file) ? changed(other) : other)) };
}

/**
 * Cases with one part fewer, the largest cuts first.
 * @param {Case} parsed
 * @returns {Generator<Case>}
 */
function* smallerCases(parsed) {
  const { header, files } = parsed;
  const steps = header.filter(isStep).length;
  if (steps > 1) {
    yield {
      header: header.toSpliced(header.findLastIndex(isStep), 1),
      files: files.filter((f) => firstStep(f) < steps),
    };
  }
  // Later blocks go first, because they are the ones that refer to the others.
  const blocks = files.flatMap((file) => file.blocks.toReversed().map((block) => ({ file, block })));
  for (const { file, block } of blocks) yield rewrite(parsed, file, block, () => "");
  for (const file of files) yield { header, files: files.filter((other) => other !== file) };
  for (const [index, line] of header.entries()) {
    for (const option of (isStep(line) && line.match(/ ('[^']*'|\S+)/g)) || []) {
      yield { header: header.with(index, line.replace(option, "")), files };
    }
  }
  for (const { file, block } of blocks) {
    for (const [part] of block.matchAll(/^ {2}\w+ \{\n[\s\S]*?^ {2}\}\n/gm)) {
      yield rewrite(parsed, file, block, (text) => text.replace(part, ""));
    }
    for (const [line] of block.matchAll(/^ +\w+ += .*\n/gm)) {
      yield rewrite(parsed, file, block, (text) => text.replace(line, ""));
    }
  }
}

/**
 * Removes steps, blocks, files, options and arguments from a case for as long as it keeps failing.
 * @param {string} text
 * @param {(candidate: string) => boolean} stillFails
 */
export function shrink(text, stillFails) {
  const tried = new Set([text]);
  let smallest = text;
  for (let shrunk = true; shrunk; ) {
    shrunk = false;
    let candidates = [...smallerCases(parse(smallest))];
    // A trial takes seconds, so after a success the pass carries on from the same place instead of starting over.
    for (let index = 0; index < candidates.length; index++) {
      const candidate = print(candidates[index]);
      if (candidate.length >= smallest.length || tried.has(candidate)) continue;
      tried.add(candidate);
      if (!stillFails(candidate)) continue;
      [smallest, shrunk] = [candidate, true];
      candidates = [...smallerCases(candidates[index--])];
    }
  }
  return smallest;
}
