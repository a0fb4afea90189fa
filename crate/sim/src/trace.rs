//! The results of a run: its figures, and the trace of everything that happened.

use index_vec::{IndexVec, index_vec};

use crate::{
    Action, CapacityId, Condition, EventId, Graph, LimitId, LinkId, Millis, NodeId, OperationId,
    RolloutId, ServiceId, StepId, StepMode,
};

/// The time of something that does not happen. It is later than every real moment, so a test such
/// as "had it started by then?" is a plain comparison.
pub const NEVER: Millis = Millis::MAX;

/// The figures of one run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    /// When the last operation ends.
    pub duration: Millis,
    /// When the last operation has ended and the last object has become healthy.
    pub settled: Millis,
    /// No order of the operations could complete them all sooner than this.
    pub lower_bound: Millis,
    pub completed: u32,
    /// The operations that failed, including those that timed out.
    pub failed: u32,
    /// The operations that never started.
    pub skipped: u32,
    /// The attempts that a rate limit rejected.
    pub throttled: u32,
    /// The attempts that were rejected because a conflicting operation was running.
    pub conflicts: u32,
    pub timeouts: u32,
    /// The most operations that held a slot at once.
    pub peak_in_flight: u32,
    pub services: IndexVec<ServiceId, ServiceFigures>,
}

impl Figures {
    pub fn succeeded(&self) -> bool {
        self.failed == 0 && self.skipped == 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ServiceFigures {
    /// The service is down while it has fewer healthy members than this.
    pub min_healthy: u32,
    pub lowest_healthy: u32,
    pub most_objects: u32,
    pub downtime: Millis,
}

/// Everything that happened in a run. A time is [`NEVER`] if that thing did not happen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// When each operation's dependencies had ended and its step was open.
    pub ready: IndexVec<OperationId, Millis>,
    /// When each operation took its slots.
    pub started: IndexVec<OperationId, Millis>,
    /// When the cloud accepted an attempt of each operation, and began the work.
    pub accepted: IndexVec<OperationId, Millis>,
    pub ended: IndexVec<OperationId, Millis>,
    /// When the object that each operation created or restarted became healthy.
    pub healthy: IndexVec<OperationId, Millis>,
    pub result: IndexVec<OperationId, OperationResult>,
    /// Why each skipped operation was skipped.
    pub blame: IndexVec<OperationId, Option<Blame>>,
    /// When each node of the graph let the nodes that wait for it go on.
    pub passed: IndexVec<NodeId, Millis>,
    /// For each node, the link that it waited for longest, or through which a failure reached it.
    pub released_by: IndexVec<NodeId, Option<LinkId>>,
    pub steps: IndexVec<StepId, StepRecord>,
    /// The events in the order in which they happened, even within one millisecond.
    pub events: IndexVec<EventId, Event>,
    /// The creates that the cloud accepted although their name was taken, and that so made no object
    /// of their own.
    pub adoptions: Vec<OperationId>,
}

impl Trace {
    /// The trace of a run in which nothing has happened yet.
    pub(crate) fn blank(graph: &Graph) -> Self {
        let operations = graph.work().operations.len();
        let nodes = graph.nodes().len();
        let never = index_vec![NEVER; operations];
        let unopened = StepRecord {
            opened: NEVER,
            closed: NEVER,
            mode: None,
        };

        Self {
            ready: never.clone(),
            started: never.clone(),
            accepted: never.clone(),
            ended: never.clone(),
            healthy: never,
            result: index_vec![OperationResult::Skipped; operations],
            blame: index_vec![None; operations],
            passed: index_vec![NEVER; nodes],
            released_by: index_vec![None; nodes],
            steps: index_vec![unopened; graph.steps().len()],
            adoptions: Vec::new(),
            // A create without retries starts, is accepted, ends and becomes healthy.
            events: IndexVec::with_capacity(4 * operations),
        }
    }

