//! Finds out why a dry run got stuck, in terms that tell the user what to change.

use index_vec::{IndexVec, index_vec};

use super::{DryRun, TwinId};
use crate::{Action, ApplyNode, IdRange, Obstacle, Operation, OperationId, Refusal, StepId};

impl DryRun<'_> {
    /// Follows what a stuck node waits for, until that leads back to a node on the way.
    pub(super) fn explain(&self, stuck: TwinId) -> Refusal {
        let mut waits_for: IndexVec<TwinId, Option<TwinId>> = index_vec![None; self.passed.len()];
        for &(earlier, later) in &self.edges {
            if !self.passed[earlier] {
                waits_for[later].get_or_insert(earlier);
            }
        }

        let mut seen_at: IndexVec<TwinId, Option<usize>> = index_vec![None; self.passed.len()];
        let mut trail = Vec::new();
        let mut node = stuck;
        loop {
            if let Some(cycle_start) = seen_at[node].replace(trail.len()) {
                return self.explain_cycle(trail.split_off(cycle_start));
            }
            trail.push(node);

            node = match (waits_for[node], self.kind(node)) {
                // A step that waits for no link is waiting for room, so for another step to close.
                (None, ApplyNode::Open(step)) => match self.first_unclosed_before(step) {
                    Some(unclosed) => self.close_node(unclosed),
                    None => return self.blocked_by_members_already_down(step),
                },
                (earlier, _) => earlier.unwrap_or(node),
            };
        }
    }

    /// Each node of the cycle waits for the next, and the last waits for the first.
    fn explain_cycle(&self, mut cycle: Vec<TwinId>) -> Refusal {
        let closing = cycle
            .iter()
            .position(|&node| matches!(self.kind(node), ApplyNode::Close(_)));
        let start = closing.or_else(|| self.first_opening(&cycle));
        cycle.rotate_left(start.unwrap_or(0));

        let known_pattern = match self.kind(cycle[0]) {
            ApplyNode::Close(step) => self.wait_for_later_step(step, &cycle).zip(Some(step)),
            ApplyNode::Open(step) => self.replaced_shared_dependency(&cycle).zip(Some(step)),
            _ => None,
        };
        if let Some((obstacle, step)) = known_pattern {
            return Refusal {
                rollout: Some(self.steps.rollout(step)),
                obstacle,
            };
        }

        let operations: Vec<OperationId> = self.operations_in(&cycle).rev().collect();
        let step = operations
            .iter()
            .find_map(|&operation| self.step_of(operation));
        Refusal {
            rollout: step.map(|step| self.steps.rollout(step)),
            obstacle: Obstacle::Cycle { operations },
        }
    }

    fn first_unclosed_before(&self, step: StepId) -> Option<StepId> {
        IdRange::new(self.steps.first_of_rollout(step), step)
            .iter()
            .find(|&earlier| !self.passed[self.close_node(earlier)])
    }

    /// Explains a step that has no room although no other step is open.
    fn blocked_by_members_already_down(&self, step: StepId) -> Refusal {
        let mut down = self.steps.schedule(step).down.clone();
        down.retain(|&instance| self.steps.of(instance).is_none_or(|own| own >= step));

        let member = self.steps.list[step].member;
        let blocked = member
            .iter()
            .find(|&instance| self.steps.of(instance).is_some())
            .unwrap_or(member.start);

        Refusal {
            rollout: Some(self.steps.rollout(step)),
            obstacle: Obstacle::AlreadyDown { down, blocked },
        }
    }

    /// Recognises a cycle that leads from the closing of `step` to the opening of another step.
    fn wait_for_later_step(&self, step: StepId, cycle: &[TwinId]) -> Option<Obstacle> {
        let opening = self.first_opening(cycle)?;
        let chain: Vec<OperationId> = self.operations_in(&cycle[..opening]).collect();
        let (&needs, before) = chain.split_last()?;

        let last_in_step = before
            .iter()
            .rposition(|&operation| self.step_of(operation) == Some(step))?;
        let waiting = chain[last_in_step];
        let outside = &chain[last_in_step + 1..];

        let through = outside
            .iter()
            .copied()
            .find(|&operation| self.step_of(operation) != self.step_of(needs));
        let is_delete =
            |operation: OperationId| self.work.operations[operation].action == Action::Delete;
        Some(Obstacle::WaitsForLaterStep {
            waiting,
            through,
            needs,
            creates_first: is_delete(waiting) && !is_delete(outside[0]),
        })
    }

    /// Recognises a cycle that leads from a first step, through the replacement of a dependency
    /// that it shares, back to one of its own destroys.
    fn replaced_shared_dependency(&self, cycle: &[TwinId]) -> Option<Obstacle> {
        let chain: Vec<Operation> = self
            .operations_in(cycle)
            .map(|operation| self.work.operations[operation])
            .collect();
        let replacement = chain.windows(2).find(|pair| {
            pair[0].instance == pair[1].instance && pair[1].action == Action::Delete
        })?;

        Some(Obstacle::SharedDependencyDestroysFirst {
            dependency: replacement[0].instance,
        })
    }

    fn first_opening(&self, nodes: &[TwinId]) -> Option<usize> {
        nodes
            .iter()
            .position(|&node| matches!(self.kind(node), ApplyNode::Open(_)))
    }

    fn operations_in(&self, nodes: &[TwinId]) -> impl DoubleEndedIterator<Item = OperationId> {
        nodes.iter().filter_map(|&node| match self.kind(node) {
            ApplyNode::Operation(operation) => Some(operation),
            _ => None,
        })
    }

    fn step_of(&self, operation: OperationId) -> Option<StepId> {
        self.steps.of(self.work.operations[operation].instance)
    }
}
