// Looks up what a cell or an operation is doing at one moment.

import type { State, Tracks } from "./wire.ts";

/** The segment of a cell or an operation at a moment: an index into `at`, `state` and the other segment columns. */
export function segmentAt(tracks: Tracks, item: number, ms: number): number {
  let low = tracks.first[item];
  let high = tracks.first[item + 1] - 1;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (tracks.at[middle] <= ms) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function stateAt(tracks: Tracks, item: number, ms: number): State {
  return tracks.state[segmentAt(tracks, item, ms)] as State;
}

/** How much of the current segment has passed, from 0 to 1. An item's last segment counts as complete. */
export function progressAt(tracks: Tracks, item: number, ms: number): number {
  const segment = segmentAt(tracks, item, ms);
  if (segment + 1 === tracks.first[item + 1]) return 1;
  return Math.max(0, ms - tracks.at[segment]) / (tracks.at[segment + 1] - tracks.at[segment]);
}
