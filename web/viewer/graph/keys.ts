// The keyboard controls of a graph.

import type { Viewer } from "../viewer.ts";
import type { SceneNode } from "./scene.ts";

/** The instructions that a screen reader gives for a graph. */
export const GRAPH_KEYS =
  "The left and right arrow keys select a box, and the up and down keys select an instance in it. " +
  "Enter collapses or expands a module. Plus and minus zoom, 0 fits the whole graph, and Shift with an arrow key pans. " +
  "Space plays or pauses.";

export const ZOOM_STEP = 1.4;
const PAN_STEP = 60;
const ARROWS: Record<string, { x: number; y: number } | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Acts on a key pressed in a lane's graph. Returns whether it was one of the graph's. */
export function handleGraphKey(viewer: Viewer, lane: number, event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;

  const { graph } = viewer;
  const arrow = ARROWS[event.key];
  if (arrow && event.shiftKey) graph.move({ byX: -arrow.x * PAN_STEP, byY: -arrow.y * PAN_STEP });
  else if (arrow) moveSelection(viewer, lane, arrow);
  else if (event.key === "+" || event.key === "=") graph.move({ factor: ZOOM_STEP });
  else if (event.key === "-") graph.move({ factor: 1 / ZOOM_STEP });
  else if (event.key === "0") graph.fit();
  else if (event.key === " ") viewer.clock.toggle();
  else if (event.key === "Enter") toggleCollapsed(viewer, graph.scenes.peek()[lane].nodes[selectedNode(viewer, lane)]);
  else if (event.key === "Escape" && viewer.selection.peek()) viewer.select(null, lane);
  else return false;

  return true;
}

/** Collapses an expanded module, or expands a collapsed one. Returns whether the node is a module. */
export function toggleCollapsed({ graph }: Viewer, node: SceneNode | undefined): boolean {
  if (node?.kind !== "frame" && node?.kind !== "collapsed") return false;
  graph.setCollapsed(node.address, node.kind === "frame");
  return true;
}

function selectedNode({ graph }: Viewer, lane: number): number {
  const [node = -1] = graph.emphasis.peek()[lane].nodes;
  return node;
}

/** Up and down move through the instances of a box that has several. Every other arrow moves through the boxes. */
function moveSelection(viewer: Viewer, lane: number, arrow: { x: number; y: number }): void {
  const node = viewer.graph.scenes.peek()[lane].nodes[selectedNode(viewer, lane)];
  if (arrow.y !== 0 && node && node.cells.length > 1) selectNextCell(viewer, lane, node, arrow.y);
  else selectNextNode(viewer, lane, arrow.x + arrow.y);
}

/** Moving up from the first instance selects the box itself. */
function selectNextCell(viewer: Viewer, lane: number, { cells, subject, kind }: SceneNode, step: number): void {
  const current = cells.indexOf(viewer.graph.emphasis.peek()[lane].cell ?? -1);
  const next = Math.min(current + step, cells.length - 1);
  viewer.select(next < 0 ? subject : { kind: "cell", index: cells[next] }, lane);

  // Revealing an instance would expand its module.
  if (kind !== "collapsed") viewer.graph.reveal();
}

/** The boxes are visited layer by layer, in the direction of the edges. */
function selectNextNode(viewer: Viewer, lane: number, step: number): void {
  const { nodes, layout } = viewer.graph.scenes.peek()[lane];
  const { rects } = layout;
  const [along, across] = layout.direction === "right" ? (["x", "y"] as const) : (["y", "x"] as const);

  const order = [...nodes.keys()].sort(
    (a, b) => rects[a][along] - rects[b][along] || rects[a][across] - rects[b][across],
  );

  const next = nodes[order[Math.max(0, order.indexOf(selectedNode(viewer, lane)) + step)]];
  if (!next) return;

  // A group cannot be selected, so its first instance is.
  viewer.select(next.subject ?? (next.cells.length > 0 ? { kind: "cell", index: next.cells[0] } : null), lane);
  viewer.graph.reveal();
}
