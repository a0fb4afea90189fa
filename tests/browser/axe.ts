// The accessibility check that the tests of the page, the embed and the documentation share.

import AxeBuilder from "@axe-core/playwright";

/** What axe finds wrong with the page, or with the part of it that `within` selects, in words. */
export async function accessibilityProblems(page, { within, rules = {} } = {}) {
  // By default axe describes every element that passes too, and opens a second tab to put its report together.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ rules, resultTypes: ["violations"] });
  if (within) axe.include(within);

  const { violations } = await axe.analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} ${node.html} ${node.failureSummary}`));
}

/** The rule that controls are large enough to touch, which axe leaves off by default. */
export const TARGET_SIZE = { "target-size": { enabled: true } };

/** A theme changes only colours and a width only the layout, so these two cover both values of each. */
export const SCREENS = [
  { colorScheme: "light", width: 1440 },
  { colorScheme: "dark", width: 390 },
];
