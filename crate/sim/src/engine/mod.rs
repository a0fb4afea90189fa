//! Runs a graph on the virtual clock.
#![allow(clippy::todo, unused)]

use std::sync::Arc;

use crate::{Graph, Millis, OperationId, Run, Settings, Summary};

/// The most attempts in one run. Every other kind of event is bounded by the size of the plan.
pub const MAX_ATTEMPTS: u32 = 10_000_000;
/// The end of virtual time: ten years.
pub const MAX_TIME: Millis = 10 * 365 * 24 * 60 * 60 * 1000;

/// A run that was given up, with the operation that went past the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped {
    /// More than [`MAX_ATTEMPTS`].
    TooManyAttempts { operation: OperationId, at: Millis },
    /// Later than [`MAX_TIME`].
    TooLong { operation: OperationId },
}

/// A graph and settings, prepared once for any number of seeds.
#[derive(Debug)]
pub struct Simulation {}

impl Simulation {
    pub fn new(graph: Arc<Graph>, settings: Settings) -> Self {
        todo!()
    }
    pub fn graph(&self) -> &Graph {
        todo!()
    }
    pub fn settings(&self) -> &Settings {
        todo!()
    }
    /// Runs without keeping a trace, for sweeps.
    pub fn summarize(&self, seed: u64) -> Result<Summary, Stopped> {
        todo!()
    }
    /// Runs and keeps the trace.
    pub fn run(self: &Arc<Self>, seed: u64) -> Result<Run, Stopped> {
        todo!()
    }
}
