//! Answers derived from a trace, on demand.
#![allow(clippy::todo, unused)]

use crate::{InstanceId, Millis, OperationId, Reason, Simulation, StepId, Summary, Trace};

/// One finished run.
#[derive(Debug)]
pub struct Run {}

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
    /// This step, its own or one that it depends on, has no place yet. `after` is the step whose closing frees one.
    Step {
        step: StepId,
        after: Option<StepId>,
    },
    /// Every global slot is taken.
    Slot,
    /// This one of [`crate::Settings::limits`] is full.
    Limit {
        limit: u32,
    },
    /// It holds its slots and queues for the provider's lock.
    Lock,
    /// It holds its slots and sleeps after attempt number `attempt`, which was throttled or else met a conflict.
    Backoff {
        attempt: u32,
        throttled: bool,
    },
    Working,
    /// It never starts, because this operation failed. If `halted`, that stopped a rollout which it needs.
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
}

/// A value from this moment until the next point. Tokens change linearly between points instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub at: Millis,
    pub value: f64,
}

/// A service's members from this moment until the next point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HealthPoint {
    pub at: Millis,
    pub healthy: u32,
    pub objects: u32,
}

impl Run {
    pub fn simulation(&self) -> &Simulation {
        todo!()
    }
    pub fn summary(&self) -> &Summary {
        todo!()
    }
    pub fn trace(&self) -> &Trace {
        todo!()
    }
    /// What the operation is doing or waiting for at that moment. `None` once it has ended.
    pub fn cause_at(&self, operation: OperationId, at: Millis) -> Option<Cause> {
        todo!()
    }
    /// The operation's time from zero to its end, without gaps. A skipped one lasts until the run ends.
    pub fn segments(&self, operation: OperationId) -> Vec<Segment> {
        todo!()
    }
    /// The operations that keep this one out at that moment: the holders of the slots, limit, lock or conflict key.
    pub fn holders(&self, operation: OperationId, at: Millis) -> Vec<OperationId> {
        todo!()
    }
    /// The chain that ended last, from first to last, through dependencies, slots, limits and steps.
    pub fn critical_path(&self) -> Vec<CriticalLink> {
        todo!()
    }
    /// What sets [`Summary::lower_bound`].
    pub fn bound(&self) -> Bound {
        todo!()
    }
    /// Summed over the operations that started. It adds up to the sum of their end times.
    pub fn time_spent(&self) -> TimeSpent {
        todo!()
    }
    /// Along the critical path. It adds up to the duration.
    pub fn critical_time(&self) -> TimeSpent {
        todo!()
    }
    /// For each operation, the lowest global slot that was free when it started.
    pub fn slot_rows(&self) -> Vec<Option<u32>> {
        todo!()
    }
    /// Global slots held.
    pub fn in_flight(&self) -> Vec<Point> {
        todo!()
    }
    /// Slots held of one limit.
    pub fn limit_use(&self, limit: u32) -> Vec<Point> {
        todo!()
    }
    /// Tokens left in one bucket, as the corners of a line.
    pub fn tokens(&self, bucket: u32) -> Vec<Point> {
        todo!()
    }
    pub fn health(&self, service: u32) -> Vec<HealthPoint> {
        todo!()
    }
}
