// The state of the Sweep tab, and the work that its buttons start.

import { batch, signal } from "@preact/signals";
import type { Addition, Advised, Axis, Scripted, Swept } from "../../engine";
import type { Runner } from "../../workbench/workspace/runner";
import { type Files, SCENARIO_FILE } from "../../workbench/workspace/workspace";
import type { Page } from "../session/page";
import { type AxisChoice, keyOf } from "./axes";
import { type Basis, Job } from "./job";

export type Tool = "chart" | "advice" | "script";

export interface Sweep {
  label: string;
  values: string[];
  /** There is one point for each value, as far as the sweep has got. */
  points: Swept[];
}

const tunings = new WeakMap<Runner, Tuning>();

/** Each open scenario has one of these. It outlives the panel, so that work goes on while another tab is shown. */
export class Tuning {
  readonly tool = signal<Tool>("chart");
  readonly axis = signal<Axis>({ setting: "parallelism", on: null });
  /** The values to try, as the user typed them. If this is empty, the engine chooses them. */
  readonly values = signal("");
  readonly runs = signal(100);
  readonly sweep = new Job<Sweep>();
  readonly advice = new Job<Advised>();
  readonly script = new Job<Scripted>();
  /** The script whose warnings the user has accepted. */
  readonly acceptedScript = signal<Scripted | null>(null);
  /** The variant that was last added from a result, with the files before and after it was added. */
  readonly #added = signal<{ before: Files; after: Files; variant: string } | null>(null);
  readonly #runner: Runner;
  /** The values that were typed for the axes that are not chosen now. */
  readonly #valuesByAxis = new Map<string, string>();

  static of(page: Page, runner: Runner): Tuning {
    const tuning = tunings.get(runner) ?? new Tuning(page, runner);
    tunings.set(runner, tuning);
    return tuning;
  }

  constructor(page: Page, runner: Runner) {
    this.#runner = runner;
    // Opening another scenario cancels this one's work.
    const stop = page.opened.subscribe((opened) => {
      if (opened?.runner === runner) return;
      for (const job of [this.sweep, this.advice, this.script]) job.cancel();
      queueMicrotask(() => stop());
    });
  }

  /** The present files, and the variant whose details are shown. */
  present(): Basis {
    const { workspace, viewer, run } = this.#runner;
    return { files: workspace.files.value, variant: run.value?.lanes[viewer.activeLane.value]?.name ?? "" };
  }

  /** Whether a result still applies: the files are unchanged, apart from a variant that was added from that result. */
  isCurrent(basis: Basis | null): boolean {
    return basis?.files === this.#runner.workspace.files.value || this.addedFrom(basis) !== undefined;
  }

  /** The name of the variant that was added from a result, if nothing else has changed since. */
  addedFrom(basis: Basis | null): string | undefined {
    const added = this.#added.value;
    const isIntact = added?.after === this.#runner.workspace.files.value && added.before === basis?.files;
    return isIntact ? added.variant : undefined;
  }

  /** Each axis keeps the values that were typed for it. */
  chooseAxis(axis: Axis): void {
    this.#valuesByAxis.set(keyOf(this.axis.peek()), this.values.peek());
    this.axis.value = axis;
    this.values.value = this.#valuesByAxis.get(keyOf(axis)) ?? "";
  }

  startSweep({ axis, label }: AxisChoice): void {
    const job = this.sweep;
    const runs = this.runs.peek();
    void job.start(this.present(), async (study) => {
      const values = await study.values(axis, this.values.peek().match(/[^\s,]+/g) ?? []);
      const points: Swept[] = [];
      for (const value of values ?? []) {
        job.progress.value = { text: `Running ${value}`, share: points.length / (values?.length ?? 1) };
        const point = await study.point(axis, value, runs);
        if (!point || !values) return;
        points.push(point);
        job.result.value = { label, values, points: [...points] };
      }
    });
  }

  startAdvice(): void {
    const job = this.advice;
    void job.start(this.present(), async (study) => {
      const advised = await study.advise(this.runs.peek(), (count) => {
        job.progress.value = { text: `Trying combination ${count}` };
      });
      if (advised) job.result.value = advised;
    });
  }

  startScript(): void {
    void this.script.start(this.present(), async (study) => {
      const scripted = await study.script();
      if (scripted) this.script.result.value = scripted;
    });
  }

  /** Adds a result's variant as a lane, replacing the last one that was added from it. It is one step of undo. */
  async add(basis: Basis | null, { scenario, variant }: Addition, seed?: number): Promise<void> {
    if (!basis || !this.isCurrent(basis)) return;

    const { workspace, viewer, session, run } = this.#runner;
    const text = workspace.text(SCENARIO_FILE);

    // A point of the chart stands for one particular run, so the scenario gets that run's seed.
    const keepsSeed = seed === undefined || (seed === run.peek()?.controls.seed && !this.addedFrom(basis));
    const seeded = keepsSeed
      ? null
      : await session.edit(scenario, [{ kind: "set", path: [], name: "seed", value: { number: seed } }]);

    // The user may have changed the files while the seed was being written.
    if (!this.isCurrent(basis) || text !== workspace.text(SCENARIO_FILE)) return;

    batch(() => {
      workspace.rewrite(SCENARIO_FILE, seeded?.text ?? scenario);
      this.#added.value = { before: basis.files, after: workspace.files.peek(), variant };
      viewer.activeVariant.value = variant;
    });
  }
}
