import { assignLayers } from "./layering.ts";
import { reduceCrossings } from "./ordering.ts";
import { BOX_GAP, placeAcross } from "./spacing.ts";
import { endOf, type Link, startOf, type Vertex } from "./vertex.ts";

/** Stands for everything beyond the level's frame, at either end of a wire. */
export const OUTSIDE = -1;

const ARROW_SPACING = 10;
/** Past this many tracks in one level, the longest edges go without, and may pass under boxes. */
const MOST_TRACKS = 60_000;

/** A box, or a frame that is laid out already and so has a fixed port for each net that crosses it. */
export interface Item {
  length: number;
  breadth: number;
  ports?: ReadonlyMap<number, number>;
}

/** The part of a net within one level. A net is the edges that leave one box together and share a trunk. */
export interface Wire {
  from: number;
  to: Set<number>;
}

/** The direct contents of one frame, placed. */
export interface Level {
  length: number;
  breadth: number;
  places: readonly { along: number; across: number }[];
  /** Where each net crosses the level's border. */
  ports: Map<number, number>;
  /** The along, across pairs that lead a net to one of its targets. */
  path(net: number, target: number): number[];
}

/** Lays out items whose wires form no cycle. `squareness` scales how broad a layer may grow. */
export function layoutLevel(
  items: readonly Item[],
  wires: ReadonlyMap<number, Wire>,
  squareness: number,
  gap: number,
): Level {
  const { layer, order } = layerItems(items, wires, squareness, gap);
  // The first and last layers hold only the ports.
  const layers: Vertex[][] = Array.from({ length: layer.reduce((a, b) => Math.max(a, b), 0) + 3 }, () => []);
  const boxes = items.map((item, index) => vertexAt(layer[index] + 1, item));
  for (const index of order) layers[boxes[index].layer].push(boxes[index]);
  const { arrivals, portTracks } = connect(items, boxes, wires, layers);

  const size = layers.reduce((sum, vertices) => sum + vertices.length, 0);
  const sweeps = size < 2000 ? 12 : 2;
  reduceCrossings(layers, sweeps);
  const breadth = placeAcross(layers, sweeps * 2);
  boxes.forEach((box, index) => {
    if (!items[index].ports) spreadEnds(box);
  });
  const bands = placeAlong(layers, gap);

  return {
    length: bands[bands.length - 1].end,
    breadth,
    places: boxes,
    ports: new Map([...portTracks].map(([net, track]) => [net, track.across])),
    path(net, target) {
      const backwards: number[] = [];
      let link = arrivals.get(net)?.get(target);
      if (link) backwards.push(endOf(link), link.to.along);
      while (link) {
        const { from, to } = link;
        backwards.push(endOf(link), bands[to.layer].start, startOf(link), bands[from.layer].end);
        if (!from.track) backwards.push(startOf(link), from.along + from.length);
        link = from.track ? from.incoming[0] : undefined;
      }
      return backwards.reverse();
    },
  };
}

function layerItems(
  items: readonly Item[],
  wires: ReadonlyMap<number, Wire>,
  squareness: number,
  gap: number,
): ReturnType<typeof assignLayers> {
  const successors = items.map(() => new Set<number>());
  for (const { from, to } of wires.values()) {
    if (from !== OUTSIDE) for (const target of to) if (target !== OUTSIDE) successors[from].add(target);
  }
  const breadths = items.map((item) => item.breadth + BOX_GAP);
  const area = items.reduce((sum, item, index) => sum + (item.length + gap) * breadths[index], 0);
  const capacity = breadths.reduce((most, breadth) => Math.max(most, breadth), Math.sqrt(area * squareness));
  return assignLayers(
    successors.map((targets) => [...targets]),
    breadths,
    capacity,
  );
}

function vertexAt(layer: number, item?: Item): Vertex {
  const { length = 0, breadth = 0 } = item ?? {};
  return { track: !item, layer, length, breadth, along: 0, across: 0, rank: 0, incoming: [], outgoing: [] };
}

