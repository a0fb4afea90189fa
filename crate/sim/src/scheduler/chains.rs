//! Finds the longest chains of work through the graph, and the lower bound on the duration.

use index_vec::{IndexVec, index_vec};

use super::Simulation;
use crate::{
    ApplyNode, Bound, CapacityId, LimitId, Millis, NodeId, OperationId, RolloutId, StepId,
};

/// The length of the longest chain from each node to the end of an operation.
///
/// Links that depend on the mode of a step are left out, so every chain holds in every run.
#[derive(Debug)]
pub(crate) struct Chains<'a> {
    simulation: &'a Simulation,
    durations: &'a IndexVec<OperationId, Millis>,
    /// This includes the node's own time. It is `None` where no operation follows, as after the
    /// last pause of a rollout, because such a wait does not make the apply longer.
    remaining: IndexVec<NodeId, Option<Millis>>,
}

/// A duration that no order of the operations could beat, and what sets it.
pub(crate) struct LowerBound {
    pub time: Millis,
    /// This is `None` if the longest chain sets it.
    pub bottleneck: Option<Bound>,
}

impl LowerBound {
    /// Raises the bound to the time that so much work takes when it is shared among `slots`.
    fn raise(&mut self, work: Millis, slots: u32, bottleneck: Bound) {
        let time = work.div_ceil(u64::from(slots.max(1)));
        if time > self.time {
            self.time = time;
            self.bottleneck = Some(bottleneck);
        }
    }
}

impl<'a> Chains<'a> {
    pub fn new(simulation: &'a Simulation, durations: &'a IndexVec<OperationId, Millis>) -> Self {
        let graph = simulation.graph();
        let mut remaining: IndexVec<NodeId, Option<Millis>> = index_vec![None; graph.nodes().len()];

        for &node in graph.sorted.iter().rev() {
            let after = graph.successors[node]
                .iter()
                .filter_map(|successor| remaining[successor.node])
                .max();
            let after_waiting = |wait: Millis| after.map(|after| after.saturating_add(wait));

            remaining[node] = match graph.nodes()[node] {
                ApplyNode::Operation(operation) => {
                    Some(after.unwrap_or(0).saturating_add(durations[operation]))
                }
                ApplyNode::Healthy(operation) => {
                    after_waiting(simulation.behaviour(operation).ready_after)
                }
                ApplyNode::Close(step) => after_waiting(simulation.rollout_of(step).pause),
                _ => after,
            };
        }

        Self {
            simulation,
            durations,
            remaining,
        }
    }

    /// The length of the longest chain that starts with this operation.
    pub fn remaining(&self, operation: OperationId) -> Millis {
        self.remaining[NodeId::from(operation)].unwrap_or(0)
    }

    /// The operations of the longest chain, from first to last.
    pub fn longest(&self) -> Vec<OperationId> {
        let graph = self.simulation.graph();

        // Of equal elements `max_by_key` returns the last, so reversing makes it return the first.
        let length = |&node: &NodeId| self.remaining[node];
        let first = graph
            .operation_ids()
            .map(NodeId::from)
            .rev()
            .max_by_key(length);
        let next = |&node: &NodeId| {
            let successors = graph.successors[node]
                .iter()
                .map(|successor| successor.node);
            let longest = successors.rev().max_by_key(length)?;
            length(&longest).is_some().then_some(longest)
        };

        std::iter::successors(first, next)
            .filter_map(|node| match graph.nodes()[node] {
                ApplyNode::Operation(operation) => Some(operation),
                _ => None,
            })
            .collect()
    }

    /// The highest of the bounds that the longest chain, the parallelism, the limits, the
    /// capacities and the rollouts each set.
    pub fn lower_bound(&self) -> LowerBound {
        let simulation = self.simulation;
        let (graph, settings) = (simulation.graph(), simulation.settings());

        let mut longest_chain = 0;
        let mut total_work = 0;
        let mut limit_work: IndexVec<LimitId, Millis> = index_vec![0; settings.limits.len()];
        let mut capacity_work: IndexVec<CapacityId, Millis> =
            index_vec![0; settings.capacities.len()];
        for operation in graph.operation_ids() {
            let duration = self.durations[operation];
            longest_chain = self.remaining(operation).max(longest_chain);
            total_work += duration;
            for limit in simulation.limit_tree.limits_of(operation) {
                limit_work[limit] += duration;
            }
            if let Some(capacity) = simulation.behaviour(operation).capacity {
                capacity_work[capacity] += duration;
            }
        }

        let mut bound = LowerBound {
            time: longest_chain,
            bottleneck: None,
        };
        bound.raise(total_work, settings.parallelism, Bound::Parallelism);
        for (id, limit) in settings.limits.iter_enumerated() {
            bound.raise(limit_work[id], limit.parallelism, Bound::Limit(id));
        }
        for (id, &size) in settings.capacities.iter_enumerated() {
            bound.raise(capacity_work[id], size, Bound::Capacity(id));
        }
        for id in graph.variant().rollouts.indices() {
            let at_once = graph.allowance(id).total();
            bound.raise(self.rollout_work(id), at_once, Bound::Rollout(id));
        }
        bound
    }

    /// The least total time for which the steps of a rollout keep other steps from opening.
    fn rollout_work(&self, rollout: RolloutId) -> Millis {
        let graph = self.simulation.graph();
        let steps = graph.steps.schedules[rollout].steps;
        let work: Millis = steps.iter().map(|step| self.step_work(step)).sum();

        // The pauses of the last steps, which are open together, hold nothing up.
        let at_once = u64::from(graph.allowance(rollout).total());
        let pauses = (steps.len() as u64).saturating_sub(at_once);
        let pause = graph.variant().rollouts[rollout].pause;
        work.saturating_add(pause.saturating_mul(pauses))
    }

    /// A step is open for at least as long as its slowest instance takes, because the two halves of
    /// a replacement never overlap.
    fn step_work(&self, step: StepId) -> Millis {
        let graph = self.simulation.graph();
        let instance = |operation: OperationId| graph.operation(operation).instance;
        let total = |operations: &[OperationId]| {
            operations
                .iter()
                .map(|&operation| self.durations[operation])
                .sum()
        };

        graph.steps()[step]
            .operations
            .chunk_by(|&first, &second| instance(first) == instance(second))
            .map(total)
            .max()
            .unwrap_or(0)
    }
}
