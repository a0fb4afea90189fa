//! Runs a graph on the virtual clock.
//!
//! `event_loop` starts and ends operations, `attempts` follows one through the provider and the
//! cloud, and `progress` carries its result along the graph. All three are methods of one
//! `Scheduler`. Each of the other modules holds the state of one mechanism, such as a rate limit.

mod agenda;
mod attempts;
mod backoff;
mod capacity;
mod carried_over;
mod chains;
mod conflicts;
mod event_loop;
mod health;
mod limit_tree;
mod objects;
mod progress;
mod queue;
mod randomness;
mod rate_limit;

use std::sync::Arc;

use index_vec::IndexVec;

pub use carried_over::CarriedOver;
pub(crate) use carried_over::{Member, MemberChange, PendingHealth};
pub(crate) use chains::Chains;
use event_loop::Scheduler;
pub(crate) use health::HealthChange;
pub(crate) use limit_tree::{Branch, BranchId, LimitTree};
use randomness::{Randomness, log_deviation};
pub use rate_limit::Tokens;

use crate::ids::table_length;
use crate::lists::Lists;
use crate::topological::positions;
use crate::{
    Behaviour, BehaviourId, BucketId, Figures, Graph, Holding, InstanceId, Latency, Millis,
    OperationId, OperationSettings, Rollout, ServiceId, Settings, StepId, Trace,
};

/// The most attempts in a run, besides those that [`MAX_ATTEMPTS_PER_OPERATION`] adds. Attempts are
/// the only events whose number the size of the plan does not bound.
pub const MAX_ATTEMPTS: u32 = 4_000_000;
/// What each operation adds to [`MAX_ATTEMPTS`].
pub const MAX_ATTEMPTS_PER_OPERATION: u32 = 12;
/// The end of virtual time, which is ten years.
pub const MAX_TIME: Millis = 10 * 365 * 24 * 60 * 60 * 1000;
/// Longer times are cut to this, which keeps sums from overflowing and still stops the run.
const PAST_MAX_TIME: Millis = MAX_TIME + 1;

/// A run that was given up, with the operation that went past the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped {
    /// The run needs more than the `attempts` that [`MAX_ATTEMPTS`] allows this plan.
    TooManyAttempts {
        operation: OperationId,
        at: Millis,
        attempts: u32,
    },
    /// The run goes on past [`MAX_TIME`].
    TooLong { operation: OperationId },
}

/// A graph and its settings, with the tables that every seed can share.
#[derive(Debug)]
pub struct Simulation {
    graph: Arc<Graph>,
    settings: Settings,
    carried_over: CarriedOver,
    pub(crate) limit_tree: LimitTree,
    /// The position of each operation in address order.
    address_rank: IndexVec<OperationId, u32>,
    /// For each operation, the first of the neighbouring operations that have the same settings.
    /// Reading that one's settings instead of its own keeps a large plan in the processor's cache.
    first_alike: IndexVec<OperationId, OperationId>,
    pub(crate) services_of: Lists<InstanceId, ServiceId>,
    /// For each instance, the objects of other instances that it holds.
    holdings_of: Lists<InstanceId, Holding>,
    conflict_key_count: usize,
    lock_key_count: usize,
}

