// Converts between the two ways of referring to something in a run.
//
// A `Subject` is the engine's way: an index, which is valid for one lane of one run. A `Selection` is an address, so it
// stays valid after an edit and in every lane. In both, a frame is a module, a box is a resource and a cell is an
// instance.

import type { Run } from "../engine/session.ts";
import { Action, type Edge, type Focus, type Lane, type Picture, type Place, type Subject } from "../engine/wire.ts";

export type Selection =
  | { kind: "frame" | "box" | "cell"; address: string }
  | OperationName
  | { kind: "edge"; from: string; to: string }
  | { kind: "operationEdge"; from: OperationName; to: OperationName };

interface OperationName {
  kind: "operation";
  address: string;
  action: Action;
  /** Tells apart operations that do the same to one instance, as when several deposed objects are destroyed. */
  nth: number;
}

/** Gives the selection that refers to a subject. A whole lane cannot be selected. */
export function selectionOf({ kind, index }: Subject, picture: Picture, lane: Lane): Selection | null {
  switch (kind) {
    case "lane":
      return null;
    case "frame":
      return { kind, address: picture.frames[index].address };
    case "box":
      return { kind, address: picture.boxes[index].address };
    case "cell":
      return { kind, address: picture.cells.address[index] };
    case "operation":
      return operationName(index, picture, lane);
    case "edge": {
      const { from, to } = picture.edges[index];
      return { kind, from: picture.boxes[from].address, to: picture.boxes[to].address };
    }
    case "operationEdge": {
      const edge = lane.operationEdges?.[index];
      if (!edge) return null;
      return { kind, from: operationName(edge.from, picture, lane), to: operationName(edge.to, picture, lane) };
    }
  }
}

/**
 * Finds a selection in one lane of a run. If the lane lacks a selected operation, it gives that operation's instance.
 */
export function subjectOf(selection: Selection, picture: Picture, lane: Lane): Subject | null {
  const found = (index: number): Subject | null => (index < 0 ? null : { kind: selection.kind, index });
  switch (selection.kind) {
    case "frame":
      return found(picture.frames.findIndex(({ address }) => address === selection.address));
    case "box":
      return found(picture.boxes.findIndex(({ address }) => address === selection.address));
    case "cell":
      return found(picture.cells.address.indexOf(selection.address));
    case "operation":
      return (
        found(operationIndex(selection, picture, lane)) ??
        subjectOf({ kind: "cell", address: selection.address }, picture, lane)
      );
    case "edge": {
      const addressOf = (box: number): string => picture.boxes[box].address;
      const isSelected = ({ from, to }: Edge): boolean =>
        addressOf(from) === selection.from && addressOf(to) === selection.to;
      return found(lane.edges.find((edge) => isSelected(picture.edges[edge])) ?? picture.edges.findIndex(isSelected));
    }
    case "operationEdge": {
      const [from, to] = [selection.from, selection.to].map((end) => operationIndex(end, picture, lane));
      return found(lane.operationEdges?.findIndex((edge) => edge.from === from && edge.to === to) ?? -1);
    }
  }
}

/** The words that links store for the actions of operations. */
const STORED_ACTIONS = new Map<Action, string>([
  [Action.Create, "create"],
  [Action.Update, "update"],
  [Action.Delete, "destroy"],
  [Action.Read, "read"],
  [Action.Refresh, "refresh"],
]);

/** Tells an operation from the others of its instance, as in `create`, or `destroy 1` for a second destroy. */
function operationText({ action, nth }: OperationName): string {
  return `${STORED_ACTIONS.get(action)}${nth > 0 ? ` ${nth}` : ""}`;
}

/** A link stores an edge as its two ends with this between them. */
const ARROW = " → ";

/** Puts a selection into the words that a link stores, which `selectionByAddress` reads. */
export function storedSelection(selection: Selection | null): Pick<Focus, "selection" | "operation"> {
  if (selection?.kind === "edge") return { selection: selection.from + ARROW + selection.to, operation: null };
  if (selection?.kind === "operationEdge") {
    const { from, to } = selection;
    return { selection: from.address + ARROW + to.address, operation: operationText(from) + ARROW + operationText(to) };
  }
  const operation = selection?.kind === "operation" ? operationText(selection) : null;
  return { selection: selection?.address ?? null, operation };
}

/**
 * The module, resource or instance with this address, or the operation or edge that `storedSelection` described. A
 * resource with one instance counts as the resource.
 */
export function selectionByAddress(address: string, picture: Picture, operation?: string | null): Selection | null {
  // The key of an instance may have an arrow in it too.
  const ends = address.split(ARROW);
  if (ends.length === 2 && !picture.cells.address.includes(address)) {
    const [from, to] = ends.map((end, at) => selectionByAddress(end, picture, operation?.split(ARROW)[at]));
    if (from?.kind === "operation" && to?.kind === "operation") return { kind: "operationEdge", from, to };
    return from?.kind === "box" && to?.kind === "box" ? { kind: "edge", from: from.address, to: to.address } : null;
  }

  const [word, nth] = operation?.split(" ") ?? [];
  const [action] = [...STORED_ACTIONS].find(([, stored]) => stored === word) ?? [];
  if (action !== undefined) return { kind: "operation", address, action, nth: Number(nth ?? 0) };

  if (picture.frames.some((frame) => frame.address === address)) return { kind: "frame", address };
  if (picture.boxes.some((box) => box.address === address)) return { kind: "box", address };
  return picture.cells.address.includes(address) ? { kind: "cell", address } : null;
}

/** The module call or resource whose block contains an offset of a file. */
export function selectionAt(file: string, offset: number, { picture, blockPlaces }: Run): Selection | null {
  const containsOffset = (place: Place | null): boolean =>
    place?.file === file && place.from <= offset && offset <= place.to;
  const box = picture.boxes[blockPlaces.boxes.findIndex(containsOffset)];
  if (box) return { kind: "box", address: box.address };
  const frame = picture.frames[blockPlaces.frames.findIndex(containsOffset)];
  return frame ? { kind: "frame", address: frame.address } : null;
}

/** The instance that a subject is about, if it is about one. */
export function cellOf(subject: Subject | null, lane: Lane): number | null {
  if (subject?.kind === "operation") return lane.operations.cell[subject.index];
  return subject?.kind === "cell" ? subject.index : null;
}

/** The resource that a subject is about, if it is about one. */
export function boxOf(subject: Subject | null, picture: Picture, lane: Lane): number | null {
  const cell = cellOf(subject, lane);
  if (cell !== null) return picture.cells.box[cell];
  return subject?.kind === "box" ? subject.index : null;
}

/** The operations that perform this action on this instance. */
function operationsWith(cell: number, action: number, { operations }: Lane): number[] {
  const found: number[] = [];
  for (let at = operations.cell.indexOf(cell); at >= 0; at = operations.cell.indexOf(cell, at + 1)) {
    if (operations.action[at] === action) found.push(at);
  }
  return found;
}

function operationName(operation: number, picture: Picture, lane: Lane): OperationName {
  const cell = lane.operations.cell[operation];
  const action = lane.operations.action[operation] as Action;
  const nth = operationsWith(cell, action, lane).indexOf(operation);
  return { kind: "operation", address: picture.cells.address[cell], action, nth };
}

function operationIndex({ address, action, nth }: OperationName, picture: Picture, lane: Lane): number {
  return operationsWith(picture.cells.address.indexOf(address), action, lane)[nth] ?? -1;
}
