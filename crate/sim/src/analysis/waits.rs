//! Says what each operation was doing or waiting for at each moment.
//!
//! An operation's time has three parts: before it is ready, in the queue for slots, and after it
//! has started.

use index_vec::IndexVec;

use super::index::Origin;
use super::{Cause, Rejection, Run, Segment, TimeSpent};
use crate::{
    Action, ApplyNode, Blame, EventKind, Millis, NEVER, NodeId, OperationId, Reason, StepId,
};

impl Run {
    /// What the operation is doing or waiting for at a moment. It is `None` once it has ended.
    pub fn cause_at(&self, operation: OperationId, at: Millis) -> Option<Cause> {
        if let Some(Blame { failed, halted }) = self.trace.blame[operation]
            && at >= self.skipped_at(operation)
        {
            return Some(Cause::Skipped { failed, halted });
        }

        let segments = if at < self.trace.ready[operation] {
            self.segments_before_ready(operation)
        } else if at < self.trace.started[operation] {
            return Some(self.wait_in_queue(operation, at).cause);
        } else {
            self.segments_after_start(operation)
        };
        let current = segments.into_iter().find(|segment| at < segment.to)?;
        Some(current.cause)
    }

    /// The operation's time from the start of the run to its own end, without gaps. A skipped
    /// operation lasts until the run ends.
    pub fn segments(&self, operation: OperationId) -> Vec<Segment> {
        let segments = self.segments_before_ready(operation);
        let mut timeline = Timeline {
            reached: segments.last().map_or(0, |last| last.to),
            end: self.figures.duration.min(self.trace.started[operation]),
            segments,
        };

        if let Some(Blame { failed, halted }) = self.trace.blame[operation] {
            timeline.fill_until(NEVER, Cause::Skipped { failed, halted });
        }
        while timeline.reached < timeline.end {
            let wait = self.wait_in_queue(operation, timeline.reached);
            timeline.fill_until(wait.to, wait.cause);
        }

        let mut segments = timeline.segments;
        segments.extend(self.segments_after_start(operation));
        segments
    }

    /// When the failure happened that keeps the operation from starting. It is [`NEVER`] for an
    /// operation that started.
    pub fn skipped_at(&self, operation: OperationId) -> Millis {
        let Some(blame) = self.trace.blame[operation] else {
            return NEVER;
        };
        match self.trace.ended[blame.failed] {
            // A blocked operation never ends, and it is known from the outset that it cannot run.
            NEVER => 0,
            ended => ended,
        }
    }

