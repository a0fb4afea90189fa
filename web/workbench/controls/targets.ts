import type { Edit, Picture, ResourceBox, Run, Subject } from "../../engine";
import { countOf } from "../../viewer";

/** The biggest resources are on offer without a selection; any other, by selecting it. */
const MOST_SUGGESTIONS = 8;

/** Something that a limit or a rollout can be put on. */
export interface Target {
  selector: string;
  kind: "resource" | "module" | "type" | "provider";
  detail: string;
}

export type Rule = "limit" | "rolling";

/** The selected resource or module and what it belongs to. */
export function selectedTargets(picture: Picture, subject: Subject | null, boxIndex: number | null): Target[] {
  const box = picture.boxes[boxIndex ?? -1];
  const targets: Target[] = box ? [resourceTarget(picture, boxIndex ?? -1)] : [];
  let frame = subject?.kind === "frame" ? subject.index : (box?.frame ?? null);
  for (; frame !== null; frame = picture.frames[frame].parent) {
    targets.push({ selector: picture.frames[frame].address, kind: "module", detail: "the module" });
  }
  if (!box) return targets;
  return [
    ...targets,
    { selector: typeSelector(box), kind: "type", detail: "every resource of this type" },
    { selector: box.provider, kind: "provider", detail: "everything of this provider" },
  ];
}

export function suggestedTargets({ picture }: Run): Target[] {
  const { boxes } = picture;
  const biggest = [...boxes.keys()]
    .filter((index) => !boxes[index].isData)
    .sort((a, b) => boxes[b].cellCount - boxes[a].cellCount)
    .slice(0, MOST_SUGGESTIONS);
  const providers = [...new Set(boxes.map(({ provider }) => provider))].slice(0, MOST_SUGGESTIONS);
  return [
    ...biggest.map((index) => resourceTarget(picture, index)),
    ...providers.map((selector): Target => ({ selector, kind: "provider", detail: "everything of this provider" })),
  ];
}

export function typeSelector({ isData, resourceType }: ResourceBox): string {
  return isData ? `data.${resourceType}` : resourceType;
}

function resourceTarget({ boxes }: Picture, index: number): Target {
  return { selector: boxes[index].address, kind: "resource", detail: countOf(boxes[index].cellCount, "instance") };
}

export function suits(rule: Rule, { kind }: Target): boolean {
  return rule === "limit" || kind === "resource" || kind === "module";
}

/** Starts at one at a time, where the difference is plainest. */
export function addition(variant: string, rule: Rule, selector: string): Edit {
  const path = [
    { name: "variant", label: variant },
    { name: rule, label: selector },
  ];
  return { kind: "set", path, name: rule === "limit" ? "parallelism" : "max_unavailable", value: { number: 1 } };
}
