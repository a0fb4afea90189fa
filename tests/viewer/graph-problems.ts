import type { Run } from "../../web/engine/session.ts";
import { arrange } from "../../web/viewer/graph/arrange.ts";
import { canShowOperations, operationGraph } from "../../web/viewer/graph/operations.ts";
import { resourceGraph } from "../../web/viewer/graph/resources.ts";
import { layoutProblems } from "./layout-problems.ts";

const LANES = [
  { width: 350, height: 200 },
  { width: 740, height: 320 },
  { width: 360, height: 400 },
];

/** For tests: overlapping boxes and dangling edges in any graph of a run, in a small, a wide and a tall lane. */
export function graphProblems({ picture, lanes }: Run): string[] {
  const expanded = new Map(picture.frames.map(({ address }) => [address, false]));
  const sketches = [new Map(), expanded].map((collapsed) => resourceGraph(picture, collapsed, null, new Set()));
  if (canShowOperations(lanes)) sketches.push(...lanes.map((lane) => operationGraph(picture, lane, null)));
  const scenes = sketches.flatMap((sketch) => LANES.map((lane) => arrange(sketch, lane)));
  return scenes.flatMap((scene) => layoutProblems(scene, scene.layout));
}
