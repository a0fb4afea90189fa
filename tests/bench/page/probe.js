// Times what happens in a page, by the wall clock and by the CPU time of its threads.

/** @import { Browser, Page } from "@playwright/test" */

/**
 * Chromium's trace counts in microseconds. `tts` and `tdur` are in the thread's CPU time.
 * @typedef {{ name: string, ph: string, pid: number, tid: number, ts: number, dur?: number, tts: number, tdur?: number, args: any }} TraceEvent
 */

/**
 * From a mark named "from" to the next named "to", in milliseconds. `cpu` is of the main thread and the workers.
 * @typedef {{ wall: number, main: number, cpu: number, longestTask: number }} Stretch
 */

/** Runs in the page before its own scripts, and gives it `marks`. */
export function installMarks() {
  const afterFrame = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = resolve;
        port2.postMessage(null);
      }),
    );
  /** @param {() => unknown} holds */
  const until = (holds) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!holds()) return;
        observer.disconnect();
        resolve(undefined);
      });
      observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    });
  /**
   * Marks from the next event of a type until a frame has been drawn with an element no longer busy.
   * @param {string} type
   * @param {string} selector
   */
  const fromEventUntilIdle = async (type, selector) => {
    const isBusy = () => document.querySelector(selector)?.getAttribute("aria-busy") === "true";
    await new Promise((resolve) => addEventListener(type, resolve, { capture: true, once: true }));
    performance.mark("from");
    await until(isBusy);
    await until(() => !isBusy());
    await afterFrame();
    performance.mark("to");
  };
  Object.assign(globalThis, { marks: { afterFrame, until, fromEventUntilIdle } });
}

/**
 * The stretches that the page marked while `act` ran.
 * @param {Browser} browser
 * @param {Page} page
 * @param {() => Promise<unknown>} act
 * @returns {Promise<Stretch[]>}
 */
export async function stretchesOf(browser, page, act) {
  await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await act();
  /** @type {TraceEvent[]} */
  const events = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  /** @param {string} name */
  const named = (name) => events.filter((event) => event.name === name).sort((a, b) => a.ts - b.ts);
  const [starts, ends] = [named("from"), named("to")];
  if (ends.length === 0) throw new Error("The page marked nothing.");
  const workers = named("thread_name").filter(({ args }) => args.name.startsWith("DedicatedWorker"));
  const tasks = named("ThreadControllerImpl::RunTask").filter(({ pid }) => pid === ends[0].pid);
  return ends.map((to, at) => {
    const from = starts[at];
    const during = tasks.filter(({ ts, dur = 0 }) => ts + dur > from.ts && ts < to.ts);
    const inWorkers = during.filter(({ tid, ts }) => ts >= from.ts && workers.some((worker) => worker.tid === tid));
    const main = (to.tts - from.tts) / 1000;
    return {
      wall: (to.ts - from.ts) / 1000,
      main,
      cpu: main + inWorkers.reduce((sum, { tdur = 0 }) => sum + tdur, 0) / 1000,
      longestTask: Math.max(0, ...during.filter(({ tid }) => tid === to.tid).map(({ tdur = 0 }) => tdur)) / 1000,
    };
  });
}

/**
 * @param {Stretch[]} stretches
 * @param {keyof Stretch} field
 * @param {number} share 0.5 for the median
 */
export function quantile(stretches, field, share) {
  const sorted = stretches.map((stretch) => stretch[field]).sort((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
}
