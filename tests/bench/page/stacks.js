// The scenarios that the page is measured on.

/** Two lanes that are both busy for most of the run. */
const SCENARIO = `simulate "*" { latency = { median = "20s", p95 = "90s" } }
variant "narrow" { parallelism = 50 }
variant "wide" { parallelism = 70 }
`;

/** Real types that need no arguments. */
export const REAL_TYPES = [
  "aws_sqs_queue",
  "aws_sns_topic",
  "aws_s3_bucket",
  "aws_security_group",
  "aws_cloudwatch_log_group",
];

/** The slowest calls of the scenario outlast a queue's default timeout of three minutes. */
const EXTRA_LINES = { aws_sqs_queue: '  timeouts { create = "30m" }\n' };

/**
 * Resources of equal size in ten layers. Each refers to two of the layer before, so edges cross.
 * @param {number} instances
 * @param {number} resources
 * @param {string[]} types
 * @returns {Record<string, string>}
 */
export function stack(instances, resources, types = ["acme_vm"]) {
  /** @param {number} at */
  const typeOf = (at) => types[at % types.length];
  const breadth = Math.ceil(resources / 10);
  /** @param {number} at */
  const block = (at) => {
    const layerBefore = at - (at % breadth) - breadth;
    const uses = layerBefore < 0 ? [] : [at - breadth, layerBefore + ((at * 7) % breadth)];
    return `resource "${typeOf(at)}" "r${at}" {
  count = ${instances / resources}
  tags  = { after = join(",", [${uses.map((other) => `${typeOf(other)}.r${other}[0].id`).join(", ")}]) }
${EXTRA_LINES[typeOf(at)] ?? ""}}
`;
  };
  return { "main.tf": Array.from({ length: resources }, (_, at) => block(at)).join("\n"), "scenario.hcl": SCENARIO };
}
