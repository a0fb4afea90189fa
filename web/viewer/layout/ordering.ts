// The second step of a layered layout: it orders the vertices within each layer, by the barycentre heuristic.

import type { Link, Vertex } from "./vertex.ts";

/**
 * Reorders each layer, in place, so that few links cross. Each sweep goes through all the layers, alternately forwards
 * and backwards, and the best order that any sweep found is kept.
 */
export function reduceCrossings(layers: Vertex[][], sweeps: number): void {
  layers.forEach(renumber);
  let best = layers.map((layer) => [...layer]);
  let fewestCrossings = countCrossings(layers);
  for (let sweep = 0; sweep < sweeps && fewestCrossings > 0; sweep++) {
    const forwards = sweep % 2 === 0;
    for (const layer of forwards ? layers : [...layers].reverse()) {
      sortByNeighbours(layer, forwards ? "incoming" : "outgoing");
    }

    const crossings = countCrossings(layers);
    if (crossings < fewestCrossings) {
      fewestCrossings = crossings;
      best = layers.map((layer) => [...layer]);
    }
  }

  best.forEach((layer, index) => {
    layers[index] = layer;
    renumber(layer);
  });
}

function renumber(layer: Vertex[]): void {
  layer.forEach((vertex, rank) => {
    vertex.rank = rank;
  });
}

// The fraction tells apart links that end at different ports of one frame.
const startRank = (link: Link): number => link.from.rank + link.fromOffset / (link.from.breadth + 1);
const endRank = (link: Link): number => link.to.rank + link.toOffset / (link.to.breadth + 1);

/**
 * Sorts a layer by the mean rank of each vertex's neighbours on one side. A vertex with none there stays where it is.
 */
function sortByNeighbours(layer: Vertex[], side: "incoming" | "outgoing"): void {
  const movable: { vertex: Vertex; mean: number }[] = [];
  for (const vertex of layer) {
    const links = vertex[side];
    let sum = 0;
    for (const link of links) sum += side === "incoming" ? startRank(link) : endRank(link);
    if (links.length > 0) movable.push({ vertex, mean: sum / links.length });
  }

  const freeRanks = movable.map(({ vertex }) => vertex.rank);
  movable.sort((a, b) => a.mean - b.mean);

  movable.forEach(({ vertex }, index) => {
    vertex.rank = freeRanks[index];
    layer[vertex.rank] = vertex;
  });
}

/**
 * Counts the pairs of links that cross. A link crosses every link that starts before it and ends after it, and a
 * Fenwick tree counts those in logarithmic time.
 */
function countCrossings(layers: readonly Vertex[][]): number {
  let crossings = 0;
  for (let index = 0; index + 1 < layers.length; index++) {
    const tree = new Int32Array(layers[index + 1].length + 1);
    let linksSeen = 0;
    for (const vertex of layers[index]) {
      for (const { to } of vertex.outgoing) {
        // Add all the earlier links, and take away those that end at this rank or before it.
        crossings += linksSeen;
        for (let at = to.rank + 1; at > 0; at -= at & -at) crossings -= tree[at];
      }
      for (const { to } of vertex.outgoing) {
        linksSeen++;
        for (let at = to.rank + 1; at < tree.length; at += at & -at) tree[at]++;
      }
    }
  }

  return crossings;
}
