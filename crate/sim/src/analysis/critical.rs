//! Finds the critical path: the chain of operations, each waiting for the one before it, that
//! decided how long the run took.

use super::{Cause, CriticalLink, Run, TimeSpent};
use crate::{ApplyNode, EventId, EventKind, OperationId};

/// The operation that allowed another to go on, and what the other had been waiting for.
#[derive(Clone, Copy)]
struct Predecessor {
    operation: OperationId,
    cause: Cause,
}

impl Run {
    /// The critical path from first to last. It leads through dependencies, slots, limits, locks
    /// and steps.
    pub fn critical_path(&self) -> Vec<CriticalLink> {
        let mut path = Vec::new();
        let mut next = self.last_to_end();
        while let Some(operation) = next {
            let predecessor = self
                .made_room_for(operation)
                .or_else(|| self.made_ready(operation));
            path.push(CriticalLink {
                operation,
                cause: predecessor.map(|predecessor| predecessor.cause),
            });
            next = predecessor.map(|predecessor| predecessor.operation);
        }

        path.reverse();
        path
    }

    /// Divides the duration of the run among its causes.
    ///
    /// This goes back from the last operation through whatever made each one ready. A wait for a
    /// slot, a limit or a lock counts as that wait, and not as the work of the operations that held
    /// it. `rollout` holds the pauses.
    pub fn critical_time(&self) -> TimeSpent {
        let trace = &self.trace;
        let earlier = |&operation: &OperationId| Some(self.made_ready(operation)?.operation);
        let chain: Vec<OperationId> = std::iter::successors(self.last_to_end(), earlier).collect();

        let mut spent = self.time_since_ready(&chain);
        for &operation in &chain {
            // An operation becomes ready later than its links allow only because of `not_before`.
            let origin = self.index().origin(operation);
            let released = origin.map_or(0, |origin| trace.passed[origin.node]);
            spent.dependency += trace.ready[operation] - released;

            // Only pauses and warming up come between the end of one and the release of the next.
            if let Some(predecessor) = self.made_ready(operation) {
                let pause = match predecessor.cause {
                    Cause::Step { step, .. } => self.simulation.rollout_of(step).pause,
                    _ => 0,
                };
                spent.rollout += pause;
                spent.warming_up += released - trace.ended[predecessor.operation] - pause;
            }
        }
        spent
    }

    fn last_to_end(&self) -> Option<OperationId> {
        self.last_to_end_before(self.trace.events.next_idx(), &|_| true)
    }

    /// Of the operations that are `wanted`, the last one that ended before an event.
    fn last_to_end_before(
        &self,
        event: EventId,
        wanted: &dyn Fn(OperationId) -> bool,
    ) -> Option<OperationId> {
        let mut latest_first = self.trace.events[..event].iter().rev();
        latest_first.find_map(|event| match event.kind {
            EventKind::Ended(operation) if wanted(operation) => Some(operation),
            _ => None,
        })
    }

    /// The operation whose end gave this one the lock or the slot that it had waited for.
    fn made_room_for(&self, operation: OperationId) -> Option<Predecessor> {
        let started = self.trace.started[operation];
        let events = &self.index().events;

        // An operation that had the lock has an attempt between its start and its end.
        if let [_start, first_attempt, _, ..] = events[operation]
            && self.first_attempt(operation) > started
        {
            let lock = |operation| self.simulation.settings_of(operation).lock;
            let had_lock = |other| lock(other) == lock(operation) && events[other].len() > 2;
            return Some(Predecessor {
                operation: self.last_to_end_before(first_attempt, &had_lock)?,
                cause: Cause::Lock,
            });
        }
        if started == self.trace.ready[operation] {
            return None;
        }

        let cause = self.wait_in_queue(operation, started - 1).cause;
        let freed_slot = |other| match cause {
            Cause::Limit { limit } => self.is_under_limit(other, limit),
            _ => true,
        };
        Some(Predecessor {
            operation: self.last_to_end_before(events[operation][0], &freed_slot)?,
            cause,
        })
    }

    /// The operation that was the last of all that this one had to wait for before it was ready.
    fn made_ready(&self, operation: OperationId) -> Option<Predecessor> {
        let (graph, index) = (self.graph(), self.index());
        let mut origin = index.origin(operation)?;

        // A step opens when another one closes, or else when the rollout's first step can open.
        let mut wait_for_step = None;
        if let ApplyNode::Open(step) = graph.nodes()[origin.node] {
            let after = index.opened_after[step];
            origin = index.origin(match after {
                Some(after) => graph.steps.close_node(after),
                None => graph.steps.open_node(graph.steps.first_of_rollout(step)),
            })?;
            wait_for_step = after.map(|_| Cause::Step { step, after });
        }

        let (operation, has_warmed_up) = match graph.nodes()[origin.node] {
            ApplyNode::Operation(earlier) => (earlier, false),
            ApplyNode::Healthy(earlier) => (
                earlier,
                self.trace.healthy[earlier] > self.trace.ended[earlier],
            ),
            _ => return None,
        };
        let cause = match wait_for_step {
            Some(cause) => cause,
            None if has_warmed_up => Cause::WarmingUp { operation },
            None => Cause::Dependency {
                operation,
                reason: origin.reason,
            },
        };
        Some(Predecessor { operation, cause })
    }
}
