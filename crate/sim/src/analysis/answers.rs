//! What the analysis of a run returns.

use crate::{InstanceId, Millis, OperationId, Reason, StepId};

/// What an operation is doing or waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Of all that it depends on, this operation ends last.
    Dependency {
        operation: OperationId,
        reason: Reason,
    },
    /// The object that this operation created or restarted is not healthy yet.
    WarmingUp {
        operation: OperationId,
    },
    /// This step, its own or one that it depends on, has no place yet. `after` is the step whose
    /// closing frees one.
    Step {
        step: StepId,
        after: Option<StepId>,
    },
    /// It is held back until [`crate::OperationSettings::not_before`]. This counts as waiting for a
    /// dependency.
    Recorded,
    /// Every global slot is taken.
    Slot,
    /// This one of [`crate::Settings::limits`] is full.
    Limit {
        limit: u32,
    },
    /// It holds its slots and queues for the provider's lock.
    Lock,
    /// It holds its slots and sleeps after attempt number `attempt`, which was throttled or else
    /// met a conflict.
    Backoff {
        attempt: u32,
        throttled: bool,
    },
    Working,
    /// It never starts, because this operation failed. If `halted`, that stopped a rollout which it
    /// needs.
    Skipped {
        failed: OperationId,
        halted: bool,
    },
}

/// A stretch of an operation's time with one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub from: Millis,
    pub to: Millis,
    pub cause: Cause,
}

/// An operation on the critical path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CriticalLink {
    pub operation: OperationId,
    /// What made it wait for the link before it. `None` for the first.
    pub cause: Option<Cause>,
}

/// Time by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeSpent {
    pub working: Millis,
    pub dependency: Millis,
    pub warming_up: Millis,
    /// Waiting for a step to open.
    pub rollout: Millis,
    pub slot: Millis,
    pub limit: Millis,
    pub lock: Millis,
    pub backoff: Millis,
}

/// A value from this moment until the next point. Tokens change linearly between points instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub at: Millis,
    pub value: f64,
}

/// How many objects one instance has from this moment on. A replacement that creates first has two
/// for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectPoint {
    pub at: Millis,
    pub instance: InstanceId,
    pub healthy: u8,
    pub objects: u8,
}

impl TimeSpent {
    pub fn total(&self) -> Millis {
        self.working
            + self.dependency
            + self.warming_up
            + self.rollout
            + self.slot
            + self.limit
            + self.lock
            + self.backoff
    }

    pub(super) fn add(&mut self, segment: Segment) {
        *match segment.cause {
            Cause::Dependency { .. } | Cause::Recorded | Cause::Skipped { .. } => {
                &mut self.dependency
            }
            Cause::WarmingUp { .. } => &mut self.warming_up,
            Cause::Step { .. } => &mut self.rollout,
            Cause::Slot => &mut self.slot,
            Cause::Limit { .. } => &mut self.limit,
            Cause::Lock => &mut self.lock,
            Cause::Backoff { .. } => &mut self.backoff,
            Cause::Working => &mut self.working,
        } += segment.to - segment.from;
    }
}