/** Gives each wire one track in every layer that it passes, and a branch to each target. */
function connect(
  items: readonly Item[],
  boxes: readonly Vertex[],
  wires: ReadonlyMap<number, Wire>,
  layers: Vertex[][],
): { arrivals: Map<number, Map<number, Link>>; portTracks: Map<number, Vertex> } {
  const arrivals = new Map<number, Map<number, Link>>();
  const portTracks = new Map<number, Vertex>();
  const addTrack = (layer: number): Vertex => {
    const track = vertexAt(layer);
    layers[layer].push(track);
    return track;
  };
  const layerOf = (target: number): number => (target === OUTSIDE ? layers.length - 1 : boxes[target].layer);
  const spanned = [...wires].map(([net, { from, to }]) => {
    const targets = [...to].sort((a, b) => layerOf(a) - layerOf(b));
    return { net, from, targets, span: layerOf(targets[targets.length - 1]) - (boxes[from]?.layer ?? 0) };
  });

  let tracksLeft = MOST_TRACKS;
  for (const { net, from, targets, span } of spanned.sort((a, b) => a.span - b.span)) {
    tracksLeft -= span - 1;
    const offsetOn = (index: number): number => items[index]?.ports?.get(net) ?? (items[index]?.breadth ?? 0) / 2;
    let tip = from === OUTSIDE ? addTrack(0) : boxes[from];
    if (from === OUTSIDE) portTracks.set(net, tip);
    const join = (to: Vertex, toOffset: number): Link => {
      const link = { net, from: tip, to, fromOffset: tip.track ? 0 : offsetOn(from), toOffset };
      tip.outgoing.push(link);
      to.incoming.push(link);
      return link;
    };
    const branches = new Map<number, Link>();
    for (const target of targets) {
      while (tracksLeft >= 0 && tip.layer + 1 < layerOf(target)) tip = join(addTrack(tip.layer + 1), 0).to;
      const end = target === OUTSIDE ? addTrack(layers.length - 1) : boxes[target];
      if (target === OUTSIDE) portTracks.set(net, end);
      branches.set(target, join(end, offsetOn(target)));
    }
    arrivals.set(net, branches);
  }
  return { arrivals, portTracks };
}

/** Gives each net its own spot on a box's side, in the order that avoids crossings. */
function spreadEnds(box: Vertex): void {
  const spots = (links: readonly Link[], farEnd: (link: Link) => number): Map<number, number> => {
    const nets = [...new Set([...links].sort((a, b) => farEnd(a) - farEnd(b)).map((link) => link.net))];
    const spacing = Math.min(ARROW_SPACING, (box.breadth * 0.7) / nets.length);
    return new Map(nets.map((net, index) => [net, box.breadth / 2 + (index - (nets.length - 1) / 2) * spacing]));
  };
  const arriving = spots(box.incoming, startOf);
  for (const link of box.incoming) link.toOffset = arriving.get(link.net) ?? 0;
  const leaving = spots(box.outgoing, endOf);
  for (const link of box.outgoing) link.fromOffset = leaving.get(link.net) ?? 0;
}

/** Sets every vertex's `along`. The gap after a layer grows with how far its links must swing. */
function placeAlong(layers: readonly Vertex[][], gap: number): { start: number; end: number }[] {
  let start = 0;
  return layers.map((layer, index) => {
    const length = layer.reduce((most, vertex) => Math.max(most, vertex.length), 0);
    const links = layer.flatMap((vertex) => vertex.outgoing);
    const swing = links.reduce((most, link) => Math.max(most, Math.abs(startOf(link) - endOf(link))), 0);
    for (const vertex of layer) vertex.along = start + (length - vertex.length) / 2;
    const band = { start, end: start + length };
    const besidePorts = index === 0 || index >= layers.length - 2;
    const least = besidePorts ? gap / 2 : gap;
    const unlinked = besidePorts ? 0 : BOX_GAP;
    start = band.end + (links.length > 0 ? Math.min(3 * gap, least + (swing * gap) / 600) : unlinked);
    return band;
  });
}
