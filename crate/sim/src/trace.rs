//! What a run leaves behind.

use crate::{Condition, Graph, Millis, OperationId, Place, StepId};

/// Stands in a column of moments for something that did not happen.
pub const NEVER: Millis = Millis::MAX;

/// The figures of one run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    /// When the last operation ends.
    pub duration: Millis,
    /// When the last operation ends or the last object becomes healthy.
    pub settled: Millis,
    /// No order could complete every operation sooner.
    pub lower_bound: Millis,
    pub completed: u32,
    /// Includes timeouts.
    pub failed: u32,
    /// Operations that never started.
    pub skipped: u32,
    pub throttled: u32,
    pub conflicts: u32,
    pub timeouts: u32,
    pub peak_in_flight: u32,
    /// In the order of [`crate::Settings::services`].
    pub services: Vec<ServiceFigures>,
}

impl Figures {
    pub fn succeeded(&self) -> bool {
        self.failed == 0 && self.skipped == 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ServiceFigures {
    pub lowest_healthy: u32,
    pub most_objects: u32,
    pub downtime: Millis,
}

/// Everything that happened. The columns have one entry for each operation, and hold [`NEVER`]
/// where it did not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// When its dependencies had ended and its step was open.
    pub ready: Vec<Millis>,
    /// When it took its slots.
    pub started: Vec<Millis>,
    /// When the cloud accepted an attempt, and the work began.
    pub accepted: Vec<Millis>,
    pub ended: Vec<Millis>,
    /// When the object that it created or restarted became healthy.
    pub healthy: Vec<Millis>,
    pub outcome: Vec<OperationResult>,
    /// Why it was skipped.
    pub blame: Vec<Option<Blame>>,
    /// One for each of [`crate::Graph::nodes`]: when it let go of what waits for it.
    pub passed: Vec<Millis>,
    /// One for each of [`crate::Graph::nodes`]: the link that held it longest, or through which a
    /// failure reached it.
    pub released_by: Vec<Option<u32>>,
    /// One for each of [`crate::Graph::steps`].
    pub steps: Vec<StepRecord>,
    /// In the order in which they happened, also within an instant.
    pub events: Vec<Event>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperationResult {
    Completed,
    Failed(Failure),
    Skipped,
}

/// The failure that keeps an operation from starting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blame {
    /// An operation that failed, or one that was [`Condition::Blocked`].
    pub failed: OperationId,
    /// The failure stopped a rollout, and the skipped operation needs one of its later steps.
    pub halted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Its last attempt found no token.
    Throttled,
    /// Its last attempt met another with the same key.
    Conflict,
    /// A create that had been accepted leaves a tainted object.
    Timeout,
    /// Drawn from [`crate::Behaviour::fail_rate`].
    Injected,
    Quota,
    NameTaken,
    InUse,
    Condition(Condition),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepRecord {
    pub opened: Millis,
    pub closed: Millis,
    /// `None` if it never opened.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub at: Millis,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// It took its slots.
    Started(OperationId),
    /// An attempt found no token.
    Throttled(OperationId),
    /// An attempt took a token and met a conflict.
    Conflicted(OperationId),
    /// An attempt took a token and failed on a quota, a name or an object in use.
    Rejected(OperationId),
    /// An attempt took a token and began the work.
    Accepted(OperationId),
    /// It gave its slots back. See [`Trace::outcome`].
    Ended(OperationId),
    Healthy(OperationId),
    Opened(StepId),
    Closed(StepId),
}

impl Trace {
    /// The trace of a run in which nothing has happened.
    pub(crate) fn blank(graph: &Graph) -> Self {
        let (operations, nodes) = (graph.work().operations.len(), graph.nodes().len());
        let never = vec![NEVER; operations];
        Self {
            ready: never.clone(),
            started: never.clone(),
            accepted: never.clone(),
            ended: never.clone(),
            healthy: never,
            outcome: vec![OperationResult::Skipped; operations],
            blame: vec![None; operations],
            passed: vec![NEVER; nodes],
            released_by: vec![None; nodes],
            steps: vec![
                StepRecord {
                    opened: NEVER,
                    closed: NEVER,
                    place: None
                };
                graph.steps().len()
            ],
            events: Vec::with_capacity(4 * operations),
        }
    }

    pub(crate) fn record(&mut self, event: Event) {
        self.events.push(event);
        *match event.kind {
            EventKind::Started(id) => &mut self.started[id as usize],
            EventKind::Accepted(id) => &mut self.accepted[id as usize],
            EventKind::Ended(id) => &mut self.ended[id as usize],
            EventKind::Healthy(id) => &mut self.healthy[id as usize],
            EventKind::Opened(step) => &mut self.steps[step as usize].opened,
            EventKind::Closed(step) => &mut self.steps[step as usize].closed,
            EventKind::Throttled(_) | EventKind::Conflicted(_) | EventKind::Rejected(_) => return,
        } = event.at;
    }

    pub(crate) fn record_blame(&mut self, operation: OperationId, blame: Blame) {
        if self.outcome[operation as usize] == OperationResult::Skipped {
            self.blame[operation as usize] = Some(blame);
        }
    }
}

/// What sets the lower bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The longest chain, from first to last.
    Chain(Vec<OperationId>),
    /// The total work over the global parallelism.
    Parallelism,
    /// The work under this limit over its parallelism.
    Limit(u32),
    /// The work in this pool over its capacity.
    Capacity(u32),
    /// The time for which the steps of this rollout hold a place, over its places.
    Rollout(u32),
}

/// A service's members from this moment until the next point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HealthPoint {
    pub at: Millis,
    pub healthy: u32,
    pub objects: u32,
}
