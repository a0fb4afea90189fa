//! Times the phases of a request, and reports them while the worker is too busy to return.

use planground_playground::wire::{Phase, PhaseTiming, Progress};
use serde::Serialize;
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, Performance};

use crate::convert::to_js;

/// One of the replies that `web/engine/protocol.ts` lists.
#[derive(Serialize)]
#[serde(tag = "type", rename = "progress")]
struct ProgressReply {
    progress: Progress,
}

pub struct ProgressReporter {
    worker: DedicatedWorkerGlobalScope,
    clock: Option<Performance>,
    phase_started: f64,
    timings: Vec<PhaseTiming>,
}

impl ProgressReporter {
    pub fn new() -> Self {
        // The cast is unchecked, because a worker in Node has the methods that are used here but
        // not the class.
        let worker: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
        Self {
            clock: worker.performance(),
            worker,
            phase_started: 0.0,
            timings: Vec::new(),
        }
    }

    /// Ends the current phase, and starts another.
    pub fn enter(&mut self, phase: Phase, variant: &str) {
        self.end_phase();
        self.timings.push(PhaseTiming {
            phase,
            variant: variant.to_owned(),
            ms: 0.0,
        });

        let progress = Progress {
            phase,
            variant: variant.to_owned(),
        };
        if let Ok(reply) = to_js(&ProgressReply { progress }) {
            // Outside a worker nobody listens, which is no reason to stop.
            self.worker.post_message(&reply).ok();
        }
    }

    pub fn finish(mut self) -> Vec<PhaseTiming> {
        self.end_phase();
        self.timings
    }

    fn end_phase(&mut self) {
        let now = self.clock.as_ref().map_or(0.0, Performance::now);
        if let Some(timing) = self.timings.last_mut() {
            timing.ms = now - self.phase_started;
        }
        self.phase_started = now;
    }
}
