//! Times the phases of an update, and reports them while the worker is too busy to return.

use planground_playground::wire::Phase;
use serde::Serialize;
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, Performance};

#[derive(Serialize)]
pub struct Timing {
    phase: Phase,
    variant: String,
    ms: f64,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "progress")]
struct Message<'a> {
    phase: Phase,
    variant: &'a str,
}

pub struct Progress {
    worker: DedicatedWorkerGlobalScope,
    clock: Option<Performance>,
    phase_started: f64,
    timings: Vec<Timing>,
}

impl Progress {
    pub fn start() -> Self {
        // Unchecked, since a worker in Node has the methods that are used here but not the class.
        let worker: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
        Self {
            clock: worker.performance(),
            worker,
            phase_started: 0.0,
            timings: Vec::new(),
        }
    }

    pub fn enter(&mut self, phase: Phase, variant: &str) {
        self.end_phase();
        self.timings.push(Timing {
            phase,
            variant: variant.to_owned(),
            ms: 0.0,
        });
        if let Ok(message) = crate::to_js(&Message { phase, variant }) {
            // Outside a worker nobody listens, which is no reason to stop.
            self.worker.post_message(&message).ok();
        }
    }

    pub fn finish(mut self) -> Vec<Timing> {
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
