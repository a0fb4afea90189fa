//! Runs a graph on the virtual clock.

mod agenda;
mod attempts;
mod backoff;
mod capacity;
mod chains;
mod chance;
mod event_loop;
mod health;
mod objects;
mod progress;
mod queue;
mod rate_limit;

use std::sync::Arc;

pub(crate) use chains::Chains;
use chance::Dice;
use event_loop::Scheduler;
pub(crate) use health::Shift;
use queue::Lanes;
pub(crate) use rate_limit::Tokens;

use crate::lists::{Lists, positions};
use crate::{
    Behaviour, Figures, Graph, Latency, Millis, OperationId, OperationSettings, Rollout, Settings,
    StepId, Trace,
};

/// The most attempts in a run, besides those for each operation. Every other event is bounded by
/// the size of the plan.
pub const MAX_ATTEMPTS: u32 = 4_000_000;
/// What each operation adds to [`MAX_ATTEMPTS`].
pub const MAX_ATTEMPTS_PER_OPERATION: u32 = 12;
/// The end of virtual time: ten years.
pub const MAX_TIME: Millis = 10 * 365 * 24 * 60 * 60 * 1000;

/// A run that was given up, with the operation that went past the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped {
    /// More than the `attempts` that [`MAX_ATTEMPTS`] allows this plan.
    TooManyAttempts {
        operation: OperationId,
        at: Millis,
        attempts: u32,
    },
    /// Later than [`MAX_TIME`].
    TooLong { operation: OperationId },
}

/// A graph and settings, prepared once for any number of seeds.
#[derive(Debug)]
pub struct Simulation {
    graph: Arc<Graph>,
    settings: Settings,
    pub(crate) lanes: Lanes,
    /// For each operation, its place in address order.
    rank: Vec<u32>,
    /// For each operation, the first of its neighbours with the same settings. Reading those spares
    /// the cache.
    first_alike: Vec<OperationId>,
    /// For each instance, indices into the settings' lists.
    pub(crate) services_of: Lists<u32>,
    holdings_of: Lists<u32>,
    conflict_keys: usize,
    lock_keys: usize,
}

impl Simulation {
    pub fn new(graph: Arc<Graph>, settings: Settings) -> Self {
        let (operations, instances) = (graph.work().operations.len(), graph.work().instances.len());
        assert_eq!(
            settings.operations.len(),
            operations,
            "every operation needs its settings"
        );
        let mut by_address: Vec<OperationId> = (0..operations as OperationId).collect();
        by_address.sort_by_key(|&id| graph.operation(id).instance);
        let members = (0..)
            .zip(&settings.services)
            .flat_map(|(id, s)| s.members.iter().map(move |&m| (m, id)));
        let holdings = (0..)
            .zip(&settings.holdings)
            .filter(|(_, holding)| holding.holder != holding.held);
        let count = |highest: Option<u32>| highest.map_or(0, |key| key as usize + 1);
        let mut first_alike = Vec::with_capacity(operations);
        for alike in settings.operations.chunk_by(PartialEq::eq) {
            first_alike.resize(
                first_alike.len() + alike.len(),
                first_alike.len() as OperationId,
            );
        }
        Self {
            lanes: Lanes::new(operations, &settings.limits),
            rank: positions(operations, &by_address),
            first_alike,
            services_of: Lists::new(instances, members),
            holdings_of: Lists::new(
                instances,
                holdings.map(|(id, holding)| (holding.holder, id)),
            ),
            conflict_keys: count(
                settings
                    .operations
                    .iter()
                    .filter_map(|operation| operation.conflict)
                    .max(),
            ),
            lock_keys: count(
                settings
                    .operations
                    .iter()
                    .filter_map(|operation| operation.lock)
                    .max(),
            ),
            graph,
            settings,
        }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Runs without keeping a trace, for sweeps.
    pub fn summarize(&self, seed: u64) -> Result<Figures, Stopped> {
        Scheduler::run(self, seed, None)
    }

    /// Runs and keeps the trace.
    pub(crate) fn trace(&self, seed: u64) -> Result<(Figures, Trace), Stopped> {
        let mut trace = Trace::blank(&self.graph);
        let summary = Scheduler::run(self, seed, Some(&mut trace))?;
        Ok((summary, trace))
    }

    pub(crate) fn settings_of(&self, id: OperationId) -> &OperationSettings {
        &self.settings.operations[self.first_alike[id as usize] as usize]
    }

    pub(crate) fn behaviour(&self, id: OperationId) -> &Behaviour {
        &self.settings.behaviours[self.settings_of(id).behaviour as usize]
    }

    pub(crate) fn rollout_of(&self, step: StepId) -> &Rollout {
        &self.graph.variant().rollouts[self.graph.steps.rollout(step) as usize]
    }

    /// How long each operation works at full speed.
    pub(crate) fn durations(&self, seed: u64) -> Vec<Millis> {
        let spreads: Vec<f64> = self
            .settings
            .behaviours
            .iter()
            .map(|it| chance::spread(&it.latency))
            .collect();
        let duration = |id: OperationId| {
            let own = self.settings_of(id);
            match (own.duration, &self.behaviour(id).latency) {
                (Some(time), _) | (None, &Latency::Fixed(time)) => time,
                (None, latency) => Dice::new(seed, &self.graph, id)
                    .latency(latency, spreads[own.behaviour as usize]),
            }
        };
        (0..self.rank.len() as OperationId)
            .map(|id| duration(id).min(MAX_TIME + 1))
            .collect()
    }
}
