// Makes the sketch of the Operations view, which has a box for each create, update and destroy.

import type { Action, Lane, Picture } from "../../engine/wire.ts";
import { ROOT } from "../layout/types.ts";
import { ACTIONS } from "../looks.ts";
import { distinctNames, shortName } from "../names.ts";
import type { SceneEdge, Sketch, SketchNode } from "./scene.ts";

/** Whether the plan is small enough for the engine to have sent the edges between operations. */
export function canShowOperations(lanes: readonly Lane[]): boolean {
  const running = lanes.filter(({ status }) => status !== "refused");
  return running.some(({ operations }) => operations.cell.length > 0) && running.every((lane) => lane.operationEdges);
}

/** If `keptBoxes` is given, only the operations of those resources are included. */
export function operationGraph(picture: Picture, lane: Lane, keptBoxes: ReadonlySet<number> | null): Sketch {
  const { cell, action } = lane.operations;
  const shown = [...cell.keys()].filter((operation) => keptBoxes?.has(picture.cells.box[cell[operation]]) ?? true);
  const nodeOf = new Map(shown.map((operation, node) => [operation, node]));

  const briefs = distinctNames(
    picture,
    shown.map((operation) => cell[operation]),
  );

  const nodes = shown.map((index, node): SketchNode => {
    const address = picture.cells.address[cell[index]];
    const name = shortName(picture, cell[index]);
    const { verb } = ACTIONS[action[index] as Action];
    return {
      kind: "operation",
      frame: false,
      parent: ROOT,
      address,
      title: `${verb} ${name}`,
      subtitle: address.slice(0, -name.length - 1),
      brief: `${verb} ${briefs[node]}`,
      cells: [cell[index]],
      subject: { kind: "operation", index },
    };
  });

  const edges = (lane.operationEdges ?? []).flatMap((edge, index): SceneEdge[] => {
    const from = nodeOf.get(edge.from);
    const to = nodeOf.get(edge.to);
    if (from === undefined || to === undefined || from === to) return [];
    return [{ from, to, kind: edge.kind, subject: { kind: "operationEdge", index } }];
  });

  return { nodes, edges };
}
