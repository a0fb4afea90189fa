import type { Action, Lane, Picture } from "../../engine/wire.ts";
import { ROOT } from "../layout/types.ts";
import { ACTIONS } from "../looks.ts";
import { measureBox } from "./measure.ts";
import type { SceneEdge, SceneGraph, SceneNode } from "./scene.ts";

/** Whether the plan is small enough for the engine to have sent the edges between operations. */
export function canUnfold(lanes: readonly Lane[]): boolean {
  const running = lanes.filter(({ status }) => status !== "refused");
  return running.some(({ operations }) => operations.cell.length > 0) && running.every((lane) => lane.operationEdges);
}

/** An instance's address within its module, without its type: `node[0]`. */
export function shortName({ boxes, cells }: Picture, cell: number): string {
  const { resourceType, name } = boxes[cells.box[cell]];
  const address = cells.address[cell];
  const whole = `${resourceType}.${name}`;
  const start = Math.max(address.lastIndexOf(`${whole}[`), address.endsWith(whole) ? address.length - whole.length : 0);
  return address.slice(start + resourceType.length + 1);
}

/** The operations of all lanes in one graph, so that they can share a layout. Each lane draws its own part. */
export function operationGraph(picture: Picture, lanes: readonly Lane[], kept: ReadonlySet<number> | null): SceneGraph {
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

  const subjects = (kind: "operation" | "operationEdge", inLane: number[]): SceneNode["subjectIn"] => {
    return (lane) => (inLane[lane] === undefined ? null : { kind, index: inLane[lane] });
  };
  return {
    nodes: [...nodes.values()].map(({ cell, action, inLane }) => {
      const [address, name] = [picture.cells.address[cell], shortName(picture, cell)];
      const [title, subtitle] = [`${ACTIONS[action].verb} ${name}`, address.slice(0, -name.length - 1)];
      const node = { address, title, subtitle, cells: [cell], subjectIn: subjects("operation", inLane) };
      return {
        kind: "operation",
        frame: false,
        parent: ROOT,
        ...node,
        ...measureBox(title, subtitle, 1, undefined, 0),
      };
    }),
    edges: [...edges.values()].map(({ inLane, ...edge }) => ({
      ...edge,
      subjectIn: subjects("operationEdge", inLane),
    })),
  };
}
