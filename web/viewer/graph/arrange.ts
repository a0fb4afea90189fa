// Turns a sketch into a scene, by choosing how dense its boxes are and laying them out.

import { layoutToFit } from "../layout/layout.ts";
import type { Size } from "../layout/types.ts";
import { cameraOn } from "./camera.ts";
import { measureGraph } from "./measure.ts";
import type { Density, Scene, Sketch } from "./scene.ts";

/** The densities to try, roomiest first. Each is given up if the graph would have to shrink below its `minScale`. */
const DENSITIES = [
  { compact: false, layerGap: 30, minScale: 0.72 },
  { compact: true, layerGap: 28, minScale: 0.56 },
];
const TIGHTEST: Density = { compact: true, layerGap: 16 };
/** A graph with more nodes could fit only at the tightest density, so no other is tried. */
const MAX_ROOMY_NODES = 40;

/** Measures and lays out a sketch for a lane. If every box and edge is as it was in `previous`, nothing moves. */
export function arrange(sketch: Sketch, viewport: Size, previous?: Scene): Scene {
  if (previous) {
    const graph = measureGraph(sketch, previous);
    const isUnchanged =
      haveSameFields(graph.nodes, previous.nodes, ["parent", "frame", "width", "height"]) &&
      haveSameFields(graph.edges, previous.edges, ["from", "to"]);
    if (isUnchanged) return { ...graph, layout: previous.layout };
  }

  const layOutAt = (density: Density): Scene => {
    const graph = measureGraph(sketch, density);
    return { ...graph, layout: layoutToFit(graph, viewport, previous?.layout.direction) };
  };

  // Operations are always compact, because each lane lays them out separately and the lanes should look alike.
  const densities = DENSITIES.filter(({ compact }) => compact || sketch.nodes[0]?.kind !== "operation");
  for (const density of sketch.nodes.length <= MAX_ROOMY_NODES ? densities : []) {
    const scene = layOutAt(density);
    if (cameraOn({ ...scene.layout, x: 0, y: 0 }, viewport).scale >= density.minScale) return scene;
  }

  return layOutAt(TIGHTEST);
}

function haveSameFields<Item>(a: readonly Item[], b: readonly Item[], fields: readonly (keyof Item)[]): boolean {
  return a.length === b.length && a.every((item, at) => fields.every((field) => item[field] === b[at][field]));
}
