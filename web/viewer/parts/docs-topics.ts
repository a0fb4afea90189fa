// The sections of the documentation that the page links to, and which errors each of them explains.

interface Topic {
  /** Relative to the documentation's folder. */
  address: string;
  /** Completes the words "Read about". */
  subject: string;
  /** The summaries of the errors and warnings that it explains. */
  problems?: readonly string[];
}

const TOPICS = {
  overview: { address: "", subject: "planground" },
  simulate: { address: "scenario.html#simulate", subject: "the simulated cloud" },
  variant: { address: "scenario.html#variant", subject: "variants, limits and rollouts" },
  variables: {
    address: "playground.html#the-variables-tab",
    subject: "variables",
    problems: ["Required variable not set"],
  },
  tuning: { address: "tuning.html", subject: "sweeps, advice and scripts" },
  drafts: { address: "playground.html#drafts", subject: "drafts" },
  links: { address: "links.html", subject: "links and secrets" },
  embedding: { address: "embedding.html", subject: "embedding" },
  embeddedFolders: { address: "embedding.html#embedding-a-folder", subject: "embedding a folder" },
  lessons: {
    address: "writing-lessons.html",
    subject: "writing a lesson",
    problems: [
      "Unknown measure",
      "Invalid measure",
      "Invalid condition",
      "Invalid caption",
      "Invalid moment",
      "Invalid diff",
    ],
  },
  figures: { address: "figures.html", subject: "figures" },
  scenario: { address: "scenario.html", subject: "the settings of scenario.hcl" },
  limits: { address: "limits.html", subject: "the limits on size", problems: ["The simulation does not end"] },
  selectors: {
    address: "scenario.html#selectors",
    subject: "selectors",
    problems: ["Invalid selector", "Selector matches nothing"],
  },
  standIns: { address: "scenario.html#stand-ins", subject: "made-up values", problems: ["Some values are made up"] },
  stories: {
    address: "stories.html",
    subject: "stories of several applies",
    problems: ["Both change and apply", "Applies in different workspaces", "Unknown apply"],
  },
  ordering: { address: "ordering.html", subject: "how Terraform orders an apply", problems: ["Cycle"] },
  moves: {
    address: "ordering.html#targets-and-moves",
    subject: "targets and moves",
    problems: ["A new address destroys an object", "A shifted count index destroys an object", "Move not made"],
  },
  rollouts: {
    address: "simulation.html#rollouts-that-are-refused",
    subject: "rollouts that are refused",
    problems: ["Rollout can never start"],
  },
  reading: {
    address: "planning.html#what-it-reads",
    subject: "what planground reads",
    problems: ["No configuration files", "File ignored", "Terragrunt is not supported", "Invalid state file"],
  },
  syntax: {
    address: "planning.html#encodings-and-syntax-errors",
    subject: "encodings and syntax errors",
    problems: ["Invalid character encoding", "Invalid line endings"],
  },
  functions: {
    address: "planning.html#functions-that-depend-on-the-machine-or-the-time",
    subject: "functions that are simulated",
    problems: ["Function is not simulated"],
  },
  differences: {
    address: "planning.html#differences-from-terraform",
    subject: "the differences from Terraform",
    problems: [
      "Actions are not simulated",
      "Provider instances are simulated as one",
      "The imported object is a guess",
    ],
  },
  catalog: {
    address: "catalog.html#warnings",
    subject: "the provider catalog",
    problems: ["Another version of the provider", "Invalid resource type", "Newer provider data exists"],
  },
  schemas: { address: "catalog.html#other-providers", subject: "schemas", problems: ["Invalid schema file"] },
  reviewing: { address: "review.html", subject: "reviewing a change" },
  importing: {
    address: "import.html",
    subject: "importing a real apply",
    problems: [
      "An imported plan stands alone",
      "Instances paired by a guess",
      "Nothing to replay",
      "The dependencies are not known",
      "The plan is already made",
      "The real run cannot change",
    ],
  },
} satisfies Record<string, Topic>;

export type DocsTopic = keyof typeof TOPICS;
export const DOCS_TOPICS: Record<DocsTopic, Topic> = TOPICS;

/** A mistake that Terraform would report in the same words has no topic, since its message says all that we know. */
export function topicOfProblem(summary: string, file: string | undefined): DocsTopic | undefined {
  const listed = (Object.keys(TOPICS) as DocsTopic[]).find((topic) => DOCS_TOPICS[topic].problems?.includes(summary));
  if (listed) return listed;
  if (/\btoo (large|long|many|much|deeply)\b/i.test(summary)) return "limits";
  return file === "scenario.hcl" ? "scenario" : undefined;
}