    /// The operations that are in this one's way at a moment, because they hold the slots, the lock
    /// or the conflict key that it needs.
    pub fn holders(&self, operation: OperationId, at: Millis) -> Vec<OperationId> {
        let trace = &self.trace;
        let settings = &self.simulation.settings().operations;
        let own = settings[operation];
        let running = self.active_at(&trace.started, at);

        match self.cause_at(operation, at) {
            Some(Cause::Slot) => running.collect(),
            Some(Cause::Limit { limit }) => running
                .filter(|&other| self.is_under_limit(other, limit))
                .collect(),
            Some(Cause::Lock) => running
                .filter(|&other| settings[other].lock == own.lock)
                .filter(|&other| self.first_attempt(other) <= at)
                .collect(),
            Some(Cause::Backoff {
                rejection: Rejection::Conflict,
                ..
            }) => {
                let events = self.index().events[operation].iter();
                let moments = events.map(|&event| trace.events[event].at);
                let rejected_at = moments.take_while(|&moment| moment <= at).last();
                let rejected_at = rejected_at.unwrap_or(at);

                let still_conflicts = |&other: &OperationId| {
                    let theirs = self.simulation.behaviour(other);
                    if theirs.conflict_is_shared {
                        return !self.simulation.behaviour(operation).conflict_is_shared;
                    }
                    let length = theirs.conflict_for;
                    length.is_none_or(|length| rejected_at - trace.accepted[other] < length)
                };
                self.active_at(&trace.accepted, rejected_at)
                    .filter(|&other| settings[other].conflict == own.conflict)
                    .filter(still_conflicts)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The operations that have reached their time in `since` by this moment, and have not ended.
    fn active_at(
        &self,
        since: &IndexVec<OperationId, Millis>,
        at: Millis,
    ) -> impl Iterator<Item = OperationId> {
        let operations = self.graph().operation_ids();
        operations.filter(move |&other| (since[other]..self.trace.ended[other]).contains(&at))
    }

    /// The time of all operations that started, by cause. It adds up to the sum of their end times.
    pub fn time_spent(&self) -> TimeSpent {
        let operations = self.graph().operation_ids();
        let started: Vec<OperationId> = operations
            .filter(|&operation| self.trace.started[operation] != NEVER)
            .collect();

        let mut spent = self.time_since_ready(&started);
        for operation in started {
            spent.add(self.segments_before_ready(operation));
        }
        spent
    }

    /// The time of operations that started, from the moment when each was ready.
    pub(super) fn time_since_ready(&self, operations: &[OperationId]) -> TimeSpent {
        let mut spent = TimeSpent::default();
        let mut in_queue = 0;
        for &operation in operations {
            in_queue += self.trace.started[operation] - self.trace.ready[operation];
            spent.add(self.segments_after_start(operation));
        }

        spent.limit = self.time_at_limits(operations);
        spent.slot = in_queue - spent.limit;
        spent
    }

    /// When the operation made its first attempt, which is when it got the provider's lock. For one
    /// that never made an attempt, it is when it ended.
    pub(super) fn first_attempt(&self, operation: OperationId) -> Millis {
        match self.index().events[operation] {
            [_start, next, ..] => self.trace.events[next].at,
            _ => NEVER,
        }
    }

    fn segments_before_ready(&self, operation: OperationId) -> Vec<Segment> {
        let end = self.trace.ready[operation].min(self.skipped_at(operation));
        let mut timeline = Timeline::new(0, end);

        if let Some(step) = self.graph().step_of(operation) {
            self.add_wait_for_step(&mut timeline, step);
        }
        if let Some(origin) = self.index().origin(operation) {
            self.add_wait_for_origin(&mut timeline, origin);
        }

        let remaining_cause = match self.trace.blame[operation] {
            Some(blame) => Cause::Dependency {
                operation: blame.failed,
                reason: Reason::Rollout,
            },
            None => Cause::Recorded,
        };
        timeline.fill_until(NEVER, remaining_cause);
        timeline.segments
    }

    fn add_wait_for_origin(&self, timeline: &mut Timeline, Origin { node, reason }: Origin) {
        match self.graph().nodes()[node] {
            ApplyNode::Open(step) => self.add_wait_for_step(timeline, step),
            ApplyNode::Operation(operation) | ApplyNode::Healthy(operation) => {
                let completed = self.trace.passed[NodeId::from(operation)];
                timeline.fill_until(completed, Cause::Dependency { operation, reason });
                timeline.fill_until(self.trace.passed[node], Cause::WarmingUp { operation });
            }
            _ => {}
        }
    }

    fn add_wait_for_step(&self, timeline: &mut Timeline, step: StepId) {
        // Until the rollout's first step can open, every step waits for what that one waits for.
        let steps = &self.graph().steps;
        let first_opening = steps.open_node(steps.first_of_rollout(step));
        if let Some(Origin { node, reason }) = self.index().origin(first_opening)
            && let ApplyNode::Operation(operation) = self.graph().nodes()[node]
        {
            let cause = Cause::Dependency { operation, reason };
            timeline.fill_until(self.trace.passed[node], cause);
        }

        let after = self.index().opened_after[step];
        timeline.fill_until(self.trace.steps[step].opened, Cause::Step { step, after });
    }

    /// The part of [`Run::segments`] in which the operation holds its slots.
    pub fn segments_after_start(&self, operation: OperationId) -> Vec<Segment> {
        let mut timeline = Timeline::new(self.trace.started[operation], NEVER);

        // Any time between the start and the first attempt is spent waiting for the lock.
        let mut cause = Cause::Lock;
        let mut attempt = 0;
        for &event in &self.index().events[operation] {
            let event = self.trace.events[event];
            timeline.fill_until(event.at, cause);

            let rejection = match event.kind {
                EventKind::Throttled(_) => Rejection::Throttled,
                EventKind::Conflicted(_) => Rejection::Conflict,
                EventKind::Rejected(_) => match self.graph().operation(operation).action {
                    Action::Delete => Rejection::InUse,
                    _ => Rejection::NameTaken,
                },
                EventKind::Accepted(_) => {
                    cause = Cause::Working;
                    continue;
                }
                _ => {
                    attempt = 0;
                    continue;
                }
            };
            attempt += 1;
            cause = Cause::Backoff { attempt, rejection };
        }
        timeline.segments
    }
}

/// Builds segments without gaps, from the earliest to the latest.
struct Timeline {
    /// The moment up to which there are segments.
    reached: Millis,
    /// No segment goes beyond this moment.
    end: Millis,
    segments: Vec<Segment>,
}

impl Timeline {
    fn new(start: Millis, end: Millis) -> Self {
        Self {
            reached: start,
            end,
            segments: Vec::new(),
        }
    }

    /// Gives this cause to all the time before `to` that has none yet.
    fn fill_until(&mut self, to: Millis, cause: Cause) {
        let (from, to) = (self.reached, to.min(self.end));
        if to <= from {
            return;
        }

        match self.segments.last_mut() {
            Some(last) if last.cause == cause => last.to = to,
            _ => self.segments.push(Segment { from, to, cause }),
        }
        self.reached = to;
    }
}
