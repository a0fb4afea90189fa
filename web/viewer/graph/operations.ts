import type { Action, Lane, Picture } from "../../engine/wire.ts";
import { ROOT } from "../layout/types.ts";
import { ACTIONS } from "../looks.ts";
import { distinctNames, shortName } from "../names.ts";
import type { SceneEdge, Sketch, SketchNode } from "./scene.ts";

/** Whether the plan is small enough for the engine to have sent the edges between operations. */
export function canUnfold(lanes: readonly Lane[]): boolean {
  const running = lanes.filter(({ status }) => status !== "refused");
  return running.some(({ operations }) => operations.cell.length > 0) && running.every((lane) => lane.operationEdges);
}

/** The operations of all lanes in one graph, so that they can share a layout. Each lane draws its own part. */
export function operationGraph(picture: Picture, lanes: readonly Lane[], kept: ReadonlySet<number> | null): Sketch {
  const nodes = new Map<string, { at: number; cell: number; action: Action; inLane: number[] }>();
  const edges = new Map<string, Omit<SceneEdge, "subjectIn"> & { inLane: number[] }>();
  lanes.forEach(({ operations, operationEdges }, lane) => {
    const nodeOf = Array.from(operations.cell, (cell, operation) => {
      if (kept && !kept.has(picture.cells.box[cell])) return -1;
      const action = operations.action[operation] as Action;
      let key = `${cell} ${action}`;
      while (nodes.get(key)?.inLane[lane] !== undefined) key += "'";
      const node = nodes.get(key) ?? { at: nodes.size, cell, action, inLane: [] };
      node.inLane[lane] = operation;
      nodes.set(key, node);
      return node.at;
    });
    operationEdges?.forEach(({ kind, ...ends }, index) => {
      const [from, to] = [nodeOf[ends.from], nodeOf[ends.to]];
      if (from < 0 || to < 0 || from === to) return;
      const key = `${from} ${to} ${kind}`;
      const edge = edges.get(key) ?? { from, to, kind, inLane: [] };
      edge.inLane[lane] = index;
      edges.set(key, edge);
    });
  });

  const subjects = (kind: "operation" | "operationEdge", inLane: number[]): SketchNode["subjectIn"] => {
    return (lane) => (inLane[lane] === undefined ? null : { kind, index: inLane[lane] });
  };
  const briefs = distinctNames(
    picture,
    [...nodes.values()].map(({ cell }) => cell),
  );
  return {
    nodes: [...nodes.values()].map(({ at, cell, action, inLane }) => {
      const [address, name, { verb }] = [picture.cells.address[cell], shortName(picture, cell), ACTIONS[action]];
      const names = {
        title: `${verb} ${name}`,
        subtitle: address.slice(0, -name.length - 1),
        brief: `${verb} ${briefs[at]}`,
      };
      const subjectIn = subjects("operation", inLane);
      return { kind: "operation", frame: false, parent: ROOT, address, ...names, cells: [cell], subjectIn };
    }),
    edges: [...edges.values()].map(({ inLane, ...edge }) => ({
      ...edge,
      subjectIn: subjects("operationEdge", inLane),
    })),
  };
}