impl Simulation {
    pub fn new(graph: Arc<Graph>, settings: Settings) -> Self {
        let work = graph.work();
        let operations = &settings.operations;
        assert_eq!(
            operations.len(),
            work.operations.len(),
            "every operation needs its settings"
        );

        let mut by_address: Vec<OperationId> = operations.indices().collect();
        by_address.sort_by_key(|&operation| work.operations[operation].instance);

        let mut first_alike = IndexVec::with_capacity(operations.len());
        for alike in operations.raw.chunk_by(PartialEq::eq) {
            let first: OperationId = first_alike.next_idx();
            first_alike.resize(first_alike.len() + alike.len(), first);
        }

        let memberships = settings
            .services
            .iter_enumerated()
            .flat_map(|(id, service)| service.members.iter().map(move |&member| (member, id)));
        let holdings = settings
            .holdings
            .iter()
            .filter(|holding| holding.holder != holding.held)
            .map(|&holding| (holding.holder, holding));

        Self {
            limit_tree: LimitTree::new(operations.len(), &settings.limits),
            address_rank: positions(operations.len(), &by_address),
            first_alike,
            services_of: Lists::new(work.instances.len(), memberships),
            holdings_of: Lists::new(work.instances.len(), holdings),
            conflict_key_count: table_length(operations.iter().filter_map(|own| own.conflict)),
            lock_key_count: table_length(operations.iter().filter_map(|own| own.lock)),
            graph,
            settings,
            carried_over: CarriedOver::default(),
        }
    }

    /// The same simulation, for an apply that follows others.
    #[must_use]
    pub fn continuing(&self, carried_over: CarriedOver) -> Self {
        Self {
            carried_over,
            ..Self::new(self.graph.clone(), self.settings.clone())
        }
    }

    pub fn carried_over(&self) -> &CarriedOver {
        &self.carried_over
    }

    pub(crate) fn tokens_at_start(&self, bucket: BucketId) -> Tokens {
        let carried = self.carried_over.tokens.get(bucket).copied();
        carried.unwrap_or_else(|| Tokens::new(self.settings.buckets[bucket]))
    }

    /// The seed from which this apply's random numbers come. A first apply keeps the scenario's.
    pub(crate) fn own_seed(&self, seed: u64) -> u64 {
        match self.carried_over.draw {
            0 => seed,
            draw => randomness::mix(randomness::mix(0, seed), draw),
        }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Runs without keeping a trace, which is what a sweep over many seeds needs.
    pub fn summarize(&self, seed: u64) -> Result<Figures, Stopped> {
        Scheduler::run(self, self.own_seed(seed), None)
    }

    /// Runs and keeps the trace.
    pub(crate) fn trace(&self, seed: u64) -> Result<(Figures, Trace), Stopped> {
        let mut trace = Trace::blank(&self.graph);
        let figures = Scheduler::run(self, seed, Some(&mut trace))?;
        Ok((figures, trace))
    }

    pub(crate) fn settings_of(&self, operation: OperationId) -> &OperationSettings {
        &self.settings.operations[self.first_alike[operation]]
    }

    pub(crate) fn behaviour(&self, operation: OperationId) -> &Behaviour {
        &self.settings.behaviours[self.settings_of(operation).behaviour]
    }

    pub(crate) fn rollout_of(&self, step: StepId) -> &Rollout {
        &self.graph.variant().rollouts[self.graph.steps.rollout(step)]
    }

    /// How long the cloud works on each operation at full speed, with this seed.
    pub(crate) fn durations(&self, seed: u64) -> IndexVec<OperationId, Millis> {
        let deviations: IndexVec<BehaviourId, f64> = self
            .settings
            .behaviours
            .iter()
            .map(|behaviour| log_deviation(&behaviour.latency))
            .collect();

        let duration = |operation: OperationId| {
            let own = self.settings_of(operation);
            let time = match (own.duration, &self.behaviour(operation).latency) {
                (Some(time), _) | (None, &Latency::Fixed(time)) => time,
                (None, latency) => Randomness::new(seed, &self.graph, operation)
                    .latency(latency, deviations[own.behaviour]),
            };
            time.min(PAST_MAX_TIME)
        };
        self.graph.operation_ids().map(duration).collect()
    }
}

/// Rounds up to whole milliseconds. A product such as 1000 × 1.1 is too high in its last bit, which
/// must not add a millisecond.
fn round_up(time: f64) -> Millis {
    let time = (time - 1e-6).clamp(0.0, PAST_MAX_TIME as f64);
    let whole = time as i64;
    whole as Millis + Millis::from((whole as f64) < time)
}
