//! The queue of things that are due at a later moment of the run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::PAST_MAX_TIME;
use crate::{CapacityId, Millis, OperationId, StepId};

/// Something that is due. Within one millisecond, these happen in the order in which they are
/// listed here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Due {
    /// The cloud finishes its work on an operation.
    Finish(OperationId),
    /// The cloud may finish one of the operations that share this capacity.
    CapacityCheck(CapacityId),
    Healthy(OperationId),
    Close(StepId),
    /// An operation that `not_before` held back becomes ready.
    Ready(OperationId),
    Timeout(OperationId),
    Attempt(OperationId),
}

/// The kinds of [`Due`] in their order, as they are packed into an [`Entry`].
mod kind {
    pub const FINISH: u8 = 0;
    pub const CAPACITY_CHECK: u8 = 1;
    pub const HEALTHY: u8 = 2;
    pub const CLOSE: u8 = 3;
    pub const READY: u8 = 4;
    pub const TIMEOUT: u8 = 5;
    pub const ATTEMPT: u8 = 6;
}

#[derive(Debug, Default)]
pub(super) struct Agenda {
    entries: BinaryHeap<Reverse<Entry>>,
    /// The first entry has been taken, but is still in the heap. Most events lead to another one,
    /// and overwriting the first entry with it is faster than a pop followed by a push.
    first_is_taken: bool,
}

impl Agenda {
    /// Things of one kind in one millisecond happen in the order of their ids.
    pub fn add(&mut self, at: Millis, due: Due) {
        self.add_in_order(at, due, 0);
    }

    /// Things of one kind in one millisecond happen in the order of their `start_order`.
    pub fn add_in_order(&mut self, at: Millis, due: Due, start_order: u32) {
        let entry = Reverse(Entry::new(at.min(PAST_MAX_TIME), due, start_order));
        if std::mem::take(&mut self.first_is_taken)
            && let Some(mut first) = self.entries.peek_mut()
        {
            *first = entry;
            return;
        }
        self.entries.push(entry);
    }

    pub fn next_time(&mut self) -> Option<Millis> {
        self.first().map(Entry::time)
    }

    /// Takes the first thing that is due by now.
    pub fn take(&mut self, now: Millis) -> Option<Due> {
        self.take_up_to(now, kind::ATTEMPT)
    }

    /// Does the same, but leaves the attempts of this millisecond for later.
    pub fn take_unless_attempt(&mut self, now: Millis) -> Option<Due> {
        self.take_up_to(now, kind::TIMEOUT)
    }

    fn take_up_to(&mut self, now: Millis, last_kind: u8) -> Option<Due> {
        let entry = self.first()?;
        self.first_is_taken = entry.time_and_kind() <= time_and_kind(now, last_kind);
        self.first_is_taken.then(|| entry.due())
    }

    fn first(&mut self) -> Option<Entry> {
        if std::mem::take(&mut self.first_is_taken) {
            self.entries.pop();
        }
        self.entries.peek().map(|&Reverse(entry)| entry)
    }
}

/// Comparing entries is much of the work of a run, so each is packed into one number. From the
/// highest bits to the lowest, it holds the time (56 bits), the kind (8), the start order (32) and
/// the id (32).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u128);

impl Entry {
    fn new(at: Millis, due: Due, start_order: u32) -> Self {
        let (kind, id) = match due {
            Due::Finish(operation) => (kind::FINISH, operation.raw()),
            Due::CapacityCheck(capacity) => (kind::CAPACITY_CHECK, capacity.raw()),
            Due::Healthy(operation) => (kind::HEALTHY, operation.raw()),
            Due::Close(step) => (kind::CLOSE, step.raw()),
            Due::Ready(operation) => (kind::READY, operation.raw()),
            Due::Timeout(operation) => (kind::TIMEOUT, operation.raw()),
            Due::Attempt(operation) => (kind::ATTEMPT, operation.raw()),
        };
        let high = u128::from(time_and_kind(at, kind));
        Self(high << 64 | u128::from(start_order) << 32 | u128::from(id))
    }

    fn time_and_kind(self) -> u64 {
        (self.0 >> 64) as u64
    }

    fn time(self) -> Millis {
        self.time_and_kind() >> 8
    }

    fn due(self) -> Due {
        let id = self.0 as u32;
        match self.time_and_kind() as u8 {
            kind::FINISH => Due::Finish(OperationId::from_raw(id)),
            kind::CAPACITY_CHECK => Due::CapacityCheck(CapacityId::from_raw(id)),
            kind::HEALTHY => Due::Healthy(OperationId::from_raw(id)),
            kind::CLOSE => Due::Close(StepId::from_raw(id)),
            kind::READY => Due::Ready(OperationId::from_raw(id)),
            kind::TIMEOUT => Due::Timeout(OperationId::from_raw(id)),
            _ => Due::Attempt(OperationId::from_raw(id)),
        }
    }
}

fn time_and_kind(at: Millis, kind: u8) -> u64 {
    at << 8 | u64::from(kind)
}
