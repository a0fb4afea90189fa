//! What each operation was doing or waiting for.

use super::index::Origin;
use super::{Cause, Run, Segment, TimeSpent};
use crate::{Blame, EventKind, Millis, NEVER, Node, OperationId, Reason, StepId};

/// Segments without gaps, built from the front.
struct Timeline {
    at: Millis,
    /// Nothing is added beyond this.
    end: Millis,
    segments: Vec<Segment>,
}

impl Timeline {
    fn new(at: Millis, end: Millis) -> Self {
        Self {
            at,
            end,
            segments: Vec::new(),
        }
    }

    fn until(&mut self, to: Millis, cause: Cause) {
        let to = to.min(self.end);
        if to > self.at {
            match self.segments.last_mut() {
                Some(last) if last.cause == cause => last.to = to,
                _ => self.segments.push(Segment {
                    from: self.at,
                    to,
                    cause,
                }),
            }
            self.at = to;
        }
    }
}

impl Run {
    /// What the operation is doing or waiting for at that moment. `None` once it has ended.
    pub fn cause_at(&self, operation: OperationId, at: Millis) -> Option<Cause> {
        let id = operation as usize;
        let segments = match self.trace.blame[id] {
            Some(Blame { failed, halted }) if at >= self.skipped_at(operation) => {
                return Some(Cause::Skipped { failed, halted });
            }
            _ if at < self.trace.ready[id] => self.before_ready(operation),
            _ if at < self.trace.started[id] => return Some(self.queued_for(operation, at).0),
            _ => self.after_start(operation),
        };
        segments
            .into_iter()
            .find(|segment| at < segment.to)
            .map(|segment| segment.cause)
    }

    /// The operation's time from zero to its end, without gaps. A skipped one lasts until the run
    /// ends.
    pub fn segments(&self, operation: OperationId) -> Vec<Segment> {
        let id = operation as usize;
        let segments = self.before_ready(operation);
        let at = segments.last().map_or(0, |last| last.to);
        let mut timeline = Timeline {
            at,
            end: self.summary.duration,
            segments,
        };
        if let Some(Blame { failed, halted }) = self.trace.blame[id] {
            timeline.until(NEVER, Cause::Skipped { failed, halted });
        }
        timeline.end = timeline.end.min(self.trace.started[id]);
        while timeline.at < timeline.end {
            let (cause, until) = self.queued_for(operation, timeline.at);
            timeline.until(until, cause);
        }
        timeline.segments.extend(self.after_start(operation));
        timeline.segments
    }

    /// When the failure happened that keeps the operation from starting. [`NEVER`] if it started.
    pub fn skipped_at(&self, operation: OperationId) -> Millis {
        match self.trace.blame[operation as usize]
            .map(|blame| self.trace.ended[blame.failed as usize])
        {
            // What is blocked never ends, and is lost from the outset.
            Some(NEVER) => 0,
            ended => ended.unwrap_or(NEVER),
        }
    }

    /// The operations that keep this one out at that moment: the holders of the slots, limit, lock
    /// or conflict key.
    pub fn holders(&self, operation: OperationId, at: Millis) -> Vec<OperationId> {
        let (trace, settings) = (&self.trace, &self.simulation.settings().operations);
        let own = settings[operation as usize];
        let holding = |since: &[Millis], at: Millis, test: &dyn Fn(OperationId) -> bool| {
            let holds = |&id: &OperationId| {
                (since[id as usize]..trace.ended[id as usize]).contains(&at) && test(id)
            };
            (0..since.len() as OperationId).filter(holds).collect()
        };
        match self.cause_at(operation, at) {
            Some(Cause::Slot) => holding(&trace.started, at, &|_| true),
            Some(Cause::Limit { limit }) => {
                holding(&trace.started, at, &|id| self.is_under(id, limit))
            }
            Some(Cause::Lock) => holding(&trace.started, at, &|id| {
                settings[id as usize].lock == own.lock && self.first_attempt(id) <= at
            }),
            Some(Cause::Backoff {
                attempt,
                throttled: false,
            }) => {
                let refused =
                    trace.events[self.index().events[operation][attempt as usize] as usize].at;
                holding(&trace.accepted, refused, &|id| {
                    settings[id as usize].conflict == own.conflict
                })
            }
            _ => Vec::new(),
        }
    }

