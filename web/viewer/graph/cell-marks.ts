/** Turns cells into marks, in as much detail as their size on screen can show. The work is bounded by pixels. */

import { segmentAt } from "../../engine/tracks.ts";
import type { Tracks } from "../../engine/wire.ts";
import { clamp, listAt } from "../collections.ts";
import type { Rect } from "../layout/types.ts";
import { cellLook, type Look, operationLook } from "../looks.ts";
import type { SceneNode } from "./scene.ts";
import type { Stage } from "./stage.ts";

/** In pixels: smaller cells are plain squares, and still smaller ones run together. */
export const SMALLEST_GLYPH = 6.4;
const SMALLEST_SQUARE = 3.2;
/** In pixels: a lower box has no room for a grid, and is filled from end to end. */
const LOWEST_GRID = 10;
/** In pixels: of smaller cells, only a sample shows. */
const SAMPLE_PITCH = 2;

/** The cells of one frame of the animation, sorted by how they are drawn. */
export class CellMarks {
  /** By size and look: x, y and progress. */
  readonly glyphs = new Map<number, Map<Look, number[]>>();
  /** By look: x, y, width and height. */
  readonly blocks = new Map<Look, number[]>();
  readonly #stage: Stage;
  readonly #ms: number;
  readonly #operations: boolean;
  readonly #tracks: Tracks;

  constructor(stage: Stage, ms: number) {
    this.#stage = stage;
    this.#ms = ms;
    this.#operations = stage.scene.nodes[0]?.kind === "operation";
    this.#tracks = (this.#operations ? stage.lane.operations : stage.lane.cells).tracks;
  }

  /** Adds a node's cells that are in sight, and their looks to `seen`. */
  add(index: number, seen?: Set<Look>): void {
    const { scene, scale } = this.#stage;
    const [node, rect] = [scene.nodes[index], scene.layout.rects[index]];
    const items = this.#operations && node.subject ? [node.subject.index] : node.cells;
    const joined = node.grid.size * scale < SMALLEST_SQUARE;
    if (joined && (items.length === 1 || rect.height * scale < LOWEST_GRID)) this.#addStrip(items, rect);
    else this.#addGrid(items, node, rect, seen);
  }

  #look(item: number, segment: number): Look {
    return (this.#operations ? operationLook : cellLook)(this.#stage.lane, item, segment);
  }

  #addStrip(items: readonly number[], { x, y, width, height }: Rect): void {
    const samples = clamp(Math.floor((width * this.#stage.scale) / SAMPLE_PITCH), 1, items.length);
    const step = width / samples;
    let previous: Look | undefined;
    let list: number[] = [];
    for (let sample = 0; sample < samples; sample++) {
      const item = items[Math.floor(((sample + 0.5) * items.length) / samples)];
      const look = this.#look(item, segmentAt(this.#tracks, item, this.#ms));
      if (look === previous) {
        list[list.length - 2] += step;
      } else {
        list = listAt(this.blocks, look);
        list.push(x + sample * step, y, step, height);
      }
      previous = look;
    }
  }

  #addGrid(items: readonly number[], { grid }: SceneNode, rect: Rect, seen?: Set<Look>): void {
    const { view, scale } = this.#stage;
    const { pitch, size, columns } = grid;
    const [left, top] = [rect.x + grid.x, rect.y + grid.y];
    const [firstRow, endRow] = span((view.y - top) / pitch, view.height / pitch, Math.ceil(items.length / columns));
    const [firstColumn, endColumn] = span((view.x - left) / pitch, view.width / pitch, columns);
    const stride = Math.max(1, Math.floor(SAMPLE_PITCH / (pitch * scale)));
    const step = pitch * stride;
    // Rows that overlap a little show no lines between them.
    const seam = 0.6 / scale;
    const joined = size * scale < SMALLEST_SQUARE;
    const glyphs = size * scale >= SMALLEST_GLYPH ? (this.glyphs.get(size) ?? new Map<Look, number[]>()) : null;
    if (glyphs) this.glyphs.set(size, glyphs);

    for (let row = firstRow; row < endRow; row += stride) {
      const y = top + row * pitch;
      let previous: Look | undefined;
      let list: number[] = [];
      for (let column = firstColumn; column < endColumn && row * columns + column < items.length; column += stride) {
        const item = items[row * columns + column];
        const segment = segmentAt(this.#tracks, item, this.#ms);
        const look = this.#look(item, segment);
        const x = left + column * pitch;
        if (look !== previous) {
          seen?.add(look);
          list = listAt(glyphs ?? this.blocks, look);
        }
        if (glyphs) list.push(x, y, progressOf(this.#tracks, item, segment, this.#ms));
        else if (!joined) list.push(x, y, size, size);
        else if (look === previous) list[list.length - 2] += step;
        else list.push(x, y, step, step + seam);
        previous = look;
      }
      if (joined && row > firstRow) joinUpwards(list, step);
    }
  }
}

/** The first and the end of `count` rows or columns that a range covers. */
function span(from: number, length: number, count: number): [number, number] {
  return [clamp(Math.floor(from), 0, count), clamp(Math.ceil(from + length), 0, count)];
}

/** Makes the last block part of the one before it, if that lies right above. Most of a big grid is of one look. */
function joinUpwards(blocks: number[], step: number): void {
  const last = blocks.length - 4;
  if (last < 4 || blocks[last] !== blocks[last - 4] || blocks[last + 2] !== blocks[last - 2]) return;
  const reach = blocks[last + 1] + blocks[last + 3] - blocks[last - 3];
  if (Math.abs(reach - blocks[last - 1] - step) > step / 2) return;
  blocks[last - 1] = reach;
  blocks.length = last;
}

function progressOf({ first, at }: Tracks, item: number, segment: number, ms: number): number {
  return segment + 1 === first[item + 1] ? 1 : (ms - at[segment]) / (at[segment + 1] - at[segment]);
}