    pub(crate) fn record(&mut self, event: Event) {
        self.events.push(event);
        match event.kind {
            EventKind::Started(operation) => self.started[operation] = event.at,
            EventKind::Accepted(operation) => self.accepted[operation] = event.at,
            EventKind::Ended(operation) => self.ended[operation] = event.at,
            EventKind::Healthy(operation) => self.healthy[operation] = event.at,
            EventKind::Opened(step) => self.steps[step].opened = event.at,
            EventKind::Closed(step) => self.steps[step].closed = event.at,
            EventKind::Requested(..)
            | EventKind::Throttled(_)
            | EventKind::Conflicted(_)
            | EventKind::Rejected(_) => {}
        }
    }

    /// Records why an operation is skipped. The operation that failed itself gets no blame.
    pub(crate) fn record_blame(&mut self, operation: OperationId, blame: Blame) {
        if self.result[operation] == OperationResult::Skipped {
            self.blame[operation] = Some(blame);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperationResult {
    Completed,
    Failed(Failure),
    Skipped,
}

impl OperationResult {
    /// Whether the operation did to its object what it set out to do.
    pub(crate) fn took_effect(self) -> bool {
        matches!(
            self,
            Self::Completed | Self::Failed(Failure::Condition(Condition::Postcondition))
        )
    }

    /// Whether an operation that the cloud had accepted leaves one object fewer when it ends with
    /// this result. A failed create removes its object again, unless a timeout leaves it tainted.
    pub(crate) fn removes_object(self, action: Action) -> bool {
        match action {
            Action::Create => !self.took_effect() && self != Self::Failed(Failure::Timeout),
            Action::Delete => self.took_effect(),
            _ => false,
        }
    }
}

/// The failure that keeps an operation from starting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blame {
    /// An operation that failed, or one that was [`Condition::Blocked`].
    pub failed: OperationId,
    /// Whether the operation is skipped only because the failure stopped a rollout, and the
    /// operation needs one of its later steps.
    pub halted: bool,
}

impl Blame {
    /// The blame for everything that depends on an operation that failed.
    pub(crate) fn on(failed: OperationId) -> Self {
        Self {
            failed,
            halted: false,
        }
    }
}

/// Why an operation failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Its last attempt found the rate limit's bucket empty.
    Throttled,
    /// Its last attempt came while another operation with the same conflict key was working.
    Conflict,
    /// It ran out of time. If it is a create that had been accepted, it leaves a tainted object.
    Timeout,
    /// It failed at random, because of [`crate::Behaviour::fail_rate`].
    Injected,
    Quota,
    /// This and the next are what the last attempt met, even if the operation then timed out.
    NameTaken,
    InUse,
    Condition(Condition),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepRecord {
    pub opened: Millis,
    pub closed: Millis,
    /// This is `None` if the step never opened.
    pub mode: Option<StepMode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub at: Millis,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// The operation took its slots.
    Started(OperationId),
    /// So many of the operation's extra requests each took a token. The first attempt at its next
    /// request follows at once.
    Requested(OperationId, u16),
    /// An attempt found no token.
    Throttled(OperationId),
    /// An attempt took a token, but a conflicting operation was working.
    Conflicted(OperationId),
    /// An attempt took a token, but met a quota, a taken name or an object in use. The last two
    /// may be retried.
    Rejected(OperationId),
    /// An attempt took a token, and the cloud began the work.
    Accepted(OperationId),
    /// The operation gave its slots back. [`Trace::result`] says how it ended.
    Ended(OperationId),
    /// The object that the operation created or restarted became healthy.
    Healthy(OperationId),
    /// The step's turn came, so its operations may start.
    Opened(StepId),
    /// The step's operations have ended, its objects are healthy and its pause is over.
    Closed(StepId),
}

/// What sets the lower bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The longest chain of operations, from first to last.
    Chain(Vec<OperationId>),
    /// The total work divided by the global parallelism.
    Parallelism,
    /// The work under this limit divided by its parallelism.
    Limit(LimitId),
    /// The work that shares this capacity divided by its size.
    Capacity(CapacityId),
    /// The time for which this rollout's steps are open, divided by how many may be open at once.
    Rollout(RolloutId),
}

/// How many objects a service has, and how many are healthy, from this moment until the next point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HealthPoint {
    pub at: Millis,
    pub healthy: u32,
    pub objects: u32,
}