    /// Summed over the operations that started. It adds up to the sum of their end times.
    pub fn time_spent(&self) -> TimeSpent {
        let all = 0..self.trace.started.len() as OperationId;
        let started: Vec<OperationId> = all
            .filter(|&id| self.trace.started[id as usize] != NEVER)
            .collect();
        let mut spent = self.time_from_ready(&started);
        started
            .iter()
            .flat_map(|&id| self.before_ready(id))
            .for_each(|segment| spent.add(segment));
        spent
    }

    /// The time of operations that started, from when each was ready.
    pub(super) fn time_from_ready(&self, operations: &[OperationId]) -> TimeSpent {
        let queued = operations
            .iter()
            .map(|&id| self.trace.started[id as usize] - self.trace.ready[id as usize]);
        let limit = self.time_at_limits(operations);
        let mut spent = TimeSpent {
            limit,
            slot: queued.sum::<Millis>() - limit,
            ..TimeSpent::default()
        };
        operations
            .iter()
            .flat_map(|&id| self.after_start(id))
            .for_each(|segment| spent.add(segment));
        spent
    }

    pub(super) fn is_under(&self, operation: OperationId, limit: u32) -> bool {
        self.simulation
            .lanes
            .limits(operation)
            .any(|own| own == limit)
    }

    /// A full limit comes before the global slots, since more of those would not help.
    pub(super) fn queued_for(&self, operation: OperationId, at: Millis) -> (Cause, Millis) {
        let (limit, until) = self.full_limit(operation, at);
        (
            limit.map_or(Cause::Slot, |limit| Cause::Limit { limit }),
            until,
        )
    }

    /// When it had the provider's lock. For one that never tried, when it ended.
    pub(super) fn first_attempt(&self, operation: OperationId) -> Millis {
        self.index().events[operation]
            .get(1)
            .map_or(NEVER, |&event| self.trace.events[event as usize].at)
    }

    fn before_ready(&self, operation: OperationId) -> Vec<Segment> {
        let id = operation as usize;
        let blame = self.trace.blame[id];
        let mut timeline = Timeline::new(0, self.trace.ready[id].min(self.skipped_at(operation)));
        if let Some(step) = self.graph().step_of(operation) {
            self.wait_for_step(&mut timeline, step);
        }
        if let Some(origin) = self.index().origins[id] {
            self.wait_for(&mut timeline, origin);
        }
        let rest = |blame: Blame| Cause::Dependency {
            operation: blame.failed,
            reason: Reason::Rollout,
        };
        timeline.until(NEVER, blame.map_or(Cause::Recorded, rest));
        timeline.segments
    }

    fn wait_for(&self, timeline: &mut Timeline, Origin { node, reason }: Origin) {
        match self.graph().nodes()[node as usize] {
            Node::Open(step) => self.wait_for_step(timeline, step),
            Node::Operation(operation) | Node::Healthy(operation) => {
                timeline.until(
                    self.trace.passed[operation as usize],
                    Cause::Dependency { operation, reason },
                );
                timeline.until(
                    self.trace.passed[node as usize],
                    Cause::WarmingUp { operation },
                );
            }
            _ => {}
        }
    }

    /// Until the first step can open, all steps wait for what it does.
    fn wait_for_step(&self, timeline: &mut Timeline, step: StepId) {
        let first = self
            .graph()
            .layout
            .open(self.graph().steps.schedule(step).steps.start);
        if let Some(Origin { node, reason }) = self.index().origins[first as usize]
            && let Node::Operation(operation) = self.graph().nodes()[node as usize]
        {
            timeline.until(
                self.trace.passed[node as usize],
                Cause::Dependency { operation, reason },
            );
        }
        let after = self.index().opened_after[step as usize];
        timeline.until(
            self.trace.steps[step as usize].opened,
            Cause::Step { step, after },
        );
    }

    fn after_start(&self, operation: OperationId) -> Vec<Segment> {
        let mut timeline = Timeline::new(self.trace.started[operation as usize], NEVER);
        let mut cause = Cause::Lock;
        for (attempt, &event) in (0..).zip(&self.index().events[operation]) {
            let event = self.trace.events[event as usize];
            timeline.until(event.at, cause);
            cause = match event.kind {
                EventKind::Throttled(_) => Cause::Backoff {
                    attempt,
                    throttled: true,
                },
                EventKind::Conflicted(_) => Cause::Backoff {
                    attempt,
                    throttled: false,
                },
                EventKind::Accepted(_) => Cause::Working,
                _ => cause,
            };
        }
        timeline.segments
    }
}
