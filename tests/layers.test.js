// Cargo keeps crates from importing each other in a circle. This does the same for the top-level modules of a crate.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

/** The language is recursive by nature: values have types, types have defaults, and functions evaluate templates. */
const RECURSIVE_CRATES = ["lang"];

const crates = readdirSync("crate").filter(
  (name) => existsSync(`crate/${name}/src/lib.rs`) && !RECURSIVE_CRATES.includes(name),
);

function codeOf(path) {
  const [beforeTests] = readFileSync(path, "utf8").split("mod tests {");
  return beforeTests.replace(/\/\/.*/g, "");
}

/** For each name that `crate::` can lead to, the module that defines it. */
function ownersOfNames(root) {
  const owners = new Map();
  for (const [, module, names] of root.matchAll(/\buse (\w+)::([^;]*);/g)) {
    for (const [, name] of names.matchAll(/\b(\w+)\b(?!::)/g)) owners.set(name, module);
  }
  for (const [, module] of root.matchAll(/\bmod (\w+);/g)) owners.set(module, module);
  return owners;
}

/** The names that follow a prefix, such as `a` and `c` in `crate::{a::{b}, c}`. */
function namesAfter(prefix, code) {
  const names = [];
  for (const rest of code.split(new RegExp(`\\b${prefix}::`)).slice(1)) {
    let depth = 0;
    for (const [token] of rest.matchAll(/(?:::)?\w+|[{}]/g)) {
      if (token === "{") depth += 1;
      else if (token === "}") depth -= 1;
      else if (depth <= 1) names.push(token);
      if (depth <= 0) break;
    }
  }
  return names;
}

function importsBetweenModules(folder) {
  const owners = ownersOfNames(codeOf(`${folder}/lib.rs`));
  const imports = new Map();

  for (const file of readdirSync(folder, { recursive: true })) {
    if (!file.endsWith(".rs") || file === "lib.rs" || file.includes("tests")) continue;
    const [module, inner = "mod.rs"] = file.split(/[\\/]/);
    const from = module.replace(".rs", "");

    const names = namesAfter(inner === "mod.rs" ? "(?:crate|super)" : "crate", codeOf(`${folder}/${file}`));
    const others = names.map((name) => owners.get(name)).filter((owner) => owner && owner !== from);
    imports.set(from, new Set([...(imports.get(from) ?? []), ...others]));
  }
  return imports;
}

function findCircle(imports, path = []) {
  for (const next of path.length === 0 ? imports.keys() : (imports.get(path.at(-1)) ?? [])) {
    if (path.includes(next)) return [...path.slice(path.indexOf(next)), next];
    const circle = findCircle(imports, [...path, next]);
    if (circle) return circle;
  }
}

test.each(crates)("the modules of crate/%s import each other in no circle", (name) => {
  expect(findCircle(importsBetweenModules(`crate/${name}/src`))).toBeUndefined();
});

test("a circle is found where there is one", () => {
  expect(findCircle(importsBetweenModules("crate/lang/src"))).toBeDefined();
});
