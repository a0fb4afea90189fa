// Finds the arguments for which a provider takes two spellings of a value to be the same.

import { primitiveOf, wrap } from "./samples.js";
import { last } from "./schema.js";

const NETWORK = "projects/probe-project/global/networks/one";

const MAY_HOLD_JSON = /config|definition|template|schema|param|content|data|body|pattern|setting|value|rule|spec/;

/** @param {string} text */
const isJson = (text) => /^[[{]/.test(text);

/** @param {string} text */
const otherCase = (text) => (text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase());

/**
 * Each kind of spelling gives two texts to compare, or nothing where it is not worth a try. It is told the argument's
 * sample value and name, the resource type, and the kinds that are already known to hold.
 * @type {Record<string, (argument: { sample: string, name: string, type: string, same: string[] }) => false | string[]>}
 */
export const SPELLINGS = {
  case: ({ sample }) => !isJson(sample) && otherCase(sample) !== sample && [sample, otherCase(sample)],
  spaces: ({ same, name }) => same.includes("case") && /location|region/.test(name) && ["westeurope", "West Europe"],
  json: ({ sample, name }) => {
    const text = isJson(sample) ? sample : MAY_HOLD_JSON.test(name) && '{"name":"one"}';
    return text !== false && [text, JSON.stringify(JSON.parse(text), null, 2)];
  },
  policy: ({ sample, same }) => {
    const reordered = sample.replace('"s3:GetObject","s3:PutObject"', '"s3:PutObject","s3:GetObject"');
    return same.includes("json") && reordered !== sample && [sample, reordered.replace('["*"]', '"*"')];
  },
  dot: ({ name }) => /name|domain|zone|host|fqdn|record/.test(name) && ["one.example.com", "one.example.com."],
  whitespace: ({ sample, name }) =>
    /key$|keys$|key_data|cert|pem|script|content|body|policy/.test(name) && !isJson(sample) && [sample, `${sample}\n`],
  protocol: ({ name }) => /protocol$/.test(name) && ["tcp", "6"],
  duration: ({ sample }) => sample === "600s" && ["600s", "10m"],
  link: ({ type }) => type.startsWith("google") && [`https://www.googleapis.com/compute/v1/${NETWORK}`, NETWORK],
  name: ({ type }) => type.startsWith("google") && [NETWORK, "one"],
};

/** @param {import("./probe.js").Study} study */
export async function probeSpellings({ specimen, trials, factsOf, contextual }) {
  // An argument that sometimes ignores a real change would seem to ignore every spelling.
  const texts = specimen.leaves.filter((path) => {
    const { type = "dynamic" } = last(path);
    return (
      primitiveOf(type) === "string" && (factsOf(last(path)).change ?? "none") !== "none" && !contextual.has(last(path))
    );
  });

  const lists = specimen.leaves.filter((path) => last(path).type?.[0] === "list" && factsOf(last(path)).change);
  const reorderings = lists.flatMap((path) => {
    const [one, two] = specimen.samples(last(path));
    return two && !contextual.has(last(path)) ? [{ path, from: [...one, ...two], to: [...two, ...one] }] : [];
  });
  for (const [{ path }, { effect }] of await trials.together(reorderings)) {
    if (effect === "none" && factsOf(last(path)).change !== "none") factsOf(last(path)).same = ["order"];
  }

  for (const [kind, spell] of Object.entries(SPELLINGS)) {
    const round = texts.flatMap((path) => {
      const field = last(path);
      const { name, type = "string" } = field;
      const [sample] = specimen.seriesOf(field).values;
      const pair = spell({ sample, name, type: specimen.type, same: factsOf(field).same ?? [] });
      return pair ? [{ path, from: wrap(type, pair[0]), to: wrap(type, pair[1]) }] : [];
    });

    for (const [trial, { effect }] of await trials.together(round)) {
      if (effect !== "none") continue;
      const field = last(trial.path);
      const [, different] = specimen.samples(field);
      const control = different === undefined ? undefined : await trials.alone({ ...trial, to: different });
      if (control?.effect !== "none") factsOf(field).same = [...(factsOf(field).same ?? []), kind];
    }
  }
}
