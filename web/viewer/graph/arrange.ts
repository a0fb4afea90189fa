import { layoutToFit } from "../layout/layout.ts";
import type { Size } from "../layout/types.ts";
import { cameraOn } from "./camera.ts";
import { measureGraph } from "./measure.ts";
import type { Density, Scene, Sketch } from "./scene.ts";

/** From the most comfortable. Each is given up where it would be drawn smaller than its least scale. */
const DENSITIES = [
  { compact: false, layerGap: 30, leastScale: 0.72 },
  { compact: true, layerGap: 28, leastScale: 0.56 },
];
const TIGHTEST: Density = { compact: true, layerGap: 16 };
/** With more nodes, nothing but the tightest could fit, so nothing else is tried. */
const MOST_COMFORTABLE_NODES = 40;

/** Sizes and lays out a sketch for a lane. It keeps the layout of `previous` if every box and edge is as it was. */
export function arrange(sketch: Sketch, viewport: Size, previous?: Scene): Scene {
  if (previous) {
    const graph = measureGraph(sketch, previous);
    const same =
      sameLists(graph.nodes, previous.nodes, ["parent", "frame", "width", "height"]) &&
      sameLists(graph.edges, previous.edges, ["from", "to"]);
    if (same) return { ...graph, layout: previous.layout };
  }
  const attempt = (density: Density): Scene => {
    const graph = measureGraph(sketch, density);
    return { ...graph, layout: layoutToFit(graph, viewport, previous?.layout.direction) };
  };
  // Lanes lay their operations out separately, and should look alike.
  const densities = DENSITIES.filter(({ compact }) => compact || sketch.nodes[0]?.kind !== "operation");
  for (const density of sketch.nodes.length <= MOST_COMFORTABLE_NODES ? densities : []) {
    const scene = attempt(density);
    if (cameraOn({ ...scene.layout, x: 0, y: 0 }, viewport).scale >= density.leastScale) return scene;
  }
  return attempt(TIGHTEST);
}

function sameLists<Item>(a: readonly Item[], b: readonly Item[], fields: readonly (keyof Item)[]): boolean {
  return a.length === b.length && a.every((item, at) => fields.every((field) => item[field] === b[at][field]));
}
