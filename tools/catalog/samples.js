// Suggests values for an argument, from its name and from what a provider's validator has said about other values.
//
// A *series* is several values of one kind. The probe uses the first two, and the differential run uses them all.

import { FAKE_GUID } from "./providers.js";

/** @typedef {{ values: any[], isChoice?: boolean }} Series `isChoice` tells that no other value is valid. */

const WORDS = ["one", "two", "three", "four"];

/** @type {(make: (word: string, number: number) => unknown) => Series} */
const series = (make) => ({ values: WORDS.map((word, index) => make(word, index + 1)) });

const words = series((word) => word);
const arns = series((word) => `arn:aws:iam::123456789012:role/${word}`);
const networks = series((_, n) => `10.${n}.0.0/16`);
const addresses = series((_, n) => `10.0.0.${n}`);
const guids = series((_, n) => `${FAKE_GUID.slice(0, -1)}${n}`);
const times = series((_, n) => `203${n}-01-01T00:00:00Z`);
const urls = series((word) => `https://${word}.example.com`);
const domains = series((word) => `${word}.example.com`);
const emails = series((word) => `${word}@example.com`);
const objects = series((word) => JSON.stringify({ name: word, version: "1" }));
const policies = series((word) => {
  const statement = { Action: ["s3:GetObject", "s3:PutObject"], Effect: "Allow", Resource: ["*"], Sid: word };
  return JSON.stringify({ Statement: [statement], Version: "2012-10-17" });
});
const seconds = series((_, n) => `${n * 600}s`);
const periods = series((_, n) => `PT${n * 5}M`);
const accounts = series((_, n) => `12345678901${n}`);
const base64 = series((word) => Buffer.from(word).toString("base64"));

/** @type {[RegExp, Series][]} */
const BY_NAME = [
  [/(^|_)arns?$/, arns],
  [/ipv6.*cidr|cidr.*ipv6/, series((_, n) => `2001:db8:${n}00::/56`)],
  [/cidr|address_prefix|address_space|ip_range/, networks],
  [/^container_definitions$/, series((word) => JSON.stringify([{ image: word, name: "app" }]))],
  [/^policy_data$/, series((word) => JSON.stringify({ bindings: [{ members: [`user:${word}@x.com`], role: "r" }] }))],
  [/^members?$/, series((word) => `user:${word}@example.com`)],
  [/(^|_)(policy|policies|document)$/, policies],
  [/json/, objects],
  [/tenant_id|object_id|principal_id/, guids],
  [/(_time|_date|_at)$/, times],
  [/^(create|read|update|delete|default)$|timeout|duration/, seconds],
];

/** @type {[RegExp, Series][]} */
const BY_COMPLAINT = [
  [/\bARN\b/, arns],
  [/CIDR/i, networks],
  [/IPv6/i, series((_, n) => `2001:db8::${n}`)],
  [/\bIP(v4)?\b/i, addresses],
  [/[UG]UID/i, guids],
  [/RFC ?3339|timestamp/i, times],
  [/JSON|YAML/i, objects],
  [/JSON/i, series((word) => JSON.stringify([{ name: word }]))],
  [/base64/i, base64],
  [/\bUR[LI]\b|host/i, urls],
  [/s3:/, series((word) => `s3://${word}/${word}`)],
  [/e-?mail/i, emails],
  [/ISO ?8601|period|\bP'/i, periods],
  [/duration/i, seconds],
  [/account/i, accounts],
  [/region/i, { values: ["us-east-1", "us-west-2", "eu-west-1", "eu-west-2"] }],
  [/Key ?Vault/i, series((word) => `https://${word}.vault.azure.net/keys/${word}/0123456789abcdef0123456789abcdef`)],
  [/ddd:hh24/, series((_, n) => `mon:0${n}:00-mon:0${n}:30`)],
  [/password/i, series((word) => `Aa1!${word}-long-enough`)],
];

const LAST_RESORTS = [series((word) => `sample${word}name`), domains, series((_, n) => `${n}`), accounts];

/**
 * The series to try first.
 * @param {string} name
 * @param {string} type The primitive type of the argument, or of its elements.
 * @returns {Series}
 */
export function firstSeries(name, type) {
  if (type === "bool") return { values: [false, true], isChoice: true };
  if (type === "number") return series((_, n) => n * 10);
  return BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? words;
}

/**
 * The series that might satisfy a validator that has complained, the most promising first.
 * @type {(complaint: string, type: string) => Series[]}
 */
export function suggestedSeries(complaint, type) {
  const choices = listedChoices(complaint);
  if (type === "number") {
    const numbers = choices.map(Number).filter((number) => !Number.isNaN(number));
    return [...(numbers.length ? [{ values: numbers, isChoice: true }] : []), ...numbersInRange(complaint)];
  }

  const example = complaint.match(/^> (\/\S+)/m)?.[1];
  const prefix = complaint.match(/\^\(?([a-z]+-)/)?.[1];
  return [
    ...(choices.length ? [{ values: choices, isChoice: true }] : []),
    ...(example ? [series((word) => `${example}${word}`)] : []),
    ...(prefix ? [series((_, n) => `${prefix}0123456789abcdef${n}`), series((_, n) => `${prefix}0123456${n}`)] : []),
    ...BY_COMPLAINT.filter(([pattern]) => pattern.test(complaint)).map(([, found]) => found),
    ...LAST_RESORTS,
  ];
}

/** @param {string} complaint */
function listedChoices(complaint) {
  const list = complaint.match(/(?:one of|valid values(?: are)?):? \[(.*?)\]/is)?.[1] ?? "";
  const quoted = [...list.matchAll(/"([^"]*)"/g)].map(([, choice]) => choice);
  return [...new Set(quoted.length ? quoted : list.split(/[\s,]+/))].filter(Boolean);
}

/** @type {(complaint: string) => Series[]} */
function numbersInRange(complaint) {
  const bounds = complaint.match(/(?:range \(|between )(-?[\d.]+)(?: - | and )(-?[\d.]+\d|\d)/);
  const least = Number(bounds?.[1] ?? complaint.match(/at least \(?(\d+)/)?.[1] ?? 1);
  const most = Number(bounds?.[2] ?? Number.POSITIVE_INFINITY);

  // Zero is avoided where there is room, because the older SDK takes it for an argument that is not set.
  const start = least <= 0 && most >= 2 ? 1 : least;
  const inRange = (/** @type {Series} */ { values }) => ({ values: values.filter((value) => value <= most) });
  return [series((_, n) => start + n - 1), series((_, n) => start * n), series((_, n) => n * 60)].map(inRange);
}

/**
 * The primitive type at the bottom of a list, set or map, or nothing if it holds objects or anything at all.
 * @type {(type: import("./schema.js").Type) => string | undefined}
 */
export function primitiveOf(type) {
  if (typeof type === "string") return type === "dynamic" ? undefined : type;
  return ["list", "set", "map"].includes(type[0]) ? primitiveOf(type[1]) : undefined;
}

/**
 * A value of the type that holds just this primitive value.
 * @type {(type: import("./schema.js").Type, value: unknown) => any}
 */
export function wrap(type, value) {
  if (typeof type === "string") return value;
  if (type[0] === "map") return { key: wrap(type[1], value) };
  return [wrap(type[1], value)];
}
