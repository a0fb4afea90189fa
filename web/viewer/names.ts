/** Shorter forms of addresses, for where room is scarce. */

import type { Picture } from "../engine/wire.ts";

const KEY = /\[(?:\d+|"((?:[^"\\]|\\.)*)")\]/g;

/** A type without its provider's prefix: `subnet` for `aws_subnet`. */
export function shortType(resourceType: string): string {
  // `data` and `resource` alone would read as keywords.
  return resourceType.replace(/^[a-z0-9]+_(?=.)(?!(data|resource)$)/, "");
}

/** An instance's address within its module, without its type: `node[0]`. */
export function shortName({ boxes, cells }: Picture, cell: number): string {
  const { resourceType, name } = boxes[cells.box[cell]];
  const address = cells.address[cell];
  const whole = `${resourceType}.${name}`;
  const start = Math.max(address.lastIndexOf(`${whole}[`), address.endsWith(whole) ? address.length - whole.length : 0);
  return address.slice(start + resourceType.length + 1);
}

/** The shortest kind of name that tells the cells apart. */
export function distinctNames(picture: Picture, cells: readonly number[]): string[] {
  const short = (cell: number): string => shortName(picture, cell);
  const typed = (cell: number): string =>
    `${shortType(picture.boxes[picture.cells.box[cell]].resourceType)}.${short(cell)}`;
  const whole = (cell: number): string => picture.cells.address[cell].replace(/(^|\.)module\./g, "$1");
  const inModule = (cell: number): string => {
    const { resourceType } = picture.boxes[picture.cells.box[cell]];
    return whole(cell).slice(0, -`${resourceType}.${short(cell)}`.length) + short(cell);
  };
  const stems = (name: (cell: number) => string): number =>
    new Set(cells.map((cell) => name(cell).replace(KEY, ""))).size;
  // `web` and `web[0]` differ, but would pass for one resource.
  const resources = new Set(cells.map((cell) => picture.cells.box[cell])).size;
  const distinct = new Set(cells).size;
  const fits = (name: (cell: number) => string): boolean =>
    stems(name) === resources && new Set(cells.map(name)).size === distinct;
  return cells.map([short, typed, inModule].find(fits) ?? whole);
}

/** The keys in an address, which tell an instance from its siblings: `[0]`, `eu`, `eu [1]`. */
export function keysOf(address: string): string {
  return [...address.matchAll(KEY)].map(([whole, text]) => text ?? whole).join(" ");
}
