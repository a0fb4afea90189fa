/** For each node, the nodes that it points to. */
export type Successors = readonly (readonly number[])[];

/** Each node's place in an order where only edges that close a cycle point backwards. */
export function acyclicOrder(successors: Successors): Int32Array {
  const incoming = countIncoming(successors);
  const roots = successors.map((_, node) => node).sort((a, b) => Math.sign(incoming[a]) - Math.sign(incoming[b]));
  const nextChild = new Int32Array(successors.length).fill(-1);
  const place = new Int32Array(successors.length);
  let free = successors.length;
  for (const root of roots) {
    if (nextChild[root] >= 0) continue;
    nextChild[root] = 0;
    const stack = [root];
    while (stack.length > 0) {
      const node = stack[stack.length - 1];
      const child = successors[node][nextChild[node]++];
      if (child === undefined) {
        place[node] = --free;
        stack.pop();
      } else if (nextChild[child] < 0) {
        nextChild[child] = 0;
        stack.push(child);
      }
    }
  }
  return place;
}

export interface Layering {
  /** Each node's layer, from 0, with none empty. Every edge leads to a later one. */
  layer: Int32Array;
  /** The nodes depth first, which keeps relatives together. */
  order: number[];
}

/**
 * Layers an acyclic graph so that no layer is broader than `capacity`. What does not fit moves to a
 * later layer, so a thousand siblings make a block rather than a line.
 */
export function assignLayers(successors: Successors, breadths: readonly number[], capacity: number): Layering {
  const incoming = countIncoming(successors);
  const order = depthFirstOrder(successors, incoming);
  const layer = new Int32Array(successors.length);
  const used: number[] = [];
  const fits = (node: number, at: number): boolean => !used[at] || used[at] + breadths[node] <= capacity;

  for (const node of order) {
    while (!fits(node, layer[node])) layer[node]++;
    used[layer[node]] = (used[layer[node]] ?? 0) + breadths[node];
    for (const next of successors[node]) layer[next] = Math.max(layer[next], layer[node] + 1);
  }

  // A node with more edges out than in shortens them by moving up to its successors.
  for (const node of [...order].reverse()) {
    if (successors[node].length <= incoming[node]) continue;
    let latest = successors[node].reduce((least, next) => Math.min(least, layer[next]), used.length) - 1;
    while (latest > layer[node] && !fits(node, latest)) latest--;
    used[layer[node]] -= breadths[node];
    used[latest] += breadths[node];
    layer[node] = latest;
  }

  const occupied = new Map([...new Set(layer)].sort((a, b) => a - b).map((old, index) => [old, index]));
  return { layer: layer.map((old) => occupied.get(old) ?? 0), order };
}

function countIncoming(successors: Successors): Int32Array {
  const incoming = new Int32Array(successors.length);
  for (const targets of successors) for (const target of targets) incoming[target]++;
  return incoming;
}

/** A topological order, with unconnected nodes last so that they fill what room is left. */
function depthFirstOrder(successors: Successors, incoming: Int32Array): number[] {
  const waiting = incoming.slice();
  const sources = successors.map((_, node) => node).filter((node) => incoming[node] === 0);
  const stack = sources.filter((node) => successors[node].length > 0).reverse();
  const order: number[] = [];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    order.push(node);
    for (const next of [...successors[node]].reverse()) if (--waiting[next] === 0) stack.push(next);
  }
  return order.concat(sources.filter((node) => successors[node].length === 0));
}
