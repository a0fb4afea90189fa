import type { Link, Vertex } from "./vertex.ts";

/** Reorders each layer, in place, so that few links cross. Keeps the best order that any sweep found. */
export function reduceCrossings(layers: Vertex[][], sweeps: number): void {
  layers.forEach(renumber);
  let best = layers.map((layer) => [...layer]);
  let fewest = countCrossings(layers);
  for (let sweep = 0; sweep < sweeps && fewest > 0; sweep++) {
    const forwards = sweep % 2 === 0;
    for (const layer of forwards ? layers : [...layers].reverse()) sortByNeighbours(layer, forwards);
    const crossings = countCrossings(layers);
    if (crossings < fewest) {
      fewest = crossings;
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

const startRank = (link: Link): number => link.from.rank + link.fromOffset / (link.from.breadth + 1);
const endRank = (link: Link): number => link.to.rank + link.toOffset / (link.to.breadth + 1);

/** Sorts by the mean rank of the neighbours on one side. A vertex with none there keeps its place. */
function sortByNeighbours(layer: Vertex[], byIncoming: boolean): void {
  const movable: { vertex: Vertex; mean: number }[] = [];
  for (const vertex of layer) {
    const links = byIncoming ? vertex.incoming : vertex.outgoing;
    let sum = 0;
    for (const link of links) sum += byIncoming ? startRank(link) : endRank(link);
    if (links.length > 0) movable.push({ vertex, mean: sum / links.length });
  }
  const places = movable.map(({ vertex }) => vertex.rank);
  movable.sort((a, b) => a.mean - b.mean);
  movable.forEach(({ vertex }, index) => {
    vertex.rank = places[index];
    layer[vertex.rank] = vertex;
  });
}

/** Counts inversions between each pair of layers with a Fenwick tree. */
function countCrossings(layers: readonly Vertex[][]): number {
  let crossings = 0;
  for (let index = 0; index + 1 < layers.length; index++) {
    const tree = new Int32Array(layers[index + 1].length + 1);
    let seen = 0;
    for (const vertex of layers[index]) {
      for (const { to } of vertex.outgoing) {
        crossings += seen;
        for (let at = to.rank + 1; at > 0; at -= at & -at) crossings -= tree[at];
      }
      for (const { to } of vertex.outgoing) {
        seen++;
        for (let at = to.rank + 1; at < tree.length; at += at & -at) tree[at]++;
      }
    }
  }
  return crossings;
}
