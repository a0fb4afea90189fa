import { endOf, type Link, startOf, type Vertex } from "./vertex.ts";

export const BOX_GAP = 14;
const TRACK_GAP = 6;
const BOX_TO_TRACK_GAP = 9;
/** A little room beyond the broadest layer buys straighter edges. */
const SLACK = 1.08;

function gapBetween(a: Vertex, b: Vertex): number {
  if (a.track && b.track) return TRACK_GAP;
  return a.track || b.track ? BOX_TO_TRACK_GAP : BOX_GAP;
}

/** Sets every vertex's `across`, near its neighbours and clear of the rest, from 0. Returns the breadth used. */
export function placeAcross(layers: readonly Vertex[][], sweeps: number): number {
  const packed = layers.map(pack);
  const limit = packed.reduce((most, { breadth }) => Math.max(most, breadth), 0) * SLACK;
  layers.forEach((layer, index) => {
    for (const vertex of layer) vertex.across = packed[index].starts[vertex.rank] + (limit - packed[index].breadth) / 2;
  });

  const indices = layers.map((_, index) => index);
  for (let sweep = 0; sweep <= sweeps; sweep++) {
    for (const index of indices) settle(layers[index], packed[index].starts, limit - packed[index].breadth);
    indices.reverse();
  }
  straightenTracks(layers, limit);

  const all = layers.flat();
  const first = all.reduce((least, vertex) => Math.min(least, vertex.across), limit);
  for (const vertex of all) vertex.across -= first;
  return all.reduce((most, vertex) => Math.max(most, vertex.across + vertex.breadth), 0);
}

function pack(layer: readonly Vertex[]): { starts: number[]; breadth: number } {
  let breadth = 0;
  const starts = layer.map((vertex, rank) => {
    const start = rank === 0 ? 0 : breadth + gapBetween(layer[rank - 1], vertex);
    breadth = start + vertex.breadth;
    return start;
  });
  return { starts, breadth };
}

const pull = (link: Link): number => (link.from.track && link.to.track ? 4 : 1);

/**
 * Moves one layer to where its links are shortest. Measured as shifts from the packed positions, keeping
 * order and gaps means that shifts never decrease: an isotonic regression, solved by pooling neighbours.
 */
function settle(layer: readonly Vertex[], starts: readonly number[], room: number): void {
  const pools: { size: number; weight: number; sum: number }[] = [];
  for (const vertex of layer) {
    const inertia = 0.01;
    const pool = { size: 1, weight: inertia, sum: inertia * vertex.across };
    for (const link of vertex.incoming) {
      pool.weight += pull(link);
      pool.sum += pull(link) * (startOf(link) - link.toOffset);
    }
    for (const link of vertex.outgoing) {
      pool.weight += pull(link);
      pool.sum += pull(link) * (endOf(link) - link.fromOffset);
    }
    pool.sum -= pool.weight * starts[vertex.rank];
    for (let last = pools.at(-1); last && last.sum / last.weight > pool.sum / pool.weight; last = pools.at(-1)) {
      pool.size += last.size;
      pool.weight += last.weight;
      pool.sum += last.sum;
      pools.pop();
    }
    pools.push(pool);
  }
  let rank = 0;
  for (const { size, weight, sum } of pools) {
    const shift = Math.max(0, Math.min(room, sum / weight));
    for (const end = rank + size; rank < end; rank++) layer[rank].across = starts[rank] + shift;
  }
}

/** Lines up each run of tracks for as long as one straight line has room, which takes the wobble out of long edges. */
function straightenTracks(layers: readonly Vertex[][], limit: number): void {
  const visited = new Set<Vertex>();
  for (const head of layers.flat()) {
    if (!head.track || visited.has(head)) continue;
    const run: Vertex[] = [];
    let [low, high] = [0, limit];
    for (let track: Vertex | undefined = head; track; track = track.outgoing.find(({ to }) => to.track)?.to) {
      const before: Vertex | undefined = layers[track.layer][track.rank - 1];
      const after: Vertex | undefined = layers[track.layer][track.rank + 1];
      const least = Math.max(low, before ? before.across + before.breadth + gapBetween(before, track) : 0);
      const most = Math.min(high, after ? after.across - gapBetween(track, after) : limit);
      if (least > most + 1e-6) break;
      [low, high] = [least, most];
      run.push(track);
      visited.add(track);
    }
    const [entry] = head.incoming;
    const [exit] = run.at(-1)?.outgoing ?? [];
    const ends = [entry && startOf(entry), exit && endOf(exit)];
    const wanted = ends.find((end) => end !== undefined && end >= low && end <= high) ?? head.across;
    for (const track of run) track.across = Math.max(low, Math.min(high, wanted));
  }
}
