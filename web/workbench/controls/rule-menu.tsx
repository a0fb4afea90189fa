// The menus and buttons that add a limit or a rollout to a variant.

import type { JSX } from "preact";
import type { Run, VariantControls } from "../../engine";
import { Menu, type MenuItem } from "../ui/menu";
import type { Runner } from "../workspace/runner";
import { editToAdd, type Rule, selectedTargets, suggestedTargets, type Target } from "./targets";

interface RuleMenuProps {
  runner: Runner;
  run: Run;
  lane: number;
  rule: Rule;
}

/** Offers the selection and what it belongs to, and then the largest resources. */
export function RuleMenu({ runner, run, lane, rule }: RuleMenuProps): JSX.Element {
  const { viewer } = runner;
  const controls = run.controls.variants[lane];
  const variant = controls.variant.label;
  const noun = rule === "limit" ? "limit" : "rollout";

  const itemsFor = (heading: string, targets: Target[]): MenuItem[] =>
    targets
      .filter((target) => canAdd(rule, target, controls))
      .map(({ selector, detail }, index) => ({
        label: selector,
        detail,
        heading: index === 0 ? heading : undefined,
        onChoose: () => void runner.change([editToAdd(variant, rule, selector)]),
      }));

  const items = (): MenuItem[] => {
    const selected = itemsFor("Selected", selectedTargets(run.picture, viewer.subject.value, viewer.selectedBox.value));
    const others = suggestedTargets(run).filter(({ selector }) => !selected.some(({ label }) => label === selector));
    const heading = selected.length > 0 ? "Others" : "Choose one, or first select any in the graph";
    return [...selected, ...itemsFor(heading, others)];
  };

  return (
    <Menu
      label={`Add a ${noun} to ${variant}`}
      text={noun}
      icon="plus"
      code
      items={items}
      empty={`Nothing is left to put a ${noun} on.`}
    />
  );
}

/** The buttons beside an explanation, which put a limit or a rollout on what is being explained. */
export function SelectionActions({ runner }: { runner: Runner }): JSX.Element | null {
  const { viewer } = runner;
  const run = runner.run.value;
  const controls = run?.controls.variants[viewer.activeLane.value];
  const [target] = run ? selectedTargets(run.picture, viewer.subject.value, viewer.selectedBox.value) : [];
  if (!controls || !target) return null;

  const variant = controls.variant.label;
  const button = (rule: Rule, verb: string): JSX.Element | false =>
    canAdd(rule, target, controls) && (
      <button
        type="button"
        class="pg-button"
        title={`${verb} ${target.selector} in the variant ${variant}, so that it changes one instance at a time.`}
        onClick={() => runner.change([editToAdd(variant, rule, target.selector)])}
      >
        {verb} it
      </button>
    );

  return (
    <>
      {button("limit", "Limit")}
      {button("rolling", "Roll")}
    </>
  );
}

/** Whether the rule suits the target, and the variant does not have it yet. */
function canAdd(rule: Rule, { selector, offersRollout }: Target, { limits, rollouts }: VariantControls): boolean {
  if (rule === "rolling" && !offersRollout) return false;
  return !(rule === "limit" ? limits : rollouts).some(({ label }) => label === selector);
}
