//! The chain of operations that ended last.

use super::index::Origin;
use super::{Cause, CriticalLink, Run, TimeSpent};
use crate::{EventKind, Node, OperationId};

impl Run {
    /// The chain that ended last, from first to last, through dependencies, slots, limits, locks
    /// and steps.
    pub fn critical_path(&self) -> Vec<CriticalLink> {
        let mut path = Vec::new();
        let mut next = self.last_to_end();
        while let Some(operation) = next {
            let before = self
                .let_in_by(operation)
                .or_else(|| self.made_ready_by(operation));
            path.push(CriticalLink {
                operation,
                cause: before.map(|(_, cause)| cause),
            });
            next = before.map(|(earlier, _)| earlier);
        }
        path.reverse();
        path
    }

    /// Where the time went, back from the last operation through whatever made each one ready. A
    /// wait for a slot, a limit or a lock counts as that wait, not as the work of its holders, and
    /// `rollout` is the pauses. It adds up to the duration.
    pub fn critical_time(&self) -> TimeSpent {
        let earlier =
            |&operation: &OperationId| self.made_ready_by(operation).map(|(earlier, _)| earlier);
        let chain: Vec<OperationId> = std::iter::successors(self.last_to_end(), earlier).collect();
        let mut spent = self.time_from_ready(&chain);
        for &operation in &chain {
            let origin = self.index().origins[operation as usize];
            let released = origin.map_or(0, |origin| self.trace.passed[origin.node as usize]);
            spent.dependency += self.trace.ready[operation as usize] - released;
            if let Some((earlier, cause)) = self.made_ready_by(operation) {
                let pause = if let Cause::Step { step, .. } = cause {
                    self.simulation.rollout_of(step).pause
                } else {
                    0
                };
                spent.rollout += pause;
                spent.warming_up += released - self.trace.ended[earlier as usize] - pause;
            }
        }
        spent
    }

    fn last_to_end(&self) -> Option<OperationId> {
        self.last_end_before(self.trace.events.len() as u32, &|_| true)
    }

    fn last_end_before(
        &self,
        position: u32,
        test: &dyn Fn(OperationId) -> bool,
    ) -> Option<OperationId> {
        self.trace.events[..position as usize]
            .iter()
            .rev()
            .find_map(|event| match event.kind {
                EventKind::Ended(operation) if test(operation) => Some(operation),
                _ => None,
            })
    }

    /// The operation whose end gave this one the lock or the slot that it had waited for.
    fn let_in_by(&self, operation: OperationId) -> Option<(OperationId, Cause)> {
        let (ready, started) = (
            self.trace.ready[operation as usize],
            self.trace.started[operation as usize],
        );
        let events = &self.index().events[operation];
        if let [_, first_attempt, _, ..] = *events
            && self.first_attempt(operation) > started
        {
            let lock = |id: OperationId| self.simulation.settings_of(id).lock;
            let held = |id| lock(id) == lock(operation) && self.index().events[id].len() > 2;
            return Some((self.last_end_before(first_attempt, &held)?, Cause::Lock));
        }
        if started == ready {
            return None;
        }
        let (cause, _) = self.queued_for(operation, started - 1);
        let frees = |id| {
            if let Cause::Limit { limit } = cause {
                self.is_under(id, limit)
            } else {
                true
            }
        };
        Some((self.last_end_before(events[0], &frees)?, cause))
    }

    fn made_ready_by(&self, operation: OperationId) -> Option<(OperationId, Cause)> {
        let (graph, index) = (self.graph(), self.index());
        let mut origin = index.origins[operation as usize]?;
        let mut through_step = None;
        if let Node::Open(step) = graph.nodes()[origin.node as usize] {
            let after = index.opened_after[step as usize];
            let first = graph.layout.open(graph.steps.schedule(step).steps.start);
            origin =
                index.origins[after.map_or(first, |after| graph.layout.close(after)) as usize]?;
            through_step = after.map(|_| Cause::Step { step, after });
        }
        let Origin { node, reason } = origin;
        let (earlier, cause) = match graph.nodes()[node as usize] {
            Node::Healthy(id)
                if self.trace.healthy[id as usize] > self.trace.ended[id as usize] =>
            {
                (id, Cause::WarmingUp { operation: id })
            }
            Node::Operation(id) | Node::Healthy(id) => (
                id,
                Cause::Dependency {
                    operation: id,
                    reason,
                },
            ),
            _ => return None,
        };
        Some((earlier, through_step.unwrap_or(cause)))
    }
}
