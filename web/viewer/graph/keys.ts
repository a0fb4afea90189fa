import type { Viewer } from "../viewer.ts";
import type { SceneNode } from "./scene.ts";

export const GRAPH_KEYS =
  "Left and right arrows select a box, up and down an instance in it. Enter folds or unfolds a module. " +
  "Plus and minus zoom, 0 fits, and Shift with an arrow pans. Space plays or pauses.";

export const ZOOM_STEP = 1.4;
const PAN_STEP = 60;
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Acts on a key pressed in a lane's graph. Returns whether it was one of the graph's. */
export function handleGraphKey(viewer: Viewer, lane: number, event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  const { graph } = viewer;
  const arrow = ARROWS[event.key];
  if (arrow && event.shiftKey) graph.move({ byX: -arrow[0] * PAN_STEP, byY: -arrow[1] * PAN_STEP });
  else if (arrow) moveSelection(viewer, lane, ...arrow);
  else if (event.key === "+" || event.key === "=") graph.move({ factor: ZOOM_STEP });
  else if (event.key === "-") graph.move({ factor: 1 / ZOOM_STEP });
  else if (event.key === "0") graph.fit();
  else if (event.key === " ") viewer.clock.toggle();
  else if (event.key === "Enter") toggleFold(viewer, graph.scenes.peek()[lane].nodes[selectedNode(viewer, lane)]);
  else if (event.key === "Escape" && viewer.selection.peek()) viewer.select(null, lane);
  else return false;
  return true;
}

/** Folds an open module or opens a folded one. Returns whether the node is either. */
export function toggleFold({ graph }: Viewer, node: SceneNode | undefined): boolean {
  if (node?.kind !== "frame" && node?.kind !== "folded") return false;
  graph.setFolded(node.address, node.kind === "frame");
  return true;
}

function selectedNode({ graph }: Viewer, lane: number): number {
  const [node = -1] = graph.emphasis.peek()[lane].nodes;
  return node;
}

function moveSelection(viewer: Viewer, lane: number, acrossNodes: number, acrossCells: number): void {
  const { nodes, layout } = viewer.graph.scenes.peek()[lane];
  const current = selectedNode(viewer, lane);
  const cells = nodes[current]?.cells ?? [];
  if (acrossCells !== 0 && cells.length > 1) {
    const nth = Math.min(cells.indexOf(viewer.graph.emphasis.peek()[lane].cell ?? -1) + acrossCells, cells.length - 1);
    viewer.select(nth < 0 ? nodes[current].subject : { kind: "cell", index: cells[nth] }, lane);
    if (nodes[current].kind === "folded") return;
  } else {
    const [along, across] = layout.direction === "right" ? (["x", "y"] as const) : (["y", "x"] as const);
    const { rects } = layout;
    const order = [...nodes.keys()].sort(
      (a, b) => rects[a][along] - rects[b][along] || rects[a][across] - rects[b][across],
    );
    const next = nodes[order[Math.max(0, order.indexOf(current) + acrossNodes + acrossCells)]];
    if (!next) return;
    viewer.select(next.subject ?? (next.cells.length > 0 ? { kind: "cell", index: next.cells[0] } : null), lane);
  }
  viewer.graph.reveal();
}
