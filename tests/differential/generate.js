import { Builder } from "./builder.js";
import { edit } from "./edits.js";
import { addressOf, dropStaleReferences, isRepeatable, isResource, modulesOf } from "./model.js";
import { Random } from "./random.js";
import { renderModule } from "./render.js";

/**
 * What a command-line option can name: each block and each of its instances, in each module instance.
 * @param {import("./model.js").Module} module
 * @returns {{address: string, replaceable: boolean}[]}
 */
function addressesIn(module, prefix = "") {
  return module.blocks.filter(isRepeatable).flatMap((block) => {
    const instances = block.repeat.keys.map((key) => prefix + addressOf(block, key));
    return [
      { address: prefix + addressOf(block), replaceable: false },
      ...instances.map((address) => ({ address, replaceable: isResource(block) })),
      ...instances.flatMap((address) => (block.module ? addressesIn(block.module, `${address}.`) : [])),
    ];
  });
}

/** The command-line options of one step. `addresses` has those of the step before too, so a target can be an orphan. */
function optionsFor(builder, addresses, { first, destroy }) {
  const { random } = builder;
  const naming = (option, entries) => (entries.length > 0 ? [`'${option}=${random.pick(entries).address}'`] : []);
  const options = destroy ? ["-destroy"] : [];
  if (builder.uses("targeting", first ? 0.2 : 0.6)) {
    const option = builder.oracle === "tofu" && random.chance(0.75) ? "-exclude" : "-target";
    for (let left = random.pick([1, 1, 2]); left > 0; left--) options.push(...naming(option, addresses));
  }
  if (!first && !destroy && builder.uses("replaceOption", 0.6)) {
    const instances = addresses.filter(({ replaceable }) => replaceable);
    options.push(...naming("-replace", instances));
  }
  if (!first && builder.uses("noRefresh", 0.6)) options.push("-refresh=false");
  return options;
}

/**
 * The text of a `.case` file: a random configuration taken through two or three steps. Every sixth seed is for
 * OpenTofu. The same seed always gives the same text.
 * @param {number} seed
 */
export function generateCase(seed) {
  const random = new Random(seed);
  const builder = new Builder(random, seed % 6 === 0 ? "tofu" : "terraform");
  const root = builder.root();
  for (const module of modulesOf(root)) dropStaleReferences(module);

  const header = [`# Seed ${seed}: ${[...builder.features].join(", ") || "references only"}.`];
  if (builder.oracle === "tofu") header.push("oracle: tofu");
  const sections = [];
  const written = new Map();
  const steps = random.pick([2, 2, 3, 3]);
  for (let step = 1; step <= steps; step++) {
    const first = step === 1;
    const destroy = step === 3 && builder.uses("destroy", 1);
    const before = addressesIn(root);
    if (!first && (!destroy || random.chance(0.3))) edit(builder, root);
    header.push(["step:", ...optionsFor(builder, [...before, ...addressesIn(root)], { first, destroy })].join(" "));
    for (const module of modulesOf(root)) {
      const text = renderModule(module, builder.oracle);
      if (written.get(module) !== text)
        sections.push(`-- ${first ? "" : `${step}/`}${module.folder}main.tf --\n${text}`);
      written.set(module, text);
    }
  }
  return `${header.join("\n")}\n${sections.join("")}`;
}
