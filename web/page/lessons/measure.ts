// Reads single figures out of the engine's results, for goals and for the figures that lessons quote.

import type { Run } from "../../engine/session.ts";
import { stateAt } from "../../engine/tracks.ts";
import { Action, type Lane, type SettingsBlock, State } from "../../engine/wire.ts";

/** Times are in milliseconds. Undefined where the run has no such thing. */
export type Value = number | string | undefined;

interface Subject {
  run: Run;
  lane: Lane;
  index: number;
}

type Measure = (subject: Subject, ...parameters: string[]) => Value;

const ACTIONS: Record<string, Action> = {
  create: Action.Create,
  update: Action.Update,
  destroy: Action.Delete,
  read: Action.Read,
};

const UNITS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

export const MEASURES: Record<string, Measure> = {
  status: ({ lane }) => lane.status,
  duration: ({ lane }) => lane.summary.durationMs,
  "lower-bound": ({ lane }) => lane.summary.lowerBoundMs,
  completed: ({ lane }) => lane.summary.completed,
  failed: ({ lane }) => lane.summary.failed,
  throttled: ({ lane }) => lane.summary.throttled,
  conflicts: ({ lane }) => lane.summary.conflicts,
  peak: ({ lane }) => lane.summary.peakInFlight,
  add: ({ lane }) => lane.summary.toAdd,
  destroy: ({ lane }) => lane.summary.toDestroy,
  downtime: ({ lane }) => lane.summary.services[0]?.downtimeMs,
  healthy: ({ lane }) => lane.summary.services[0]?.lowestHealthy,
  objects: ({ lane }) => lane.summary.services[0]?.mostObjects,
  quorum: ({ lane }) => lane.summary.services[0]?.minHealthy,
  proposals: ({ lane }) => lane.proposals.length,
  cycle: ({ lane }) => lane.cycle?.length,
  instances: (subject, scope) => countPlanned(subject, scope, (action) => action !== Action.Delete),
  untouched: (subject, scope) => countPlanned(subject, scope, (action) => action === Action.Nothing),
  replace: (subject, scope) =>
    countPlanned(subject, scope, (action) => action === Action.Replace || action === Action.ReplaceCreateFirst),
  done: (subject, scope) =>
    operationsOf(subject, "create", scope).filter(
      (operation) => stateAt(subject.lane.operations.tracks, operation, subject.lane.endMs) === State.Done,
    ).length,
  start: (subject, action, scope) => timesOf(subject, "start", action, scope).at(0),
  end: (subject, action, scope) => timesOf(subject, "end", action, scope).at(-1),
  parallelism: ({ run, index }) => settingOf(run.controls.variants[index].variant, "parallelism"),
  dialect: ({ run, index }) => settingOf(run.controls.variants[index].variant, "dialect"),
  setting: ({ run }, selector, name) =>
    settingOf(
      run.controls.cloud.find(({ label }) => label === selector),
      name,
    ),
};

/** Evaluates `duration`, `start/create/acme_vm.web` and the like in one lane. Any other term is a time, number or word. */
export function evaluate(term: string, run: Run, index: number): Value {
  const [name, ...parameters] = term.split("/");
  if (Object.hasOwn(MEASURES, name)) return MEASURES[name]({ run, lane: run.lanes[index], index }, ...parameters);
  return literal(term);
}

export function literal(text: string): number | string {
  if (/^\d+$/.test(text)) return Number(text);
  if (!/^(\d+(ms|h|m|s))+$/.test(text)) return text;
  return [...text.matchAll(/(\d+)(\D+)/g)].reduce((sum, [, amount, unit]) => sum + Number(amount) * UNITS[unit], 0);
}

function isWithin(address: string, scope: string | undefined): boolean {
  return !scope || address === scope || address.startsWith(`${scope}.`) || address.startsWith(`${scope}[`);
}

function countPlanned({ run, lane }: Subject, scope: string | undefined, counts: (action: number) => boolean): number {
  return run.picture.cells.address.filter(
    (address, cell) =>
      isWithin(address, scope) &&
      stateAt(lane.cells.tracks, cell, 0) !== State.Absent &&
      counts(lane.cells.action[cell]),
  ).length;
}

function operationsOf({ run, lane: { operations } }: Subject, action: string, scope: string | undefined): number[] {
  return [...operations.cell.keys()].filter(
    (operation) =>
      operations.action[operation] === ACTIONS[action] &&
      isWithin(run.picture.cells.address[operations.cell[operation]], scope),
  );
}

/** Ascending, of the operations that ran. */
function timesOf(subject: Subject, edge: "start" | "end", action: string, scope: string | undefined): number[] {
  return operationsOf(subject, action, scope)
    .map((operation) => subject.lane.operations[edge][operation])
    .filter((time) => time >= 0)
    .sort((a, b) => a - b);
}

function settingOf(block: SettingsBlock | undefined, name: string): Value {
  const setting = block?.settings.find((candidate) => candidate.name === name);
  return setting?.kind === "choice" ? setting.text : (setting?.number ?? undefined);
}
