import type { JSX } from "preact";
import type { Run } from "../../engine";
import { Menu, type MenuItem } from "../ui/menu";
import type { Runner } from "../workspace/runner";
import { addition, type Rule, selectedTargets, suggestedTargets, suits, type Target } from "./targets";

interface RuleMenuProps {
  runner: Runner;
  run: Run;
  lane: number;
  rule: Rule;
}

/** Adds a limit or a rollout to a variant: on the selection and what it belongs to, or on a big resource. */
export function RuleMenu({ runner, run, lane, rule }: RuleMenuProps): JSX.Element {
  const { viewer } = runner;
  const { variant, limits, rollouts } = run.controls.variants[lane];
  const noun = rule === "limit" ? "limit" : "rollout";
  const items = (): MenuItem[] => {
    const listed = new Set((rule === "limit" ? limits : rollouts).map(({ label }) => label));
    const group = (heading: string, targets: Target[]): MenuItem[] =>
      targets
        .filter((target) => suits(rule, target) && !listed.has(target.selector) && listed.add(target.selector))
        .map(({ selector, detail }, index) => ({
          label: selector,
          detail,
          heading: index === 0 ? heading : undefined,
          onChoose: () => void runner.change([addition(variant.label, rule, selector)]),
        }));
    const selected = group("Selected", selectedTargets(run.picture, viewer.subject.value, viewer.selectedBox.value));
    const heading = selected.length > 0 ? "Others" : "Choose one, or first select any in the graph";
    return [...selected, ...group(heading, suggestedTargets(run))];
  };
  return (
    <Menu
      label={`Add a ${noun} to ${variant.label}`}
      text={noun}
      icon="plus"
      code
      items={items}
      empty={`Nothing is left to put a ${noun} on.`}
    />
  );
}

/** For beside an explanation: a limit or a rollout on what is being explained. */
export function SelectionActions({ runner }: { runner: Runner }): JSX.Element | null {
  const { viewer } = runner;
  const run = runner.run.value;
  const controls = run?.controls.variants[viewer.activeLane.value];
  const [target] = run ? selectedTargets(run.picture, viewer.subject.value, viewer.selectedBox.value) : [];
  if (!controls || !target) return null;
  const button = (rule: Rule, text: string): JSX.Element | false =>
    !(rule === "limit" ? controls.limits : controls.rollouts).some(({ label }) => label === target.selector) && (
      <button
        type="button"
        class="pg-button"
        title={`${text} ${target.selector}, one at a time, in ${controls.variant.label}`}
        onClick={() => runner.change([addition(controls.variant.label, rule, target.selector)])}
      >
        {text} it
      </button>
    );
  return (
    <>
      {button("limit", "Limit")}
      {button("rolling", "Roll")}
    </>
  );
}
