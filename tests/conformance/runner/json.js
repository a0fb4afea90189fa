// JSON whose whole numbers keep every digit, as Terraform's do, and comparing it with a recording.

export const UNKNOWN = "(unknown)";
/** Stands in a recording for a value that is known but differs from run to run. */
export const VARIES = "(varies)";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const DIGITS = "\u0000digits";

/**
 * Whole numbers beyond 2^53 become BigInt.
 * @param {string} text
 * @returns {any}
 */
export function parse(text) {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const wrapped = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? JSON.stringify({ [DIGITS]: token }) : token,
  );
  return JSON.parse(wrapped, (_, value) => (isObject(value) && DIGITS in value ? BigInt(value[DIGITS]) : value));
}

/**
 * @param {unknown} value
 * @param {number} [indent]
 */
export function stringify(value, indent) {
  const text = JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${DIGITS}${part}` : part), indent);
  return String(text).replace(/"\\u0000digits(-?\d+)"/g, "$1");
}

/** @param {string} text one JSON value a line, among which other lines are skipped */
export function parseLines(text) {
  return text.split("\n").flatMap((line) => (line.startsWith("{") ? [parse(line)] : []));
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Whether both are objects with the same keys, or lists of the same length.
 * @param {any} a
 * @param {any} b
 */
function sameShape(a, b) {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length;
  return isObject(a) && isObject(b) && keysOnlyIn(a, b).length + keysOnlyIn(b, a).length === 0;
}

/**
 * @param {object} a
 * @param {object} b
 */
function keysOnlyIn(a, b) {
  return Object.keys(a).filter((key) => !Object.hasOwn(b, key));
}

/**
 * What two recordings of one case disagree on, such as generated ids, is not compared.
 * @param {any} first
 * @param {any} second
 * @returns {any}
 */
export function maskDifferences(first, second) {
  if (!sameShape(first, second)) return first === second ? first : VARIES;
  if (Array.isArray(first)) return first.map((part, index) => maskDifferences(part, second[index]));
  return Object.fromEntries(Object.keys(first).map((key) => [key, maskDifferences(first[key], second[key])]));
}

/**
 * @param {any} expected
 * @param {any} actual
 * @returns {string | undefined}
 */
export function firstDifference(expected, actual, path = "") {
  if (expected === VARIES && actual != null && actual !== UNKNOWN) return undefined;
  if (sameShape(expected, actual)) {
    for (const key of Object.keys(expected)) {
      const difference = firstDifference(expected[key], actual[key], `${path}/${key}`);
      if (difference) return difference;
    }
    return undefined;
  }
  if (isObject(expected) && isObject(actual)) {
    const [missing, extra] = [keysOnlyIn(expected, actual), keysOnlyIn(actual, expected)];
    return `${path}: missing ${stringify(missing)}, unexpected ${stringify(extra)}`;
  }
  return sameScalar(expected, actual)
    ? undefined
    : `${path}: expected ${stringify(expected)}, got ${stringify(actual)}`;
}

/**
 * Whole numbers must be exact, and others agree to 14 digits.
 * @param {unknown} expected
 * @param {unknown} actual
 */
function sameScalar(expected, actual) {
  if (typeof actual !== "number" && typeof actual !== "bigint") return expected === actual;
  if (typeof expected === "bigint") return Number.isInteger(actual) ? expected === BigInt(actual) : expected === actual;
  if (typeof expected !== "number" || Number.isSafeInteger(expected)) return expected === actual;
  return Math.abs(expected - Number(actual)) <= 1e-14 * Math.abs(expected);
}
