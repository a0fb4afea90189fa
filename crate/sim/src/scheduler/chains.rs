//! Chains of work through the graph, and the lower bound.

use super::Simulation;
use crate::{Bound, Millis, Node, NodeId, OperationId, StepId};

/// The longest chain from each node to the end of an operation, with the node's own time.
///
/// Links that depend on a place are left out, so every chain holds in every run.
#[derive(Debug)]
pub(crate) struct Chains<'a> {
    simulation: &'a Simulation,
    durations: &'a [Millis],
    /// `None` where no operation follows, as after the last pause of a rollout.
    remaining: Vec<Option<Millis>>,
}

impl<'a> Chains<'a> {
    pub fn new(simulation: &'a Simulation, durations: &'a [Millis]) -> Self {
        let graph = simulation.graph();
        let mut remaining = vec![None; graph.nodes().len()];
        for &node in graph.sorted.iter().rev() {
            let after = graph.successors[node]
                .iter()
                .filter_map(|&(later, _)| remaining[later as usize])
                .max();
            let with = |own: Millis| after.map(|after: Millis| after.saturating_add(own));
            remaining[node as usize] = match graph.nodes()[node as usize] {
                Node::Operation(id) => {
                    with(durations[id as usize]).or(Some(durations[id as usize]))
                }
                Node::Healthy(id) => with(simulation.behaviour(id).ready_after),
                Node::Close(step) => with(simulation.rollout_of(step).pause),
                _ => after,
            };
        }
        Self {
            simulation,
            durations,
            remaining,
        }
    }

    pub fn remaining(&self, node: NodeId) -> Millis {
        self.remaining[node as usize].unwrap_or(0)
    }

    /// The highest of the bounds. A chain is returned without its operations.
    pub fn lower_bound(&self) -> (Millis, Bound) {
        let settings = self.simulation.settings();
        let chain = self.remaining[..self.durations.len()]
            .iter()
            .flatten()
            .max();
        let mut best = (chain.copied().unwrap_or(0), Bound::Chain(Vec::new()));
        let mut offer = |work: Millis, slots: u32, bound: Bound| {
            let time = work.div_ceil(u64::from(slots.max(1)));
            if time > best.0 {
                best = (time, bound);
            }
        };
        offer(
            self.durations.iter().sum(),
            settings.parallelism,
            Bound::Parallelism,
        );
        let mut limited = vec![0; settings.limits.len()];
        let mut pooled = vec![0; settings.capacities.len()];
        for (id, duration) in (0..).zip(self.durations) {
            self.simulation
                .lanes
                .limits(id)
                .for_each(|limit| limited[limit as usize] += duration);
            if let Some(pool) = self.simulation.behaviour(id).capacity {
                pooled[pool as usize] += duration;
            }
        }
        for ((id, limit), work) in (0..).zip(&settings.limits).zip(limited) {
            offer(work, limit.parallelism, Bound::Limit(id));
        }
        for ((id, &capacity), work) in (0..).zip(&settings.capacities).zip(pooled) {
            offer(work, capacity, Bound::Capacity(id));
        }
        let graph = self.simulation.graph();
        for ((id, schedule), rollout) in (0..)
            .zip(&graph.steps.schedules)
            .zip(&graph.variant().rollouts)
        {
            let places = schedule.places.total();
            // The pause after the last step in each place holds nothing up.
            let pauses = rollout.pause.saturating_mul(u64::from(
                (schedule.steps.len() as u32).saturating_sub(places),
            ));
            let work: Millis = schedule
                .steps
                .clone()
                .map(|step| self.shortest_stay(step))
                .sum();
            offer(work.saturating_add(pauses), places, Bound::Rollout(id));
        }
        best
    }

    /// A step is open at least for its slowest instance, since the two halves of a replacement
    /// never overlap.
    fn shortest_stay(&self, step: StepId) -> Millis {
        let graph = self.simulation.graph();
        let same_instance = |&a: &OperationId, &b: &OperationId| {
            graph.operation(a).instance == graph.operation(b).instance
        };
        let instances = graph.steps()[step as usize]
            .operations
            .chunk_by(same_instance);
        instances
            .map(|halves| halves.iter().map(|&id| self.durations[id as usize]).sum())
            .max()
            .unwrap_or(0)
    }

    /// The operations of the longest chain, from first to last.
    pub fn longest(&self) -> Vec<NodeId> {
        let operations = self.durations.len() as NodeId;
        let successors = &self.simulation.graph().successors;
        let length = |node: &NodeId| self.remaining[*node as usize];
        let next = |&node: &NodeId| {
            let later = successors[node].iter().rev().map(|&(later, _)| later);
            later
                .max_by_key(length)
                .filter(|later| length(later).is_some())
        };
        let first = (0..operations).rev().max_by_key(length);
        std::iter::successors(first, next)
            .filter(|&node| node < operations)
            .collect()
    }
}
