// The things that the page offers to put a limit or a rollout on.

import type { Edit, Picture, ResourceBox, Run, Subject } from "../../engine";
import { countOf } from "../../viewer";

/** This many resources and providers are offered without a selection. Any other is offered once it is selected. */
const MAX_SUGGESTIONS = 8;

/** The name of the block that is added to the variant. */
export type Rule = "limit" | "rolling";

export interface Target {
  selector: string;
  detail: string;
  /** A whole type or provider is offered only for a limit, since a rollout is about the members of one block. */
  offersRollout: boolean;
}

/** The selected resource or module, followed by the modules, the type and the provider that it belongs to. */
export function selectedTargets(picture: Picture, subject: Subject | null, boxIndex: number | null): Target[] {
  const box = picture.boxes[boxIndex ?? -1];

  const modules: Target[] = [];
  let frame = subject?.kind === "frame" ? subject.index : (box?.frame ?? null);
  while (frame !== null) {
    modules.push({ selector: picture.frames[frame].address, detail: "the module", offersRollout: true });
    frame = picture.frames[frame].parent;
  }
  if (!box) return modules;

  const type = { selector: box.typeSelector, detail: "every resource of this type", offersRollout: false };
  return [resourceTarget(box), ...modules, type, providerTarget(box.provider)];
}

/** The resources with the most instances, and then the providers. */
export function suggestedTargets({ picture: { boxes } }: Run): Target[] {
  const largest = boxes.filter(({ isData }) => !isData).sort((a, b) => b.cellCount - a.cellCount);
  const providers = [...new Set(boxes.map(({ provider }) => provider))];
  return [
    ...largest.slice(0, MAX_SUGGESTIONS).map(resourceTarget),
    ...providers.slice(0, MAX_SUGGESTIONS).map(providerTarget),
  ];
}

function resourceTarget({ address, cellCount, canRoll }: ResourceBox): Target {
  return { selector: address, detail: countOf(cellCount, "instance"), offersRollout: canRoll };
}

function providerTarget(selector: string): Target {
  return { selector, detail: "everything of this provider", offersRollout: false };
}

/** The edit that adds a limit or a rollout. It starts with one instance at a time, where its effect is clearest. */
export function editToAdd(variant: string, rule: Rule, selector: string): Edit {
  const path = [
    { name: "variant", label: variant },
    { name: rule, label: selector },
  ];
  return { kind: "set", path, name: rule === "limit" ? "parallelism" : "max_unavailable", value: { number: 1 } };
}
